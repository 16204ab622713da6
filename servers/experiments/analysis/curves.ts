import { isHeldOut, isSideMetric } from '../contract/metrics.ts';
import { median, numberOf } from '../figures.ts';
import type { Run, Series } from '../run.ts';
import type { Measures } from './measures.ts';

/** A loss has diverged when it ends this many times as high as it has been, and a score when it ends this much lower. */
const LOSS_RISE = 1.5;
const SCORE_FALL = 0.8;
/** Past this factor, even a side metric has diverged. */
const COLLAPSE = 10;
/** The loss of ground must also be this share of all that was gained, which noise near zero is not. */
const SHARE_OF_GAIN = 0.2;
/** A loss that was already below this share of its highest has come to zero by learning. */
const NEARLY_ZERO = 0.01;
export const MIN_CURVE_POINTS = 3;

/** Counts of mishaps, and terms that can be switched off. */
const RIGHTLY_ZERO =
  /skip|nan|overflow|drop|clip|fail|oom|count|num|zero|time|wait|idle|penalty|kl|ratio|frac|rank|min/;

type Course = 'held' | 'turned' | 'collapsed';

/** The curves that end far on the wrong side of their best, unless they are side metrics of a run that holds. */
export function turnedCurves(series: Series[], measures: Measures): Series[] {
  const courses = new Map(series.map((one) => [one, courseOf(one, measures)]));
  const held = series.filter((one) => courses.get(one) === 'held');
  const turned = series.filter((one) => courses.get(one) === 'turned' || courses.get(one) === 'collapsed');
  const isScore = ({ key }: Series): boolean => measures.nature(key).direction === 'up';
  const isSide = ({ key }: Series): boolean => !measures.isSingledOut(key) && isSideMetric(key);
  // What was measured on the training data cannot speak for what was not.
  const speaksFor = (side: Series, other: Series): boolean => {
    if (isScore(other))
      return (isScore(side) || !isSide(other)) && (!other.key.startsWith('train_') || !isHeldOut(side.key));
    return isScore(side) ? isHeldOut(other.key) : !isSide(other) && isHeldOut(other.key) === isHeldOut(side.key);
  };
  const counted = turned.filter(
    (one) => !isSide(one) || courses.get(one) === 'collapsed' || !held.some((other) => speaksFor(one, other)),
  );
  return counted.length > 0 ? [...new Set([...counted, ...turned])] : [];
}

/** Null where the curve cannot tell. Medians of a few points keep one noisy batch from counting. */
function courseOf({ key, points }: Series, measures: Measures): Course | null {
  const { kind, direction } = measures.nature(key);
  const values = points.map(({ value }) => numberOf(value));
  const [start = 0, last = 0] = [values[0], values.at(-1)];
  if (kind !== 'quality' || values.length < MIN_CURVE_POINTS) return null;
  const early = Math.max(...values.slice(0, Math.ceil(values.length / 2)).map(Math.abs));
  if (direction === 'down' && last > COLLAPSE * early) return 'collapsed';
  // A ratio says nothing of a curve that crosses zero.
  if (values.some((value) => value < 0)) return null;
  const width = values.length < 20 ? 1 : 2 * Math.ceil(values.length / 40) + 1;
  const smooth = values.slice(width - 1).map((_value, at) => median(values.slice(at, at + width), Number) ?? 0);
  const end = smooth.at(-1) ?? 0;
  const best = direction === 'up' ? Math.max(...smooth) : Math.min(...smooth);
  const isFar = direction === 'up' ? end < best * SCORE_FALL : end > best * LOSS_RISE;
  if (!isFar || Math.abs(end - best) <= SHARE_OF_GAIN * Math.abs(start - best)) return 'held';
  return direction === 'up' && end * COLLAPSE < best ? 'collapsed' : 'turned';
}

/** The step from which a metric has been exactly zero, if that is not where it should be. */
export function stuckFrom(
  { key, points, lowest, highest, final }: Series,
  run: Run,
  measures: Measures,
): number | null {
  const { kind, direction } = measures.nature(key);
  if (kind === 'speed' || (kind === 'other' && RIGHTLY_ZERO.test(key)) || numberOf(final ?? '0') !== 0) return null;
  const before = points.findLastIndex(({ value }) => numberOf(value) !== 0);
  const first = points[before + 1];
  if (!first || points.length - before - 1 < (before < 0 && run.state === 'finished' ? 2 : MIN_CURVE_POINTS))
    return null;
  // Thinning may have left out the values that were not zero.
  if (before < 0) return [lowest, highest].every((mark) => numberOf(mark?.value ?? '0') === 0) ? first.step : null;
  if (direction === 'up' || /grad/.test(key)) return first.step;
  const fell = numberOf(points[before]?.value ?? '0') > NEARLY_ZERO * numberOf(highest?.value ?? '0');
  return /loss|损失/.test(key) && fell ? first.step : null;
}
