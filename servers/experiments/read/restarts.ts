import type { Point } from '../contract/experiment.ts';
import { numberOf } from '../figures.ts';
import type { RunData, Series } from '../run.ts';

const MAX_POINTS = 2048;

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
  const cut = firstStep(later);
  const stands = (point: Point | null): point is Point => point !== null && point.step < cut;
  const kept = earlier.points.filter(stands);
  const extreme = (mark: 'lowest' | 'highest', sign: number): Point | null => {
    const own = earlier[mark];
    let [found, most]: [Point | null, number] = [null, Number.NEGATIVE_INFINITY];
    for (const point of [...(stands(own) ? [own] : kept), later[mark]]) {
      const value = sign * numberOf(point?.value ?? 'NaN');
      if (Number.isFinite(value) && value > most) [found, most] = [point, value];
    }
    return found;
  };
  const all = [...kept, ...later.points];
  return {
    ...later,
    points: all.length > MAX_POINTS ? all.filter((_point, at) => at % 2 === 0 || at === all.length - 1) : all,
    lowest: extreme('lowest', -1),
    highest: extreme('highest', 1),
    broke: stands(earlier.broke) ? earlier.broke : later.broke,
  };
}
