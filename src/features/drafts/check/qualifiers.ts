import { clauseAt } from './clauses.ts';
import { is, skip, type Term } from './terms.ts';

export type Split = 'train' | 'val' | 'test' | 'held out';
/** `end` is the final value or the last, and `top` is the best of the runs or of the run's own values. */
export type Basis = 'best' | 'highest' | 'lowest' | 'top' | 'last' | 'final' | 'end' | 'median';

/** The words that narrow what a figure is said of. It is traced only to something that answers to them all. */
export interface Qualifiers {
  splits: Split[];
  bases: Basis[];
  steps: { axis: string; step: number }[];
  /** Those that the check does not understand, such as a data set's name. */
  words: Term[];
  /** It counts things, as in "6 GPUs". */
  isCount: boolean;
}

const SPLITS: [Split, RegExp][] = [
  ['train', /^(?:train|训 练)$/],
  ['val', /^(?:val|验 证)$/],
  ['test', /^(?:test|测 试)$/],
  ['held out', /^(?:held|heldout|holdout|unseen|evaluation)$/],
];
const BASES: [Basis, RegExp][] = [
  ['best', /^(?:best|peak|peaked|最 [佳好])$/],
  ['highest', /^(?:highest|最 高)$/],
  ['lowest', /^(?:lowest|最 低)$/],
  ['last', /^(?:last|latest)$/],
  ['final', /^(?:final|最 终)$/],
  ['end', /^(?:end|ended|finish|finishe|finished|finally)$/],
  ['median', /^median$/],
];
const AXES: [string, RegExp][] = [
  ['epoch', /^(?:epoch|轮)$/],
  ['step', /^(?:step|iteration|iter|步)$/],
];
/** These tell of a result or of its size, and narrow nothing. */
const NEUTRAL = new RegExp(
  `^(?:${(
    'out split dataset benchmark checkpoint performance perform performed performing manage managed attain attained ' +
      'produce produced report reported log logged according found find finding say said term respect comparison ' +
      'key main takeaway offer offered provide provided bring brought make made return returned obtaining giving yielding showing ' +
      'recording delivering resulting resulted winner ahead actual same further indeed yet too well quite us ' +
      'can expected table chart indicate confirm ' +
      'switch switching switched move moving replace replacing adopt adopting choosing conclusion contrast fact short strong strongest notable substantial significant marginal impressive respectable ' +
      'respectively approximately exactly precisely slightly clearly notably significantly substantially marginally ' +
      'modestly considerably relatively actually finally specifically importantly additionally similarly currently ' +
      '明 论 实 际 所 因 此 综 述 可 以 见 表 现 数 据 来 看 说 言 总 之 体 每 第'
  ).replaceAll(' ', '|')})$`,
);
const MEASURE_WORD = /^[个项条张台块次名位]$/;

/** `metricAt` is where the metric is named, which may be in an earlier clause. */
export function qualifiersAt(terms: Term[], at: number, metricAt = at): Qualifiers {
  const clause = clauseAt(terms, at);
  const figures = clause.filter((place) => isMeasured(terms, place));
  const named = metricAt < at && !clause.includes(metricAt) ? clauseAt(terms, metricAt) : [];
  const opening = (places: number[]): number[] => {
    const first = places.findIndex((place) => isMeasured(terms, place));
    return first < 0 ? places : places.slice(0, first);
  };
  const phrases = phrasesAround(terms, at);
  const own = clause.filter((place) => figureOf(terms, place, figures) === at);
  const closing = clause.filter((place) => place > (figures.at(-1) ?? at));
  // The nearest words win: "its best AUC is 0.75 (last 0.74)".
  const scopes = [at === figures[0] ? [...opening(clause), ...own] : own, opening(clause), phrases, opening(named)];
  const splitsIn = (places: number[]): Split[] => places.flatMap((place) => splitAt(terms, place) ?? []);
  const timeIn = (places: number[]) => ({
    bases: places.flatMap((place) => basisAt(terms, place) ?? []),
    steps: places.flatMap((place) => stepAt(terms, place) ?? []),
  });
  const time = scopes.map(timeIn).find(({ bases, steps }) => bases.length + steps.length > 0);
  return {
    splits: [...scopes, closing].map(splitsIn).find(({ length }) => length > 0) ?? [],
    ...(time ?? { bases: [], steps: [] }),
    words: [...clause, ...phrases, ...named].flatMap((place) => (isUnexplained(terms, place) && terms[place]) || []),
    isCount: isCount(terms, at),
  };
}

/** "epoch" for 轮 too. */
export function axisOf(term: Term | undefined): string | undefined {
  return meaningOf(AXES, term);
}

function meaningOf<Meaning>(table: [Meaning, RegExp][], term: Term | undefined): Meaning | undefined {
  return term && !is(term, 'metric', 'run') ? table.find(([, words]) => words.test(term.key))?.[0] : undefined;
}

function splitAt(terms: Term[], at: number): Split | undefined {
  const isOver = /^(?:after|of)$/.test(terms[at - 1]?.key ?? '') || terms[at + 1]?.key === '后';
  const split = meaningOf(SPLITS, terms[at]);
  return split === 'train' && isOver ? undefined : split;
}

function basisAt(terms: Term[], at: number): Basis | undefined {
  if (terms[at]?.key === '最' && /^[后新]$/.test(terms[at + 1]?.key ?? '')) return 'last';
  const basis = meaningOf(BASES, terms[at]);
  // "The final epoch" is the last one, whatever result the run then states.
  if ((basis === 'final' || basis === 'end') && axisOf(terms[at + 1])) return 'last';
  const ranksRuns = terms[at - 1]?.key === 'the' && is(terms[at - 2], 'verb');
  return ranksRuns && (basis === 'best' || basis === 'highest' || basis === 'lowest') ? 'top' : basis;
}

/** "Epoch 9", "after 9 epochs" and 第 9 轮, at the place of the number. */
export function stepAt(terms: Term[], at: number): { axis: string; step: number } | undefined {
  const { figure } = terms[at] ?? {};
  if (figure?.unit !== 'plain' || !Number.isInteger(figure.value)) return undefined;
  const axis = axisOf(terms[at - 1]) ?? axisOf(terms[at + (terms[at + 1]?.key === '个' ? 2 : 1)]);
  return axis ? { axis, step: figure.value } : undefined;
}

function isMeasured(terms: Term[], at: number): boolean {
  return is(terms[at], 'figure') && !stepAt(terms, at);
}

/** The figure that a word after the clause's first figure is said of. */
function figureOf(terms: Term[], at: number, figures: number[]): number | undefined {
  const [previous, next] = [figures.findLast((place) => place < at), figures.find((place) => place > at)];
  if (previous === undefined || next === undefined) return previous;
  const has = (from: number, to: number, ...roles: Term['role'][]): boolean =>
    terms.slice(from, to).some((term) => is(term, ...roles));
  if (is(terms[previous + 1], 'open')) return !has(previous, at, 'close') && has(at, next, 'close') ? previous : next;
  return has(previous, at, 'to', 'from', 'against', 'open', 'and', 'pause') ? next : previous;
}

/** The sentence's clauses that say nothing by themselves, such as "On Criteo,". */
function phrasesAround(terms: Term[], at: number): number[] {
  const places: number[] = [];
  for (const step of [-1, 1]) {
    const edge = (clause: number[]): number => (step < 0 ? clause[0] : clause.at(-1)) ?? at;
    let joint = edge(clauseAt(terms, at)) + step;
    for (; is(terms[joint], 'pause', 'and') && terms[joint + step]; joint += step) {
      if (is(terms[joint + step], 'pause', 'and', 'end')) continue;
      const clause = clauseAt(terms, joint + step);
      const stands = clause.some((place) => isMeasured(terms, place) || is(terms[place], 'verb', 'way'));
      const isCondition = /^(?:if|when|once|unless|assuming|without|如|若)$/.test(terms[clause[0] ?? at]?.key ?? '');
      // What opens the sentence holds for all of it. What comes later is of the clause before it.
      if (stands && !isCondition && step > 0) break;
      const isJoined = step < 0 && /^(?:but|while|whereas|so|although|though|because)$/.test(terms[joint]?.key ?? '');
      const isRemark = step > 0 && !clause.some((place) => mayNarrow(terms, place));
      if (isCondition || !(stands || isJoined || isRemark)) places.push(...clause);
      joint = edge(clause);
    }
  }
  return places;
}

/** A closing clause with none of these is a remark, such as "so we should ship it". */
function mayNarrow(terms: Term[], at: number): boolean {
  const isLimit = /^(?:only|except|excluding|alone|[仅只除限])$/.test(terms[at]?.key ?? '');
  const isKnown = splitAt(terms, at) ?? basisAt(terms, at) ?? stepAt(terms, at);
  return isLimit || isKnown !== undefined || is(terms[at], 'preposition', 'name', 'not');
}

function isUnexplained(terms: Term[], at: number): boolean {
  const term = terms[at];
  if (!term || NEUTRAL.test(term.key) || splitAt(terms, at) || basisAt(terms, at)) return false;
  if (term.key === '一' && axisOf(terms[at + 1]) && basisAt(terms, at - 2)) return false;
  if (axisOf(term) && terms[at - 1]?.key === '一' && basisAt(terms, at - 3)) return false;
  if (axisOf(term) && [-2, -1, 1].some((by) => stepAt(terms, at + by) || basisAt(terms, at + by))) return false;
  return is(term, 'word', 'name', 'aside', 'not') || (is(term, 'filler') && /^[a-z]{4,}ly$/.test(term.key));
}

function isCount(terms: Term[], at: number): boolean {
  if (terms[at]?.figure?.unit !== 'plain' || !Number.isInteger(terms[at].figure.value)) return false;
  const counted = terms.slice(at + 1, skip(terms, at, 1, 'word', 'name', 'metric', 'way'));
  return MEASURE_WORD.test(terms[at + 1]?.key ?? '') || counted.some(({ isPlural }) => isPlural);
}
