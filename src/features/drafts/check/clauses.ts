import { is, skip, type Term } from './terms.ts';
import type { Way } from './vocabulary.ts';

const MAX_LISTED = 8;
/** Each figure of a sentence asks for its clause many times. */
const clauses = new WeakMap<Term[], number[][]>();

/** The places of the clause's terms. "And" ends a clause unless it joins two of a kind. */
export function clauseAt(terms: Term[], at: number): number[] {
  const known = clauses.get(terms) ?? [];
  if (known[at]) return known[at];
  const ends = (place: number): boolean =>
    !terms[place] ||
    is(terms[place], 'end') ||
    (is(terms[place], 'pause', 'and') && !listAt(terms, place - 1).includes(place + 1));
  let [from, to] = [at, at];
  while (!ends(from - 1)) from--;
  while (!ends(to + 1)) to++;
  const clause = Array.from({ length: to - from + 1 }, (_, offset) => from + offset);
  if (!ends(at)) for (const place of clause) known[place] = clause;
  clauses.set(terms, known);
  return clause;
}

/** The places of the runs, metrics or figures that are listed with this one, as in "A, B and C". */
export function listAt(terms: Term[], at: number): number[] {
  const term = terms[at];
  if (!term || !is(term, 'run', 'metric', 'figure')) return [at];
  const joins = (joint: number, other: number): boolean =>
    is(terms[other], term.role) && (is(terms[joint], 'and') || terms[joint]?.key === ',');
  const list = [at];
  for (let place = at; list.length < MAX_LISTED && joins(place - 1, place - 2); place -= 2) list.unshift(place - 2);
  for (let place = at; list.length < MAX_LISTED && joins(place + 1, place + 2); place += 2) list.push(place + 2);
  const [first = at, last = at] = [list[0], list.at(-1)];
  // In "0.67 for DIN and DeepFM 0.66", the first run belongs to the figure before it.
  const isTaken = term.role !== 'figure' && is(terms[skip(terms, first, -1, 'preposition', 'filler')], 'figure');
  return is(terms[last - 1], 'and') && !(isTaken && terms.slice(last).some((one) => is(one, 'figure'))) ? list : [at];
}

/** Whether the figure is given as a value or as a change. Null if its words allow either. */
export function formOf(terms: Term[], at: number): 'value' | 'change' | null {
  const { unit, sign, bound } = terms[at]?.figure ?? {};
  if (unit === 'ratio' || unit === 'points' || sign === 1) return 'change';
  const place = skip(terms, at, -1, 'filler');
  const before = terms[place];
  if (is(before, 'to', 'from', 'against')) return 'value';
  const noun = is(before, 'of') ? terms[place - 1] : before;
  if (is(before, 'of') && is(noun, 'metric') && !sign) return 'value';
  // "Fell below 0.7" may limit the value or the fall.
  if (bound && is(before, 'way')) return null;
  if (is(before, 'by') || is(noun, 'way', 'gap') || is(terms[skip(terms, at, 1, 'of')], 'way', 'gap')) return 'change';
  // "By 0.0073 (1.1%)" says one thing twice.
  const previous = skip(terms, at, -1, 'filler', 'open', 'pause', 'and');
  if (is(terms[previous], 'figure') && formOf(terms, previous) === 'change') return 'change';
  const speaksOfChange = clauseAt(terms, at).some((one) => is(terms[one], 'way', 'gap'));
  return sign === -1 || speaksOfChange ? null : 'value';
}

/** The word of direction that is said of the figure, and its place. */
export function wayOf(terms: Term[], at: number): { way: Way; at: number } | null {
  const found = (place: number | undefined) => {
    const way = place === undefined || !is(terms[place], 'way') ? undefined : terms[place]?.way;
    return way && place !== undefined ? { way, at: place } : null;
  };
  const clause = clauseAt(terms, at);
  const ways = clause.filter((place) => is(terms[place], 'way'));
  const own = found(at + 1) ?? found(ways.findLast((place) => place < at)) ?? found(ways[0]);
  if (own || clause.some((place) => is(terms[place], 'gap'))) return own;

  // "Cut the loss by 2% and AUC by 1%" shares its verb, and "DIN is worse, at 0.75" its verdict.
  const first = clause[0] ?? 0;
  if (first < 2) return null;
  const earlier = clauseAt(terms, first - 2);
  const continues = formOf(terms, at) === 'change' && !terms[at]?.figure?.sign && !is(terms[first - 1], 'end');
  if (continues) return found(terms.findLastIndex((term, place) => place < first && is(term, 'way')));
  const namesMetric = (places: number[]): boolean => places.some((place) => is(terms[place], 'metric'));
  const isOwnStatement =
    earlier.some((place) => is(terms[place], 'figure', 'word', 'name', 'aside', 'not')) ||
    (namesMetric(earlier) && namesMetric(clause));
  return isOwnStatement ? null : found(earlier.findLast((place) => is(terms[place], 'way')));
}

export function isDenied(terms: Term[], at: number): boolean {
  return clauseAt(terms, at).some((place) => place < at && is(terms[place], 'not'));
}

/** Whether a change starts from this figure: "from 0.66", or "0.66 → 0.67". */
export function isStart(terms: Term[], at: number): boolean {
  const marker = terms[skip(terms, at, -1, 'filler', 'of', 'run', 'baseline')];
  return is(terms[at], 'figure') && (is(marker, 'from') || /^(?:→|->)$/.test(terms[at + 1]?.key ?? ''));
}
