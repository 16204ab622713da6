import type { Metric } from '../../../../servers/drafts/contract/draft.ts';
import { isTrainingLoss, metricKey, natureOf } from '../../../../servers/experiments/contract/metrics.ts';
import { admits, type Figure } from './figures.ts';
import { fitting } from './fit.ts';
import type { Names } from './names.ts';
import type { Qualifiers } from './qualifiers.ts';
import type { Way } from './vocabulary.ts';

/** What a figure says of the snapshot. */
export interface Claim {
  figure: Figure;
  /** Null if it may be either. */
  form: 'value' | 'change' | null;
  metrics: Metric[];
  qualifiers: Qualifiers;
  /** The runs that it may be a value of. */
  owners: string[];
  /** The runs that are said to differ, and from which. With none named, it is from their counterparts. */
  subjects: string[];
  against: string[] | null;
  way: Way | null;
  /** It is called a difference, which needs no direction. */
  isGap: boolean;
  /** "From 0.66 to 0.67". */
  span: { from: Figure; to: Figure } | null;
}

interface Pair {
  from: Metric;
  to: Metric;
}

const MAX_HINTS = 2;

export function holds(said: Claim, names: Names): boolean {
  const claim = { ...said, metrics: fitting(said.metrics, said.qualifiers) };
  const pairs = pairsOf(claim, names);
  if (claim.figure.bound) return holdsAsBound(claim, pairs);
  return (
    (claim.form !== 'change' && holdsAsValue(claim, pairs)) ||
    (claim.form !== 'value' && pairs.some((pair) => holdsAsChange(claim, pair)))
  );
}

/** What the snapshot has in the figure's place, for whoever corrects it. */
export function truthOf(claim: Claim, names: Names): string[] {
  const changes = pairsOf(claim, names).map(({ from, to }) => {
    const sign = to.value > from.value ? '+' : '';
    const percent = from.value === 0 ? '' : ` (${sign}${(shareOf({ from, to }) * 100).toFixed(2)}%)`;
    return `${to.name}, ${to.run} − ${from.run} = ${sign}${Number((to.value - from.value).toPrecision(6))}${percent}`;
  });
  const fit = fitting(claim.metrics, claim.qualifiers);
  const values = comparedValues(fit.length > 0 ? fit : claim.metrics)
    .filter(({ run }) => !run || claim.owners.includes(run))
    .map(({ name, run, value }) => `${run ? `${name}, ${run}` : name} = ${value}`);
  const isDirection = claim.way !== null && claim.metrics.some((metric) => isValue(claim.figure, metric));
  return (changes.length > 0 && (claim.form === 'change' || isDirection) ? changes : values).slice(0, MAX_HINTS);
}

export function isTime({ name }: Metric): boolean {
  const key = metricKey(name);
  return natureOf(key).kind === 'speed' || /(?:^|_)(?:duration|time)(?:_|$)/.test(key);
}

/** Of several values of one run's metric, such as its best and its last, the first is the one that is compared. */
function comparedValues(metrics: Metric[]): Metric[] {
  return [...Map.groupBy(metrics, ({ run, name }) => `${run}\n${name}`).values()].flatMap(([first]) => first ?? []);
}

function pairsOf({ metrics, subjects, against, span }: Claim, names: Names): Pair[] {
  if (span) {
    const [from, to] = [span.from, span.to].map((figure) => metrics.find((metric) => isValue(figure, metric)));
    return from && to ? [{ from, to }] : [];
  }
  return [...Map.groupBy(comparedValues(metrics), ({ name }) => name).values()].flatMap((values) =>
    values
      .filter(({ run }) => run && subjects.includes(run))
      .flatMap((to) => {
        const others = against ?? names.counterpartsOf(to.run ?? '');
        return values.filter((from) => from !== to && others.includes(from.run ?? '')).map((from) => ({ from, to }));
      }),
  );
}

/** Many values are within a bound, so it must hold of all that the sentence could mean. */
function holdsAsBound(claim: Claim, pairs: Pair[]): boolean {
  const { figure, form, metrics, owners } = claim;
  const values = comparedValues(metrics).filter(({ run }) => !run || owners.includes(run));
  if (!form || values.some((metric) => metric.value < 0 || scalesOf(figure, metric).length > 1)) return false;
  if (form === 'change') return pairs.length > 0 && pairs.every((pair) => holdsAsChange(claim, pair));
  return values.length > 0 && values.every((metric) => holdsAsValue({ ...claim, metrics: [metric] }, pairs));
}

function holdsAsValue({ figure, metrics, owners, way, against, span }: Claim, pairs: Pair[]): boolean {
  return metrics.some((metric) => {
    if ((metric.run && !owners.includes(metric.run)) || !isValue(figure, metric)) return false;
    const compared = pairs.filter(({ to }) => to.name === metric.name);
    // "The loss fell to 0.39" tells of one run over time.
    const isOverTime =
      isTrainingLoss(metricKey(metric.name)) || !compared.some(({ from, to }) => [from, to].includes(metric));
    if (!way || compared.length === 0 || (isOverTime && !against && !span)) return true;
    return compared.some(({ from, to }) => [null, Math.sign(to.value - from.value)].includes(signOf(way, metric)));
  });
}

function holdsAsChange({ figure, way, isGap }: Claim, pair: Pair): boolean {
  const { from, to } = pair;
  const difference = to.value - from.value;
  const sign = Math.sign(difference);
  if ((figure.sign && figure.sign !== sign) || (way && signOf(way, to) !== sign)) return false;
  if (figure.unit === 'ratio') {
    // "Twice as fast" is half the time.
    if (figure.bound) return admits(figure, way && sign < 0 ? from.value / to.value : to.value / from.value);
    return admits(figure, to.value / from.value) || (way !== null && sign < 0 && admits(figure, from.value / to.value));
  }
  if (!way && !figure.sign && !isGap) return false;
  if (figure.unit === 'percent') {
    return admits(figure, shareOf(pair)) || (way === 'faster' && admits(figure, shareOf({ from: to, to: from })));
  }
  return scalesOf(figure, to).some((scale) => {
    // A reader subtracts the values as they are printed.
    const printed = ({ value }: Metric): number => Math.round((value * scale) / figure.step) * figure.step;
    const isPrinted = !figure.bound && figure.value >= figure.step * 10 && admits(figure, printed(to) - printed(from));
    return isPrinted || admits(figure, difference * scale);
  });
}

function isValue(figure: Figure, metric: Metric): boolean {
  const { value } = metric;
  if (figure.sign < 0 !== value < 0) return false;
  return scalesOf(figure, metric).some((scale) => admits(figure, value * scale));
}

/** What the metric's values are multiplied by to be in the figure's unit. */
function scalesOf({ unit }: Figure, metric: Metric): number[] {
  const key = metricKey(metric.name);
  if (unit === 'plain') return [1];
  if (unit === 'time') {
    if (!isTime(metric)) return [];
    if (/(?:^|_)ms(?:_|$)/.test(key)) return [0.001];
    return /(?:^|_)(?:s|sec|seconds|duration)(?:_|$)/.test(key) ? [1] : [1, 0.001];
  }
  // A source may give an accuracy as 91.2.
  if (unit === 'ratio' || isTime(metric)) return [];
  return Math.abs(metric.value) > 1 ? [0.01] : [1];
}

function shareOf({ from, to }: Pair): number {
  return (to.value - from.value) / Math.abs(from.value);
}

/** Which way the word says that the metric went. Null if it cannot be said of this metric. */
function signOf(way: Way, metric: Metric): number | null {
  if (way === 'up' || way === 'down') return way === 'up' ? 1 : -1;
  if ((way === 'faster' || way === 'slower') && !isTime(metric)) return null;
  const better = natureOf(metricKey(metric.name)).direction ?? (isTime(metric) ? 'down' : null);
  if (!better) return null;
  return (better === 'up') === (way === 'better' || way === 'faster') ? 1 : -1;
}
