import type { Comparison, Difference, Side } from '../contract/experiment.ts';
import { isHeldOut, isTrainingLoss } from '../contract/metrics.ts';
import { median, numberOf, signed, subtract } from '../figures.ts';
import type { Run, Series } from '../run.ts';
import { type Measures, paceOf } from './measures.ts';

const SCALES: Record<string, number> = { k: 1e3, m: 1e6, b: 1e9 };

/** The same metric in another run, whose source may have left out "test", "val" or "train". */
export function counterpart({ key }: Series, own: Run, other: Run): Series | undefined {
  const bare = isTrainingLoss(key) ? key.replace(/^train_/, '') : key.replace(/^(?:test|val)_(?!loss)/, '');
  const prefixed = isTrainingLoss(key) ? [`train_${key}`] : [`test_${key}`, `val_${key}`];
  const isFree = (name: string): boolean => !own.series.some((series) => series.key === name);
  const keys = [key, ...(bare === key ? prefixed : [bare]).filter(isFree)];
  return keys.flatMap((wanted) => other.series.find((series) => series.key === wanted) ?? [])[0];
}

/** What a run came to: its stated result, else its best. Training's own loss is taken where it ended. */
export function resultOf(series: Series, measures: Measures): Side | null {
  if (series.final !== null) return { value: series.final, basis: 'final', step: null };
  const last = series.points.at(-1);
  const best = isTrainingLoss(series.key) ? null : measures.best(series);
  return best ? { ...best, basis: 'best' } : last ? { ...last, basis: 'last' } : null;
}

export function compare(run: Run, baseline: Run, measures: Measures): Comparison {
  const metrics: Difference[] = [];
  const speed: Difference[] = [];
  const [pace, basePace] = [paceOf(run), paceOf(baseline)];
  const typical = (value: string): Side => ({ value, basis: 'median', step: null });
  if (pace && basePace && run.axis === baseline.axis) {
    const key = `seconds_per_${run.axis}`;
    speed.push(differ({ name: key, key }, typical(pace), typical(basePace), measures));
  }
  for (const series of measures.ranked(run)) {
    const other = counterpart(series, run, baseline);
    if (!other) continue;
    const { kind } = measures.nature(series.key);
    if (kind === 'speed') {
      const [own, base] = [series, other].map(
        ({ points, final }) => median(points, ({ value }) => numberOf(value))?.value ?? final,
      );
      // How long a whole run or an evaluation took depends on its length.
      if (own && base && !/runtime/.test(series.key)) speed.push(differ(series, typical(own), typical(base), measures));
      continue;
    }
    const sides = isBehind(run, baseline)
      ? atSameStep(series, other, run, baseline)
      : [series, other].map((one) => resultOf(one, measures));
    if (sides[0] && sides[1]) metrics.push(differ(series, sides[0], sides[1], measures));
  }
  return {
    baseline: baseline.name,
    baselineId: baseline.id,
    baselineSource: baseline.source,
    metrics,
    speed,
    parameterCount: differInSize(run, baseline, measures),
    missing: missingMetrics(run, baseline, measures),
    changedParams: changedParams(run, baseline),
  };
}

function reach({ series }: Run): number {
  return Math.max(-1, ...series.map(({ points }) => points.at(-1)?.step ?? -1));
}

/** A file that does not say whether its run has ended counts as unfinished while it is the shorter. */
function isBehind(run: Run, baseline: Run): boolean {
  if (run.state === 'finished' || reach(run) < 0)
    return baseline.state === 'unfinished' && reach(baseline) < reach(run);
  return run.state !== 'unknown' || (run.axis === baseline.axis && reach(run) < reach(baseline));
}

function atSameStep(series: Series, other: Series, run: Run, baseline: Run): (Side | null)[] {
  if (run.axis !== baseline.axis) return [];
  const limit = Math.min(series.points.at(-1)?.step ?? -1, other.points.at(-1)?.step ?? -1);
  const steps = new Set(other.points.map(({ step }) => step));
  const shared = series.points.findLast(({ step }) => steps.has(step) && step >= limit / 2)?.step ?? limit;
  return [series, other].map(({ points }) => {
    const point = points.findLast(({ step }) => step <= shared);
    return point ? { ...point, basis: 'step' } : null;
  });
}

function differ(
  { name, key }: Pick<Series, 'name' | 'key'>,
  run: Side,
  baseline: Side,
  measures: Measures,
): Difference {
  const [own, base] = [numberOf(run.value), numberOf(baseline.value)];
  const sides = { metric: name, run, baseline };
  if (!Number.isFinite(own - base)) return { ...sides, difference: null, percent: null, verdict: 'unjudged' };
  const difference = subtract(run.value, baseline.value);
  const change = numberOf(difference);
  const percent = base === 0 ? null : `${signed((change / Math.abs(base)) * 100, 2)}%`;
  const { direction } = measures.nature(key);
  const tolerance = measures.tolerance(key);
  const allowed = tolerance.percent ? (Math.abs(base) * tolerance.amount) / 100 : tolerance.amount;
  // A loss that goes below zero, as a GAN's does, swings by design: lower is not better.
  const isJudged = direction !== null && !(isTrainingLoss(key) && Math.min(own, base) < 0);
  const moved = change > 0 === (direction === 'up') ? 'better' : 'worse';
  return {
    ...sides,
    difference,
    percent,
    verdict: !isJudged ? 'unjudged' : Math.abs(change) <= allowed ? 'same' : moved,
  };
}

function differInSize(run: Run, baseline: Run, measures: Measures): Difference | null {
  const [own, base] = [run, baseline].map(({ parameterCount: count }): Side | null => {
    const scale = SCALES[count?.slice(-1).toLowerCase() ?? ''] ?? 1;
    return count ? { value: String(Math.round(Number.parseFloat(count) * scale)), basis: 'final', step: null } : null;
  });
  return own && base ? differ({ name: 'parameters', key: 'parameters' }, own, base, measures) : null;
}

function missingMetrics(run: Run, baseline: Run, measures: Measures): string[] {
  const hasCurves = reach(run) >= 0;
  const isDue = ({ key, points: [first] }: Series): boolean => {
    // A table of results has no training loss, and a run under way has no final evaluation yet.
    if (!hasCurves && isTrainingLoss(key)) return false;
    if (first === undefined && isHeldOut(key) && !key.startsWith('test')) return false;
    return !isBehind(run, baseline) || (first !== undefined && run.axis === baseline.axis && first.step <= reach(run));
  };
  return baseline.series
    .filter(
      (series) =>
        measures.nature(series.key).kind === 'quality' && isDue(series) && !counterpart(series, baseline, run),
    )
    .map(({ name }) => name);
}

function changedParams(run: Run, baseline: Run): Comparison['changedParams'] {
  const [own, base] = [new Map(Object.entries(run.params)), new Map(Object.entries(baseline.params))];
  if (own.size === 0 || base.size === 0) return [];
  return [...new Set([...own.keys(), ...base.keys()])]
    .map((name) => ({ name, run: own.get(name) ?? null, baseline: base.get(name) ?? null }))
    .filter((param) => param.run !== param.baseline);
}
