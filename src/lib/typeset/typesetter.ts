import { lettersOf, wordsOf } from './breaks.ts';
import { directionsOf, inVisualOrder } from './direction.ts';
import { type Choice, Fonts } from './fonts.ts';
import type { Cluster } from './typeface.ts';

const MAX_CACHED_CHARACTERS = 15_000;
/** How many characters on either side can decide an Arabic letter's form. */
const CONTEXT = 4;
const LETTER = /^\p{L}/u;
/** Most fonts have these beside their own script, and a stretch is shaped by the rules of its first letter. */
const EUROPEAN = /^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}]/u;

export interface Span {
  text: string;
  bold?: boolean;
}

/** A stretch of a line in one style, font and direction. */
export interface Piece<Style> extends Choice {
  span: Style;
  level: number;
  clusters: Cluster[];
}

/** Its pieces and their clusters run from left to right. Its width is in thousandths of the font's size. */
export interface Line<Style> {
  pieces: Piece<Style>[];
  width: number;
  rightToLeft: boolean;
}

/** Turns the text of one document into lines of glyphs. */
export class Typesetter {
  readonly #fonts = new Fonts();
  readonly #shaped = new Map<string, { choice: Choice; clusters: Cluster[] }>();
  #cachedCharacters = 0;

  /** The letters so far that no font has, each once. */
  get missing(): string[] {
    return [...this.#fonts.missing];
  }

  /** One paragraph, with no line break in it, in lines of at most `room`. An empty one gives an empty line. */
  *lines<Style extends Span>(spans: Style[], room = Number.POSITIVE_INFINITY): Generator<Line<Style>> {
    const text = spans.map((span) => span.text).join('');
    const { rightToLeft, levelAt } = directionsOf(text);
    let pieces: Piece<Style>[] = [];
    let width = 0;
    const take = (): Line<Style> => {
      const line = finish(pieces, rightToLeft);
      [pieces, width] = [[], 0];
      return line;
    };
    for (const word of this.#words(text, spans, levelAt)) {
      // A word that is longer than a line breaks between any two letters.
      for (const part of widthOf(trimmed(word)) > room ? word.flatMap(eachCluster) : [word]) {
        const needed = widthOf(trimmed(part));
        if (width > 0 && needed > 0 && width + needed > room) yield take();
        pieces.push(...part);
        width += widthOf(part);
      }
    }
    yield take();
  }

  line<Style extends Span>(spans: Style[]): Line<Style> {
    return this.lines(spans).next().value;
  }

  *#words<Style extends Span>(
    text: string,
    spans: Style[],
    levelAt: (at: number) => number,
  ): Generator<Piece<Style>[]> {
    let [at, spanIndex, spanEnd] = [0, -1, 0];
    let neighbour = '';
    for (const word of wordsOf(text)) {
      const stretches: (Omit<Piece<Style>, 'clusters'> & { from: number; to: number })[] = [];
      for (const letter of lettersOf(word)) {
        while (at >= spanEnd) spanEnd += spans[++spanIndex]?.text.length ?? 0;
        const [span, level, last] = [spans[spanIndex] as Style, levelAt(at), stretches.at(-1)];
        const choice = this.#fonts.choose(letter, span.bold === true, neighbour);
        const isLetter = LETTER.test(letter);
        const isNewScript = isLetter && EUROPEAN.test(letter) !== EUROPEAN.test(neighbour);
        if (isLetter) neighbour = letter;
        if (last?.span === span && last.level === level && last.face === choice.face && !isNewScript)
          last.to += letter.length;
        else stretches.push({ ...choice, span, level, from: at, to: at + letter.length });
        at += letter.length;
      }
      yield stretches.map(({ from, to, ...piece }) => {
        const own = text.slice(from, to);
        if (piece.level % 2 === 0) return { ...piece, clusters: this.#shape(piece, own) };
        const [before, after] = [text.slice(Math.max(0, from - CONTEXT), from), text.slice(to, to + CONTEXT)];
        return { ...piece, clusters: piece.face.shape(own, true, before, after) };
      });
    }
  }

  #shape(choice: Choice, text: string): Cluster[] {
    const known = this.#shaped.get(text);
    if (known?.choice.face === choice.face) return known.clusters;
    this.#cachedCharacters += text.length;
    if (this.#cachedCharacters > MAX_CACHED_CHARACTERS) {
      this.#shaped.clear();
      this.#cachedCharacters = 0;
    }
    const clusters = choice.face.shape(text);
    this.#shaped.set(text, { choice, clusters });
    return clusters;
  }
}

function widthOf(pieces: Piece<unknown>[]): number {
  let width = 0;
  for (const { clusters } of pieces) for (const { advance } of clusters) width += advance;
  return width;
}

function eachCluster<Style>(piece: Piece<Style>): Piece<Style>[][] {
  return piece.clusters.map((cluster) => [{ ...piece, clusters: [cluster] }]);
}

/** Spaces at the end of a line take no room. */
function trimmed<Style>(pieces: Piece<Style>[]): Piece<Style>[] {
  const isInk = ({ text }: Cluster): boolean => text !== ' ';
  const end = pieces.findLastIndex(({ clusters }) => clusters.some(isInk));
  const last = pieces[end];
  if (!last) return [];
  return [
    ...pieces.slice(0, end),
    { ...last, clusters: last.clusters.slice(0, last.clusters.findLastIndex(isInk) + 1) },
  ];
}

function finish<Style>(given: Piece<Style>[], rightToLeft: boolean): Line<Style> {
  const joined: Piece<Style>[] = [];
  for (const piece of trimmed(given)) {
    const last = joined.at(-1);
    if (last?.span === piece.span && last.level === piece.level && last.face === piece.face)
      last.clusters.push(...piece.clusters);
    else joined.push({ ...piece, clusters: [...piece.clusters] });
  }
  for (const { level, clusters } of joined) if (level % 2 === 1) clusters.reverse();
  return { pieces: inVisualOrder(joined), width: widthOf(joined), rightToLeft };
}
