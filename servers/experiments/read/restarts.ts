import type { Point } from '../contract/experiment.ts';
import { numberOf } from '../figures.ts';
import type { RunData, Series } from '../run.ts';

const MAX_POINTS = 4096;

/** A run that was started again. What it had logged past the step that it went back to no longer counts. */
export function resumed<Data extends RunData>(earlier: Data, later: Data): Data {
  const series = new Map(earlier.series.map((one) => [one.key, one]));
  for (const one of later.series) {
    const before = series.get(one.key);
    series.set(one.key, before ? continued(before, one) : one);
  }
  return {
    ...later,
    series: [...series.values()],
    params: { ...later.params, ...earlier.params },
    resources: { ...earlier.resources, ...later.resources },
    pace: later.pace.length > 0 ? later.pace : earlier.pace,
    durationSeconds: null,
    isCut: earlier.isCut || later.isCut,
  };
}

/** Whether the later start left nothing of the earlier. */
export function supersedes(later: RunData, earlier: RunData): boolean {
  const firsts = new Map(later.series.map((one) => [one.key, firstStep(one)]));
  return earlier.series.every((one) => (firsts.get(one.key) ?? Number.POSITIVE_INFINITY) <= firstStep(one));
}

export function firstStep({ points }: Series): number {
  return points[0]?.step ?? 0;
}

function continued(earlier: Series, later: Series): Series {
  const stands = (point: Point | null): point is Point => point !== null && point.step < firstStep(later);
  const kept = earlier.points.filter(stands);
  const marks = [...[earlier.lowest, earlier.highest].filter(stands), ...kept, later.lowest, later.highest]
    .filter((point): point is Point => point !== null && Number.isFinite(numberOf(point.value)))
    .sort((a, b) => numberOf(a.value) - numberOf(b.value) || a.step - b.step);
  const top = marks.at(-1);
  const all = [...kept, ...later.points];
  return {
    ...later,
    points: all.length > MAX_POINTS ? all.filter((_point, at) => at % 2 === 0 || at === all.length - 1) : all,
    lowest: marks[0] ?? null,
    highest: marks.find(({ value }) => value === top?.value) ?? null,
    broke: stands(earlier.broke) ? earlier.broke : later.broke,
  };
}
