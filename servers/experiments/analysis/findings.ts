import { type Comparison, type Finding, findingSchema, type Point, type Unjudged } from '../contract/experiment.ts';
import { isHeldOut, isTrainingLoss, metricKey } from '../contract/metrics.ts';
import { median, numberOf, rounded } from '../figures.ts';
import type { Run, Series } from '../run.ts';
import { MIN_CURVE_POINTS, stuckFrom, turnedCurves } from './curves.ts';
import { isCalled, type Measures } from './measures.ts';

const SLOWING = 1.5;
const MIN_TIMED_STEPS = 6;
const GRAVITY = findingSchema.options.map((option) => option.shape.kind.value);

export function byGravity(a: Finding, b: Finding): number {
  return GRAVITY.indexOf(a.kind) - GRAVITY.indexOf(b.kind);
}

export function findingsOf(run: Run, comparison: Comparison | null, measures: Measures): Finding[] {
  const about = { run: run.name, runId: run.id, axis: run.axis };
  const series = measures.ranked(run);
  const findings: Finding[] = [];

  // Mixed precision skips a step whose gradient overflows, so one bad norm is routine.
  const broken = series.flatMap((one) =>
    measures.nature(one.key).kind === 'quality' || endsBroken(one) ? breakOf(one) : [],
  );
  const [first, ...alsoBroken] = broken.sort((a, b) => a.at.step - b.at.step);
  if (first) findings.push({ kind: 'not_finite', ...about, ...first, others: alsoBroken.map(({ metric }) => metric) });
  if (run.state === 'failed') findings.push({ kind: 'failed', ...about, cause: run.failure });
  if (measures.status(run) === 'stalled') findings.push({ kind: 'stalled', ...about, since: run.updatedAt });

  const stuck = series.filter((one) => stuckFrom(one, run, measures) !== null);
  const [zero, ...alsoZero] = stuck;
  if (zero) {
    const from = stuckFrom(zero, run, measures) ?? 0;
    findings.push({ kind: 'stuck', ...about, metric: zero.name, from, others: alsoZero.map(({ name }) => name) });
  }

  const turned = first
    ? []
    : turnedCurves(
        series.filter((one) => !stuck.includes(one)),
        measures,
      );
  const [worst, ...others] = turned.sort((a, b) => Number(/loss/.test(b.key)) - Number(/loss/.test(a.key)));
  const [best, last] = [worst && measures.best(worst), worst?.points.at(-1)];
  if (worst && best && last) {
    const stillLearns = series.some(({ key }) => isTrainingLoss(key)) && turned.every(({ key }) => isHeldOut(key));
    const names = others.map(({ name }) => name);
    findings.push({
      kind: stillLearns ? 'overfitting' : 'diverged',
      ...about,
      metric: worst.name,
      best,
      last,
      others: names,
    });
  }

  const slowing = slowingOf(run, measures);
  if (slowing) findings.push({ kind: 'slowing', ...about, ...slowing });
  if (comparison) {
    const { baseline, metrics, speed } = comparison;
    // A higher training loss is no regression where held-out metrics can speak.
    const heldOut = metrics.filter(
      ({ metric }) => !isTrainingLoss(series.find(({ name }) => name === metric)?.key ?? ''),
    );
    const telling = heldOut.some(({ verdict }) => verdict !== 'unjudged') ? heldOut : metrics;
    const differences = telling.filter(({ verdict }) => verdict === 'worse');
    if (differences.length > 0 && !first) findings.push({ kind: 'regression', ...about, baseline, differences });
    const difference = speed.find(({ verdict }) => verdict === 'worse');
    if (difference) findings.push({ kind: 'slowdown', ...about, baseline, difference });
  }
  const expected = run.state === 'unfinished' ? [] : measures.wanted;
  const lacking = expected.filter((name) => !series.some(({ key }) => isCalled(key, name)));
  const missing = new Map([...lacking, ...(comparison?.missing ?? [])].map((name) => [name.toLowerCase(), name]));
  if (missing.size > 0 && run.state !== 'failed')
    findings.push({ kind: 'missing', ...about, metrics: [...missing.values()] });
  return findings.sort(byGravity);
}

/** The metrics that no check could have faulted. `comparisons` are those that the run is on either side of. */
export function unjudgedOf(run: Run, findings: Finding[], comparisons: Comparison[], measures: Measures): Unjudged[] {
  const faulted = new Set(findings.flatMap((one) => ('others' in one ? [one.metric, ...one.others] : [])));
  const bare = (name: string): string => metricKey(name).replace(/^(?:train|val|test)_/, '');
  const differences = comparisons.flatMap(({ metrics, speed, baselineId }) =>
    [...metrics, ...speed].flatMap(({ metric, verdict }) => {
      if (verdict === 'unjudged') return [];
      // The baseline's file may call it by a shorter or longer name.
      return baselineId === run.id ? bare(metric) : metric;
    }),
  );
  const compared = new Set(differences);
  const isBaseline = comparisons.some(({ baselineId }) => baselineId === run.id);
  const own = measures.ranked(run).flatMap(({ name: metric, key, points }): Unjudged[] => {
    const { kind, direction } = measures.nature(key);
    if (faulted.has(metric) || compared.has(isBaseline ? bare(metric) : metric)) return [];
    if (direction === null) return [{ metric, reason: 'direction' }];
    if (kind === 'speed' && isHeldOut(key)) return [{ metric, reason: 'timing' }];
    if (points.length < (kind === 'speed' ? MIN_TIMED_STEPS : MIN_CURVE_POINTS)) return [{ metric, reason: 'too_few' }];
    return points.some(({ value }) => numberOf(value) < 0) ? [{ metric, reason: 'negative' }] : [];
  });
  return [...own, ...(run.offAxis ?? []).map((metric): Unjudged => ({ metric, reason: 'axis' }))];
}

function endsBroken({ points, final }: Series): boolean {
  return !Number.isFinite(numberOf(final ?? points.at(-1)?.value ?? '0'));
}

/** A result has no step, which -1 stands for. */
function breakOf(series: Series): { metric: string; at: Point }[] {
  const at = series.broke ?? (series.final !== null && endsBroken(series) ? { step: -1, value: series.final } : null);
  return at ? [{ metric: series.name, at }] : [];
}

/** The last third of a run against its first. */
function slowingOf(run: Run, measures: Measures): { metric: string; early: string; late: string } | null {
  const logged = run.series.filter(({ key }) => measures.nature(key).kind === 'speed' && !isHeldOut(key));
  const speeds = [
    ...logged.map(({ name, key, points }) => ({ name, key, values: points.map(({ value }) => value) })),
    { name: `seconds_per_${run.axis}`, key: 'step_time', values: run.pace.map(rounded) },
  ];
  for (const { name, key, values } of speeds) {
    const third = Math.floor(values.length / 3);
    const [early, late] = [median(values.slice(0, third), numberOf), median(values.slice(-third), numberOf)];
    if (values.length < MIN_TIMED_STEPS || !early || !late) continue;
    const ratio = numberOf(late) / numberOf(early);
    if ((measures.nature(key).direction === 'up' ? 1 / ratio : ratio) > SLOWING) return { metric: name, early, late };
  }
  return null;
}
