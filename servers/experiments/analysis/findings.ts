import { type Comparison, type Finding, findingSchema, type Point } from '../contract/experiment.ts';
import { isHeldOut, isTrainingLoss } from '../contract/metrics.ts';
import { median, numberOf, rounded } from '../figures.ts';
import type { Run, Series } from '../run.ts';
import { isCalled, type Measures } from './measures.ts';

/** A loss has diverged when it ends this many times as high as it has been, and a score when it ends this much lower. */
const LOSS_RISE = 1.5;
const SCORE_FALL = 0.8;
/** The loss of ground must also be this share of all that was gained, which noise near zero is not. */
const SHARE_OF_GAIN = 0.2;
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

  const turned = first ? [] : series.filter((one) => hasTurned(one, measures));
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

function endsBroken({ points, final }: Series): boolean {
  return !Number.isFinite(numberOf(final ?? points.at(-1)?.value ?? '0'));
}

/** A result has no step, which -1 stands for. */
function breakOf(series: Series): { metric: string; at: Point }[] {
  const at = series.broke ?? (series.final !== null && endsBroken(series) ? { step: -1, value: series.final } : null);
  return at ? [{ metric: series.name, at }] : [];
}

/** Whether a curve ends far on the wrong side of its best. Medians of a few points keep one noisy batch from counting. */
function hasTurned({ key, points }: Series, measures: Measures): boolean {
  const { kind, direction } = measures.nature(key);
  const values = points.map(({ value }) => numberOf(value));
  const [start = 0, last = 0] = [values[0], values.at(-1)];
  if (kind !== 'quality' || values.length < 3) return false;
  if (direction === 'down' && last > 10 * Math.max(...values.slice(0, Math.ceil(values.length / 2)).map(Math.abs)))
    return true;
  // A ratio says nothing of a curve that crosses zero.
  if (values.some((value) => value < 0)) return false;
  const width = values.length < 20 ? 1 : 2 * Math.ceil(values.length / 40) + 1;
  const smooth = values.slice(width - 1).map((_value, at) => median(values.slice(at, at + width), Number) ?? 0);
  const end = smooth.at(-1) ?? 0;
  const best = direction === 'up' ? Math.max(...smooth) : Math.min(...smooth);
  const isFar = direction === 'up' ? end < best * SCORE_FALL : end > best * LOSS_RISE;
  return isFar && Math.abs(end - best) > SHARE_OF_GAIN * Math.abs(start - best);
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
