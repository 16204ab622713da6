import type { Chart } from '../contract/experiment.ts';
import { numberOf } from '../figures.ts';
import type { Run, Series } from '../run.ts';
import { counterpart, resultOf } from './compare.ts';
import type { Examined } from './examiner.ts';
import type { Measures } from './measures.ts';

const MAX_CHARTS = 4;
const MAX_LINES = 8;
const MAX_BARS = 16;
const MAX_POINTS = 200;

/** The metrics worth a picture: each run's most telling, those in findings, and then the first run's next. */
export function chartsOf(examined: Examined[], measures: Measures): Chart[] {
  const baselines = new Set(examined.flatMap(({ baseline }) => baseline ?? []));
  const runs = [...new Set([...examined.map(({ run }) => run), ...baselines])];
  const flagged = examined.flatMap(({ run, findings }) =>
    findings.map((one) => ({ run, series: run.series.find(({ name }) => 'metric' in one && name === one.metric) })),
  );
  const telling = (run: Run): Series[] => {
    const ranked = measures.ranked(run).filter(({ key }) => measures.nature(key).kind !== 'speed');
    return [...ranked.filter(({ points }) => points.length > 1), ...ranked.filter(({ points }) => points.length <= 1)];
  };
  const wishes = [
    ...runs.map((run) => ({ run, series: telling(run)[0] })),
    ...flagged,
    ...runs.slice(0, 1).map((run) => ({ run, series: telling(run)[1] })),
  ];
  const drawn = new Set<Series>();
  const charts: Chart[] = [];
  for (const { run, series } of wishes) {
    if (!series || drawn.has(series) || charts.length === MAX_CHARTS) continue;
    const isCurve = series.points.length > 1;
    const baseline = examined.find((one) => one.run === run)?.baseline;
    const related = runs.filter((other) => other.project === run.project || other === baseline);
    const peers = related.flatMap((other) => {
      const same = counterpart(series, run, other);
      const fits = same && same.points.length > 1 === isCurve && (!isCurve || other.axis === run.axis);
      return same && (fits || (!isCurve && baselines.has(other))) ? { other, same } : [];
    });
    for (const { same } of peers) drawn.add(same);
    const lines = peers
      .sort((a, b) => Number(baselines.has(b.other)) - Number(baselines.has(a.other)))
      .slice(0, isCurve ? MAX_LINES : MAX_BARS)
      .map(({ other, same }) => ({
        run: other.name,
        isBaseline: baselines.has(other),
        points: isCurve ? pointsOf(same) : [],
        result: resultOf(same, measures)?.value ?? 'NaN',
        brokeAt: same.broke?.step ?? null,
      }));
    charts.push({ metric: series.name, axis: isCurve ? run.axis : null, lines });
  }
  return charts;
}

function pointsOf({ points }: Series): Chart['lines'][number]['points'] {
  const finite = points
    .map(({ step, value }) => ({ step, value: numberOf(value) }))
    .filter(({ value }) => Number.isFinite(value));
  const stride = Math.ceil(finite.length / MAX_POINTS);
  return finite.filter((_point, at) => at % stride === 0 || at === finite.length - 1);
}
