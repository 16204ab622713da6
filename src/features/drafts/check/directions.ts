import type { Metric } from '../../../../servers/drafts/contract/draft.ts';
import { metricKey, natureOf } from '../../../../servers/experiments/contract/metrics.ts';
import type { Figure } from './figures.ts';
import { spaced } from './names.ts';
import { changesIn, isValueOf } from './snapshot.ts';
import { mentions, type Owners } from './swaps.ts';

/** Chinese words are spelt out as `spaced` gives them. */
const WAYS = {
  up: 'rose|rises?|risen|higher|increase[ds]?|up|above|grew|more|raise[ds]|larger|greater|上 升|增 加|上 涨|高',
  down: 'fell|falls?|fallen|lower|lowered|decrease[ds]?|drop(?:s|ped)?|down|below|less|fewer|reduce[ds]|smaller|下 降|减 少|低',
  better: 'better|improve[ds]?|improvement|beats?|outperform(?:s|ed)|faster|优 于|提 升|改 善|快',
  worse: 'worse|worsened|regressed|regression|trail(?:s|ed)|underperform(?:s|ed)|slower|落 后|变 差|慢',
};
type Way = keyof typeof WAYS;

const WAY = new RegExp(
  Object.entries(WAYS)
    .map(([way, words]) => `(?<${way}>(?<= )(?:${words})(?= ))`)
    .join('|'),
  'g',
);
/** The run named after one of these is the one that the other is measured against. */
const AGAINST =
  / (?:than|vs|versus|against|over|from|on|above|below|compared (?:with|to)|relative to|比|较|于|与|和|相 对) $/;
const CLAUSE_END = /,(?!\d{3})|\b(?:but|while|whereas)\b|[但而]/;

/**
 * Whether a true difference between two runs is said to go the other way. It needs a word of direction in the figure's
 * clause and a run's name in the sentence: without one, nothing tells which value came first.
 */
export function goesWrongWay(text: string, figure: Figure, metrics: Metric[], runs: Owners): boolean {
  if (isValueOf(figure, metrics)) return false;
  const said = wayOf(text, figure);
  if (!said) return false;
  const words = spaced(text);
  const named = mentions(words, runs);
  const against = named.find(({ start }) => AGAINST.test(words.slice(0, start + 1)));
  const subject = named.findLast((mention) => mention !== against && mention.start < said.at);
  if (!subject && !against) return false;

  const isOf = (mention: typeof subject, metric: Metric): boolean =>
    !mention || Boolean(runs.get(mention.name)?.includes(metric));
  // A change in percent fits only one order of its values, which need not be the sentence's.
  const changes = [...changesIn(figure, metrics)]
    .flatMap(({ from, to }) => [
      { from, to },
      { from: to, to: from },
    ])
    .filter(({ from, to }) => isOf(subject, to) && isOf(against, from));
  return changes.length > 0 && changes.every(({ from, to }) => to.value > from.value === meansLower(said.way, to));
}

/** Null where it cannot be told, as for "better" of a metric with no known direction. */
function meansLower(way: Way, { name }: Metric): boolean | null {
  if (way === 'up' || way === 'down') return way === 'down';
  const better = natureOf(metricKey(name)).direction;
  return better && (better === 'down') === (way === 'better');
}

/** The word of direction nearest to the figure in its clause, and where that stands in the spaced sentence. */
function wayOf(text: string, { start, end }: Figure): { way: Way; at: number } | null {
  const before = spaced(text.slice(0, start).split(CLAUSE_END).at(-1) ?? '');
  const after = spaced(text.slice(end).split(CLAUSE_END)[0] ?? '');
  const [last, next] = [[...before.matchAll(WAY)].at(-1), [...after.matchAll(WAY)][0]];
  // Only "0.007 higher" takes its direction from what follows.
  const found = next?.index === 1 ? next : last;
  const way = (Object.keys(WAYS) as Way[]).find((name) => found?.groups?.[name]);
  if (!found || !way || / (?:not|no|没 有|未|不) /.test(before)) return null;
  const at = spaced(text.slice(0, start)).length;
  return { way, at: found === next ? at : at - before.length + found.index };
}
