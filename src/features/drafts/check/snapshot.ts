import type { Metric } from '../../../../servers/drafts/contract/draft.ts';
import { type Figure, isWhole } from './figures.ts';

/** Differences are tried for each pair of a metric's values. */
const MAX_COMPARED = 200;
/** What a figure is multiplied by to give a stored value. A time may be stored in either unit. */
const SCALES: Record<string, number[]> = {
  '%': [0.01, 1],
  percent: [0.01, 1],
  pp: [0.01, 1],
  个百分点: [0.01, 1],
  k: [1e3],
  K: [1e3],
  thousand: [1e3],
  万: [1e4],
  M: [1e6],
  million: [1e6],
  亿: [1e8],
  B: [1e9],
  billion: [1e9],
  ms: [1, 0.001],
  s: [1, 1000],
  ...Object.fromEntries(['min', 'minutes', '分钟'].map((unit) => [unit, [1, 60]])),
  ...Object.fromEntries(['h', 'hours', '小时'].map((unit) => [unit, [1, 3600]])),
};

function rounds(figure: Figure, value: number, scale = 1, steps = 0.5): boolean {
  // "1" is no rounding of 0.67.
  const slack = isWhole(figure) && figure.value < 10 ? 0 : figure.step * steps;
  return Math.abs(Math.abs(value) / scale - figure.value) <= slack + figure.value * 1e-12;
}

/** The figure is one of these values, rounded or in another unit. */
export function isValueOf(figure: Figure, metrics: Metric[]): boolean {
  const scales = SCALES[figure.unit] ?? [1];
  return metrics.some(
    ({ value }) => !(figure.negative && value > 0) && scales.some((scale) => rounds(figure, value, scale)),
  );
}

/** The figure is a difference, a change in percent or a ratio between two values of one metric. */
export function isDerivedFrom(figure: Figure, metrics: Metric[]): boolean {
  return !changesIn(figure, metrics).next().done;
}

/** Each pair of values that the figure could be derived from. */
export function* changesIn(figure: Figure, metrics: Metric[]): Generator<{ from: Metric; to: Metric }> {
  const scales = SCALES[figure.unit] ?? [1];
  const isPercent = figure.unit === '%' || figure.unit === 'percent';
  const isRatio = /^[×x倍]$/.test(figure.unit);
  // A difference of two rounded values can be off by one in its last digit.
  const steps = figure.step < 1 ? 1 : 0.5;
  const fits = (from: number, to: number): boolean =>
    isRatio
      ? rounds(figure, to / from)
      : scales.some((scale) => rounds(figure, to - from, scale, steps)) ||
        (isPercent && rounds(figure, (to - from) / from, 0.01));
  for (const same of Map.groupBy(metrics, ({ name }) => name).values()) {
    const compared = same.slice(0, MAX_COMPARED);
    for (const from of compared) {
      for (const to of compared) if (from !== to && fits(from.value, to.value)) yield { from, to };
    }
  }
}
