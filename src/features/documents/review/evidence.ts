import type { Metric, Source } from '../../../../servers/drafts/contract/draft.ts';
import type { RunSummary, Side } from '../../../../servers/experiments/contract/experiment.ts';
import { isSetting, metricKey } from '../../../../servers/experiments/contract/metrics.ts';
import type { ExperimentOutput } from '../../../../servers/experiments/contract/tools.ts';
import type { Change } from '../changes/collect.ts';
import { sourceOfChange } from '../changes/describe.ts';
import type { Material } from '../material.ts';
import type { Scope } from './context.ts';

const PACE_NAMES = [
  'step time',
  'time per step',
  'epoch time',
  'time per epoch',
  '每步秒数',
  '每轮秒数',
  '单步耗时',
  '每步耗时',
  '每轮耗时',
];
const SCALES: Record<string, number> = { '%': 0.01, k: 1e3, m: 1e6, b: 1e9 };
const MAX_SETTINGS = 30;
const SIZE_NAMES = ['parameter count', '参数量'];
/** In a table a name and its value are apart, and so would not be found as a secret. */
const SECRET_SETTING =
  /passw|secret|credential|(?:api|access|private|auth)[_.-]?key|(?:^|(?:hub|api|auth|access|hf)[_.-])token$/i;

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

/** Every value that the review shows. Those that a comparison was made on come first, as the publish check expects. */
export function snapshotOf(runs: Examined[]): Metric[] {
  const baselines = new Map(runs.map(({ run, comparison }) => [run.name, comparison?.baseline]));
  const snapshot = new Map<string, Metric>();
  const datasets = new Map(everyRun(runs).map((run) => [run.name, datasetOf(run)]));
  const add = (run: string, name: string, digits: string | null | undefined, more: Partial<Metric> = {}): void => {
    if (!digits) return;
    const known = { baseline: baselines.get(run) ?? null, dataset: datasets.get(run), ...more };
    snapshot.set(JSON.stringify([run, name, digits, more.basis]), { run, name, value: amountOf(digits), ...known });
  };
  for (const { run, comparison } of runs) {
    for (const { metric, run: own, baseline } of comparison ? [...comparison.metrics, ...comparison.speed] : []) {
      if (metric.startsWith('seconds_per_')) continue;
      add(run.name, metric, own.value, whichOf(own, run));
      add(comparison?.baseline ?? '', metric, baseline.value, whichOf(baseline, run));
    }
  }
  const changed = new Set(runs.flatMap(({ comparison }) => comparison?.changedParams.map(({ name }) => name) ?? []));
  for (const { name: run, metrics, speed, axis, parameterCount, params } of everyRun(runs)) {
    for (const { name, final, best, last } of metrics) {
      add(run, name, final, { basis: 'final' });
      if (best) add(run, name, best.value, { basis: 'best', at: { axis, step: best.step } });
      if (last) add(run, name, last.value, { basis: 'last', at: { axis, step: last.step } });
    }
    add(run, `seconds per ${axis}`, speed.secondsPerStep, { aliases: PACE_NAMES });
    add(run, 'duration', speed.durationSeconds, { aliases: ['总时长'] });
    add(run, 'parameters', parameterCount, { aliases: SIZE_NAMES });
    const settings = Object.entries(params).filter(
      ([name, value]) =>
        (changed.has(name) || isSetting(metricKey(name))) && Number.isFinite(Number(settingShown(name, value))),
    );
    for (const [name, value] of settings.slice(0, MAX_SETTINGS)) add(run, name, value);
  }
  return [...snapshot.values()].filter(({ value }) => Number.isFinite(value));
}

function whichOf({ basis, step }: Side, { axis }: RunSummary): Pick<Metric, 'basis' | 'at'> {
  return {
    basis: basis === 'step' || basis === 'median' ? undefined : basis,
    at: step === null ? undefined : { axis, step },
  };
}

export function datasetOf({ params }: RunSummary): string | undefined {
  return params.dataset_id ?? params.dataset ?? params.dataset_name;
}

export function settingShown(name: string, value: string | null): string | null {
  return value !== null && SECRET_SETTING.test(name) ? '•••' : value;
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
