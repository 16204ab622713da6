import type { Metric, Source } from '../../../../servers/drafts/contract/draft.ts';
import type { RunSummary } from '../../../../servers/experiments/contract/experiment.ts';
import type { ExperimentOutput } from '../../../../servers/experiments/contract/tools.ts';
import type { Change } from '../changes/collect.ts';
import { sourceOfChange } from '../changes/describe.ts';
import type { Material } from '../material.ts';
import type { Scope } from './context.ts';

const PACE_NAMES = ['step time', 'time per step', 'epoch time', 'time per epoch', '每步秒数', '每轮秒数', '单步耗时'];
const SCALES: Record<string, number> = { '%': 0.01, k: 1e3, m: 1e6, b: 1e9 };
const SIZE_NAMES = ['parameter count', '参数量'];

/** Each run once, the baselines last. */
export function everyRun(runs: Examined[]): RunSummary[] {
  const all = [...runs.map(({ run }) => run), ...runs.flatMap(({ baseline }) => baseline ?? [])];
  return [...new Map(all.map((run) => [run.id, run])).values()];
}

export function sourceOfRun({ name, source }: RunSummary): Source {
  return /^https?:\/\/\S+$/.test(source) ? { title: name, url: source } : { title: source };
}

/** Documents come first, so that the numbers which cite them are their places in the material. */
export function sourcesOf({ runs, logs, code, material }: Dossier): Source[] {
  const ofRuns: Source[] = [
    ...everyRun(runs).map(sourceOfRun),
    ...logs.flatMap((log) => (log && 'source' in log ? { title: log.source } : [])),
    ...code.flatMap((one) => ('change' in one ? sourceOfChange(one.change) : [])),
  ];
  const distinct = new Map(ofRuns.map((source) => [source.url ?? source.title, source]));
  return [...material.documents.map(({ title, url }) => ({ title, url })), ...distinct.values()];
}

export function citationOf(source: Source, sources: Source[]): number {
  return sources.findLastIndex(({ title, url }) => (url ?? title) === (source.url ?? source.title)) + 1;
}

/** Every value that the review shows, or that a comparison was made on. */
export function snapshotOf(runs: Examined[]): Metric[] {
  const snapshot = new Map<string, Metric>();
  const add = (run: string, name: string, digits: string | null | undefined, aliases?: string[]): void => {
    if (digits) snapshot.set(JSON.stringify([run, name, digits]), { run, name, value: amountOf(digits), aliases });
  };
  for (const { name: run, metrics, speed, axis, parameterCount } of everyRun(runs)) {
    for (const { name, final, best, last } of metrics) {
      for (const value of [final, best?.value, last?.value]) add(run, name, value);
    }
    add(run, `seconds per ${axis}`, speed.secondsPerStep, PACE_NAMES);
    add(run, 'duration', speed.durationSeconds, ['总时长']);
    add(run, 'parameters', parameterCount, SIZE_NAMES);
  }
  for (const { run, comparison } of runs) {
    for (const { metric, run: own, baseline } of comparison ? [...comparison.metrics, ...comparison.speed] : []) {
      if (metric.startsWith('seconds_per_')) continue;
      add(run.name, metric, own.value);
      add(comparison?.baseline ?? '', metric, baseline.value);
    }
  }
  return [...snapshot.values()].filter(({ value }) => Number.isFinite(value));
}

/** A source may write 91.2% or 1.5 M. */
function amountOf(digits: string): number {
  return Number.parseFloat(digits) * (SCALES[digits.slice(-1).toLowerCase()] ?? 1);
}

export type Examined = ExperimentOutput<'compare'>;

/** All that was collected. `logs` are in the order of `runs`. */
export interface Dossier {
  scope: Scope;
  material: Material;
  runs: Examined[];
  logs: Log[];
  code: Code[];
}

/** The code behind some of the runs, or why it is not known. */
export type Code = { runs: string[] } & ({ change: Change } | { gap: string });

/** Null for a run that has none. */
export type Log = (ExperimentOutput<'log'> & { source: string }) | { cause: string } | null;
