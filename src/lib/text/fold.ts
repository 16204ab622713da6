import { decodeSlackText } from './slack-entities.ts';
import { SIMPLIFIED } from './traditional.ts';

/** Each stands in folded text for a whole stretch that no rule may look into. */
export const PERSON = '\ue000';
export const CHANNEL = '\ue001';
/** A link, code, a quotation or a file name. */
const OPAQUE = '\ue002';
export const EMOJI = '\ue003';

/** A range of folded text. */
export interface Span {
  start: number;
  end: number;
}

/**
 * A text in the one spelling that rules are written for: lower case, half width, simplified, straight quotes, single
 * spaces, and no space beside a Chinese character. It remembers the way back, so a title keeps what was typed.
 */
export interface Folded {
  /** As Slack delivered it. */
  raw: string;
  text: string;
  /** Where each folded character begins and ends in the text first folded, in which `raw` begins at `offset`. */
  starts: number[];
  ends: number[];
  offset: number;
}

/** An emoji as its character, with any skin tone and whatever is joined to it. */
const PICTURE =
  /(?:\p{Emoji_Presentation}|\p{Extended_Pictographic}(?=\uFE0F))(?:\uFE0F|\p{Emoji_Modifier}|\u200D.){0,8}/uy;

const STRETCHES: [opening: RegExp, stretch: RegExp, standIn: string][] = [
  [/</, /<@[^<>\s][^<>]{0,200}>/y, PERSON],
  [/</, /<#[^<>\s][^<>]{0,200}>/y, CHANNEL],
  [/</, /<(?:!|[a-z]{2,12}:)[^<>]*>/iy, OPAQUE],
  [/h/i, /https?:\/\/[!-~]+/iy, OPAQUE],
  [/`/, /`[^`\n]{1,500}`/y, OPAQUE],
  [
    /["“《「『]/,
    /(?<!\d)"[^"\n]{1,200}"|“[^“”\n]{1,200}”|《[^《》\n]{1,200}》|[「『][^「『」』\n]{1,200}[」』]/y,
    OPAQUE,
  ],
  [/:/, /(?<![a-z0-9]):(?:[a-z][a-z0-9_+-]{0,60}|[+-]1|100):(?::skin-tone-\d:)?/y, EMOJI],
  [/[\u231a-\u2b55\ud83c-\ud83e]/, PICTURE, EMOJI],
  [/&/, /&amp;/y, '&'],
  [/&/, /&lt;/y, '<'],
  [/&/, /&gt;/y, '>'],
];
const OPENS_STRETCH = new RegExp(STRETCHES.map(([opening]) => opening.source).join('|'), 'i');

const PUNCTUATION = new Map(
  Object.entries({ '‘': "'", '’': "'", '“': '"', '”': '"', '。': '.', '、': ',', '–': '-', '—': '-', '〜': '~' }),
);

function foldCharacter(character: string): string {
  const code = character.charCodeAt(0);
  if (code < 0x80) return character.toLowerCase();
  if (isHan(character)) return SIMPLIFIED.get(character) ?? character;
  if (code >= 0xff01 && code <= 0xff5e) return String.fromCharCode(code - 0xfee0).toLowerCase();
  // Typed stand-ins must not pass for a mention.
  if (character >= PERSON && character <= EMOJI) return OPAQUE;
  return PUNCTUATION.get(character) ?? character.toLowerCase().charAt(0);
}

function isHan(character: string): boolean {
  const code = character.charCodeAt(0);
  return code >= 0x3400 && code <= 0x9fff;
}

/** Most characters are told by their code, which is far quicker than a pattern. */
function isBlank(character: string): boolean {
  const code = character.charCodeAt(0);
  return code === 0x20 || ((code < 0x20 || code > 0x7f) && !isHan(character) && /[\s\u200b]/.test(character));
}

function readUnit(raw: string, index: number): [folded: string, length: number] {
  const character = raw.charAt(index);
  if (!isHan(character) && OPENS_STRETCH.test(character)) {
    for (const [, stretch, standIn] of STRETCHES) {
      stretch.lastIndex = index;
      if (stretch.test(raw)) return [standIn, stretch.lastIndex - index];
    }
  }
  // Italics are marked like bold, since an underscore would count as part of the word.
  const isEmphasis = character === '_' && !/^[a-z0-9]_[a-z0-9]$/i.test(raw.slice(Math.max(0, index - 1), index + 2));
  return [isEmphasis ? '*' : foldCharacter(character), 1];
}

/**
 * Spaces mean nothing in Chinese, but an English sentence needs those that set a Chinese name off from its own words, as
 * in "move 周报 to Friday". `english` is what follows in such a sentence.
 */
function separates(before: string, next: string, english: string | false): boolean {
  if (isHan(before)) return english !== false && /^\d* ?[a-z]/i.test(english);
  return !isHan(next) || (english !== false && /[a-z]/.test(before));
}

export function fold(raw: string): Folded {
  const isEnglish = /^\s*[a-z]{2,12}:? /i.test(raw);
  const characters: string[] = [];
  const starts: number[] = [];
  const ends: number[] = [];
  for (let index = 0; index < raw.length; ) {
    if (isBlank(raw.charAt(index))) {
      index += 1;
      continue;
    }
    const [character, length] = readUnit(raw, index);
    const previousEnd = ends.at(-1) ?? index;
    if (
      previousEnd < index &&
      separates(characters.at(-1) ?? '', character, isEnglish && raw.slice(index, index + 8))
    ) {
      characters.push(' ');
      starts.push(previousEnd);
      ends.push(index);
    }
    characters.push(character);
    starts.push(index);
    index += length;
    ends.push(index);
  }
  return { raw, text: characters.join(''), starts, ends, offset: 0 };
}

/** What was typed for a range of folded text, still with Slack's entities. */
export function rawOf({ raw, text, starts, ends, offset }: Folded, start: number, end = text.length): string {
  return start < end ? raw.slice((starts[start] ?? offset) - offset, (ends[end - 1] ?? Infinity) - offset) : '';
}

export function slice(folded: Folded, start: number, end = folded.text.length): Folded {
  const from = folded.text[start] === ' ' ? start + 1 : start;
  const to = Math.max(from, folded.text[end - 1] === ' ' ? end - 1 : end);
  return {
    raw: rawOf(folded, from, to),
    text: folded.text.slice(from, to),
    starts: folded.starts.slice(from, to),
    ends: folded.ends.slice(from, to),
    offset: folded.starts[from] ?? 0,
  };
}

export function spanOf(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length };
}

/** What follows a match, or null when the pattern does not match. */
export function after(folded: Folded, opening: RegExp): Folded | null {
  const match = opening.exec(folded.text);
  return match && slice(folded, spanOf(match).end);
}

/** The text with the first match of each pattern taken out, one pattern after another. */
export function strip(folded: Folded, ...patterns: RegExp[]): Folded {
  return patterns.reduce((rest, unwanted) => {
    const match = unwanted.exec(rest.text);
    return match?.[0] ? without(rest, [spanOf(match)]) : rest;
  }, folded);
}

const ENDS_IN_SEPARATOR = /[,;:，；：、\-–—]$/;
const STARTS_WITH_SEPARATOR = /^[,;:.!?，；：、。！？]|^[-–—] /;

/** Joins what stood on either side of a cut, leaving no doubled comma, empty brackets or space before a comma. */
function mend(left: string, right: string): [left: string, right: string] {
  if (/[(（[]/.test(left.slice(-1)) && /^[)）\]]/.test(right))
    return join(left.slice(0, -1).trimEnd(), right.slice(1).trimStart());
  return join(left, right);
}

function join(left: string, right: string): [left: string, right: string] {
  if (STARTS_WITH_SEPARATOR.test(right)) {
    const kept = ENDS_IN_SEPARATOR.test(left.slice(-1)) ? left.slice(0, -1).trimEnd() : left;
    return [/^[-–—]/.test(right) ? `${kept} ` : kept, right];
  }
  const isTight = right === '' || [left.slice(-1), right.charAt(0)].every((edge) => edge >= '\u3000');
  return [isTight ? left : `${left} `, right];
}

export function without(folded: Folded, spans: Span[]): Folded {
  if (spans.length === 0) return folded;
  const pieces: string[] = [];
  let position = 0;
  const last = { start: folded.text.length, end: folded.text.length };
  for (const span of [...spans.toSorted((a, b) => a.start - b.start), last]) {
    const piece = rawOf(folded, position, span.start).trim();
    const previous = piece ? pieces.pop() : undefined;
    if (piece) pieces.push(...(previous === undefined ? [piece] : mend(previous, piece)).filter(Boolean));
    position = Math.max(position, span.end);
  }
  return fold(pieces.join(''));
}

/** The text as a person should see it again. */
export function shown(folded: Folded): string {
  return decodeSlackText(folded.raw).trim();
}

const LOOSE_EDGE = /[ ,;:.!~-]/;

/** Without the punctuation that a cut leaves at either end, or quotation marks around the whole. */
export function tidy(folded: Folded): Folded {
  const { text } = folded;
  let [start, end] = [0, text.length];
  // ".env" and "-v" begin with their mark.
  while (start < end && LOOSE_EDGE.test(text.charAt(start)) && !/^(?:\.|--?)[a-z]/.test(text.slice(start, start + 3)))
    start += 1;
  while (end > start && LOOSE_EDGE.test(text.charAt(end - 1))) end -= 1;
  const trimmed = end - start === text.length ? folded : slice(folded, start, end);
  const quoted = /^(?:"([^"]+)"|“([^“”]+)”|「([^「」]+)」|'([^']+)'|‘([^‘’]+)’)$/.exec(trimmed.raw.trim());
  return quoted ? fold(quoted.slice(1).join('')) : trimmed;
}
