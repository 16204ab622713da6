import type { Metric, Point, RunHead, RunStatus, RunSummary } from '../contract/experiment.ts';
import { isHeldOut, isSideMetric, isTrainingLoss, metricKey, type Nature, natureOf } from '../contract/metrics.ts';
import type { ExperimentsConfig, Tolerance } from '../contract/settings.ts';
import { median, rounded } from '../figures.ts';
import type { Run, Series } from '../run.ts';

const SCORE_TOLERANCE: Tolerance = { amount: 0.1, percent: true };
const LOSS_TOLERANCE: Tolerance = { amount: 1, percent: true };
const TRAINING_LOSS_TOLERANCE: Tolerance = { amount: 5, percent: true };
const SPEED_TOLERANCE: Tolerance = { amount: 20, percent: true };

/** `AUC` also means `val_AUC`, and `test/auc`. */
export function isCalled(key: string, name: string): boolean {
  return `_${key}`.endsWith(`_${metricKey(name)}`);
}

/** How runs are judged, for one call. */
export class Measures {
  /** The metrics that the caller cares about. */
  readonly wanted: string[];
  readonly #config: ExperimentsConfig;
  readonly #now: Date;

  constructor(config: ExperimentsConfig, now: Date, wanted: string[] = []) {
    this.wanted = wanted;
    this.#config = config;
    this.#now = now;
  }

  nature(key: string): Nature {
    const usual = natureOf(key);
    const direction = this.#setting(key, 'direction');
    return direction ? { direction, kind: usual.kind === 'speed' ? 'speed' : 'quality' } : usual;
  }

  tolerance(key: string): Tolerance {
    const { kind, direction } = this.nature(key);
    if (kind === 'speed')
      return this.#setting(key, 'tolerance') ?? this.#setting('step_time', 'tolerance') ?? SPEED_TOLERANCE;
    const forLoss = isTrainingLoss(key) ? TRAINING_LOSS_TOLERANCE : LOSS_TOLERANCE;
    return this.#setting(key, 'tolerance') ?? (direction === 'up' ? SCORE_TOLERANCE : forLoss);
  }

  /** Whether the caller or the config names it. */
  isSingledOut(key: string): boolean {
    return [...this.wanted, ...Object.keys(this.#config.metrics)].some((name) => isCalled(key, name));
  }

  best(series: Series): Point | null {
    const { direction } = this.nature(series.key);
    return direction && (direction === 'up' ? series.highest : series.lowest);
  }

  /** The most telling first: those asked for, scores, held-out losses, training's own figures, and speeds. */
  ranked(run: Run): Series[] {
    const rank = ({ key }: Series): number => {
      const wanted = this.wanted.findIndex((name) => isCalled(key, name));
      const { kind, direction } = this.nature(key);
      const ofTraining = isTrainingLoss(key) || key.startsWith('train_');
      const quality =
        (ofTraining ? 4 : 0) + (direction === 'up' ? 0 : 2) + (isHeldOut(key) ? 0 : 1) + (isSideMetric(key) ? 0.5 : 0);
      return (wanted < 0 ? 100 : wanted) * 100 + (kind === 'quality' ? quality : kind === 'speed' ? 10 : 11);
    };
    const ranks = run.series.map((series) => ({ series, rank: rank(series) }));
    return ranks.sort((a, b) => a.rank - b.rank).map(({ series }) => series);
  }

  /** When an unfinished run counts as stalled, if nothing more is heard of it. */
  stallsAt(run: Run): number {
    return Date.parse(run.updatedAt) + this.#config.stalledAfterMinutes * 60_000;
  }

  status(run: Run): RunStatus {
    if (run.state !== 'unfinished') return run.state;
    return this.stallsAt(run) <= this.#now.getTime() ? 'stalled' : 'running';
  }

  head(run: Run): RunHead {
    const { id, name, project, source, updatedAt } = run;
    return { id, name, project, source, updatedAt, status: this.status(run) };
  }

  summary(run: Run): RunSummary {
    const { axis, params, resources, parameterCount, commit, durationSeconds } = run;
    const metrics = this.ranked(run).map((series): Metric => {
      const { name, key, final, points } = series;
      return { name, ...this.nature(key), final, best: this.best(series), last: points.at(-1) ?? null };
    });
    const speed = { secondsPerStep: paceOf(run), durationSeconds };
    return {
      ...this.head(run),
      axis,
      metrics,
      params,
      speed,
      parameterCount,
      resources,
      commit,
      hasLog: run.log !== null,
    };
  }

  /** The setting under the longest name that fits. */
  #setting<Name extends 'direction' | 'tolerance'>(
    key: string,
    name: Name,
  ): ExperimentsConfig['metrics'][string][Name] {
    const fitting = Object.entries(this.#config.metrics).filter(([metric, set]) => set[name] && isCalled(key, metric));
    return fitting.sort(([a], [b]) => b.length - a.length)[0]?.[1][name];
  }
}

export function paceOf(run: Run): string | null {
  const seconds = median(run.pace, Number);
  return seconds === undefined ? null : rounded(seconds);
}
