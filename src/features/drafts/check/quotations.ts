import { linesOf } from '../../../lib/markdown/text.ts';
import { clauseAt, formOf, isDenied, isStart, wayOf } from './clauses.ts';
import { type Figure, rounds } from './figures.ts';
import { COUNTING } from './fit.ts';
import type { Names } from './names.ts';
import { type Qualifiers, qualifiersAt } from './qualifiers.ts';
import { ownerOf, runsAbove } from './runs.ts';
import { type Statement, statementsOf } from './statements.ts';
import { is, skip, type Term, type TermReader } from './terms.ts';
import type { Way } from './vocabulary.ts';

/** These say who tells of a figure, and not what it measures. */
const TELLING =
  /^(?:according|says?|said|found|find|report(?:ed)?|stated?|paper|study|source|doc|document|log|plan|trial|will|would|should|must|can|may|[根据称显示报告指出])$/;
const OPPOSITES: Record<Way, Way[]> = {
  up: ['down'],
  down: ['up'],
  better: ['worse', 'slower'],
  worse: ['better', 'faster'],
  faster: ['slower', 'worse'],
  slower: ['faster', 'better'],
};
/** Of the words around a figure, how many are compared with its source. */
const NEAREST_WORDS = 4;
/** For each word. A log repeats one label on every line. */
const MAX_MENTIONS = 2000;

interface Mention {
  statement: Statement;
  at: number;
}

/** The figures in the texts that code read or wrote, each with what it was said of. */
export class Quotations {
  readonly #names: Names;
  /** Each statement, with the runs that it stood under. */
  readonly #statements = new Map<string, Set<string>>();
  readonly #byLabel = new Map<string, Mention[]>();

  constructor(names: Names) {
    this.#names = names;
  }

  *add(text: string, reader: TermReader): Generator<null> {
    for (const statement of statementsOf(linesOf(text), reader)) {
      yield null;
      if (!statement?.terms.some((term) => is(term, 'figure'))) continue;
      const key = keyOf(statement);
      this.#statements.set(key, (this.#statements.get(key) ?? new Set()).add(this.#placeOf(statement)));
      for (let at = statement.start; at < statement.terms.length; at++) {
        for (const label of is(statement.terms[at], 'figure') ? labelsOf(statement.terms, at) : []) {
          const mentions = this.#byLabel.get(label) ?? [];
          if (mentions.length < MAX_MENTIONS) mentions.push({ statement, at });
          this.#byLabel.set(label, mentions);
        }
      }
    }
  }

  /** Whether it is there word for word, and has not been moved under another run's name. */
  has(statement: Statement): boolean {
    const places = this.#statements.get(keyOf(statement));
    const place = this.#placeOf(statement);
    return places !== undefined && (place === '' || places.has('') || places.has(place));
  }

  /** Whether a text gives this figure for the same thing, in words of its own. */
  supports(statement: Statement, at: number): boolean {
    const { terms } = statement;
    const figure = terms[at]?.figure;
    if (!figure) return false;
    const clause = clauseAt(terms, at);
    const near = clause
      .toSorted((a, b) => Math.abs(a - at) - Math.abs(b - at))
      .flatMap((place) => contentOf(terms[place]))
      .slice(0, NEAREST_WORDS);
    const named = clause.filter((place) => is(terms[place], 'name', 'metric')).flatMap((one) => contentOf(terms[one]));
    const [counted, before] = [countedBy(terms, at), wordsBefore(terms, at).slice(-1)];
    const labels = counted.length > 0 && figure.unit === 'plain' ? counted : [...counted, ...before];

    const qualifiers = qualifiersAt(terms, at);
    // Any other word may be a paraphrase, but not one that says where or when.
    const asides = qualifiers.words.filter((term) => is(term, 'aside', 'name')).flatMap(contentOf);

    return labels.some((label) =>
      this.#byLabel.get(label)?.some((source) => {
        if (!isSameAmount(figure, source.statement.terms[source.at]?.figure)) return false;
        const words = new Set([source.statement.terms, ...source.statement.above].flat().flatMap(contentOf));
        return (
          [...named, ...asides].every((word) => words.has(word)) &&
          isQualifiedAlike(qualifiers, source) &&
          (!qualifiers.isCount || givesCount(source, label)) &&
          near.filter((word) => words.has(word)).length > near.length / 2 &&
          this.#isSameRun({ statement, at }, source) &&
          isSameSense({ statement, at }, source)
        );
      }),
    );
  }

  #isSameRun(own: Mention, source: Mention): boolean {
    const [said, given] = [own, source].map(({ statement, at }) => ownerOf(statement, at, this.#names));
    const areUnderRuns = [own, source].every(({ statement }) => runsAbove(statement, this.#names).length > 0);
    return !said || !given || (said.at < 0 && !areUnderRuns) || given.runs.some((run) => said.runs.includes(run));
  }

  #placeOf(statement: Statement): string {
    const namesRun = statement.terms.some((term) => is(term, 'run'));
    return namesRun ? '' : runsAbove(statement, this.#names).join('\n');
  }
}

function keyOf({ terms }: Statement): string {
  return terms.map(({ key, figure }) => (figure ? `${key}${figure.unit}` : key)).join(' ');
}

/** The words of a term that say what is measured, without their endings. */
function contentOf(term: Term | undefined): string[] {
  if (!term || !is(term, 'word', 'name', 'aside', 'metric')) return [];
  return term.key
    .split(' ')
    .filter((word) => !TELLING.test(word))
    .map((word) => word.replace(/(?<=[a-z]{3})(?:ing|ed|e)$/, ''));
}

/** "GPUs" in "64 GPUs". A word that has a figure after it, as in "loss 0.3 acc 0.9", labels that one. */
function countedBy(terms: Term[], at: number): string[] {
  const place = skip(terms, at, 1, 'filler', 'way', 'of');
  const end = skip(terms, place - 1, 1, 'word', 'name', 'metric');
  const labelsNext = is(terms[skip(terms, end - 1, 1, 'colon')], 'figure');
  return labelsNext ? [] : terms.slice(place, end).flatMap(contentOf).slice(0, 2);
}

/** The nearest words to the left, back to the figure or the clause before them. */
function wordsBefore(terms: Term[], at: number): string[] {
  const words: string[] = [];
  for (let place = at - 1; place >= 0; place--) {
    const term = terms[place];
    if (words.length > 0 && is(term, 'figure', 'pause', 'and', 'end')) {
      const own = words.slice(is(term, 'figure') ? countedBy(terms, place).length : 0);
      if (own.length > 0) return own;
      words.length = 0;
    }
    words.unshift(...contentOf(term));
  }
  return words;
}

function labelsOf(terms: Term[], at: number): Set<string> {
  const after = clauseAt(terms, at).filter((place) => place > at);
  const next = after.findIndex((place) => is(terms[place], 'figure'));
  const rest = next < 0 ? after.flatMap((place) => contentOf(terms[place])) : countedBy(terms, at);
  return new Set([...wordsBefore(terms, at).slice(-NEAREST_WORDS * 3), ...rest.slice(0, NEAREST_WORDS)]);
}

function isSameAmount(figure: Figure, source: Figure | undefined): boolean {
  if (!source || figure.bound !== source.bound) return false;
  if (figure.sign && source.sign && figure.sign !== source.sign) return false;
  if (Number.isNaN(figure.value)) return figure.written.toLowerCase() === source.written.toLowerCase();
  const isShare = ({ unit, value }: Figure): boolean => unit === 'percent' || (unit === 'plain' && value < 1);
  return (figure.unit === source.unit || (isShare(figure) && isShare(source))) && rounds(figure, source.value);
}

/** Not another split's value or another step's, and not the best for the last. */
function isQualifiedAlike({ splits, bases, steps }: Qualifiers, { statement: { terms }, at }: Mention): boolean {
  const given = qualifiersAt(terms, at);
  const figures = terms.map(({ figure }) => figure?.value);
  const kindOf = (basis: string): string => (/^(?:last|final|end)$/.test(basis) ? 'last' : 'best');
  return (
    splits.every((split) => given.splits.includes(split) || terms.some(({ key }) => key.split(' ').includes(split))) &&
    bases.every((basis) => given.bases.length === 0 || given.bases.map(kindOf).includes(kindOf(basis))) &&
    steps.every(({ step }) => figures.includes(step))
  );
}

/** "6 GPUs", "gpus: 6" and "n_gpu: 6" say how many. "gpu: 6" says which one, and "epoch 11" counts only if it is the last. */
function givesCount({ statement: { terms }, at }: Mention, label: string): boolean {
  if (countedBy(terms, at).includes(label) || qualifiersAt(terms, at).bases.includes('last')) return true;
  return terms.some(
    (term, place) =>
      contentOf(term).includes(label) &&
      (term.isPlural ||
        place > at ||
        terms.slice(Math.max(0, place - 2), place + 2).some(({ key }) => COUNTING.test(key.replaceAll(' ', '_')))),
  );
}

/** Not a rise for a fall, a change for a value, "from" for "to", or a denial for a statement. */
function isSameSense(own: Mention, source: Mention): boolean {
  const senseOf = ({ statement: { terms }, at }: Mention) => {
    const sign = terms[at]?.figure?.sign;
    return {
      way: sign ? (sign > 0 ? 'up' : 'down') : wayOf(terms, at)?.way,
      form: formOf(terms, at),
      end: isStart(terms, at) ? 'from' : is(terms[at - 1], 'to') ? 'to' : null,
      isDenied: isDenied(terms, at),
    };
  };
  const [said, given] = [senseOf(own), senseOf(source)];
  const differ = <Value>(a: Value | null, b: Value | null): boolean => a !== null && b !== null && a !== b;
  const isOpposite = said.way && given.way && OPPOSITES[said.way].includes(given.way);
  return (
    !isOpposite && !differ(said.form, given.form) && !differ(said.end, given.end) && said.isDenied === given.isDenied
  );
}
