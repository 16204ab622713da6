import type { RunData } from '../run.ts';

/** A listing holds this many points of its latest runs. The curves of the others are read when they are needed. */
const MAX_HELD_POINTS = 200_000;

/** Returns what tells, of each file's runs in turn, whether their curves still fit into a listing. */
export function roomForCurves(): (runs: RunData[]) => boolean {
  let left = MAX_HELD_POINTS;
  return (runs) => {
    left -= runs.flatMap(({ series }) => series).reduce((sum, { points }) => sum + points.length, 0);
    return left >= 0;
  };
}

export function withEndPoints<Data extends RunData>(run: Data): Data {
  return {
    ...run,
    pace: [],
    series: run.series.map((series) => ({
      ...series,
      points: series.points.filter((_point, at, all) => at === 0 || at === all.length - 1),
    })),
  };
}
