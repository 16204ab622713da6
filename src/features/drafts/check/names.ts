import type { Metric } from '../../../../servers/drafts/contract/draft.ts';
import { metricKey } from '../../../../servers/experiments/contract/metrics.ts';
import { phraseOf } from './words.ts';

const SYNONYMS = [
  ['acc', '准确率'],
  ['precision', '精确率', '精准率'],
  ['recall', '召回率'],
  ['loss', '损失'],
  ['logloss', 'log loss', '对数损失'],
  ['ppl', 'perplexity', '困惑度'],
  ['ctr', '点击率'],
  ['lr', 'learning rate', '学习率'],
  ['parameters', 'params', '参数'],
  ['throughput', '吞吐', '吞吐量'],
  ['duration', 'training time', '训练时间', '训练时长'],
].map((names) => names.map(phraseOf));

/** People call DeepFM_kuaivideo_x1 DeepFM, but "high" does not mean high-lr. */
const MODEL_NAME = /^[a-z]*[A-Z][a-z\d]*[A-Z][A-Za-z\d]*(?=[_ -])/;

/** The runs and metrics of a snapshot, by each phrase that names them. */
export class Names {
  readonly metrics: Metric[];
  readonly byMetric = new Map<string, Metric[]>();
  readonly byRun = new Map<string, string>();
  /** What a sentence that names no run is about: every run but those that serve as baselines. */
  readonly subjects: string[];
  readonly #baselines = new Map<string, string>();

  constructor(metrics: Metric[]) {
    this.metrics = metrics;
    for (const same of Map.groupBy(metrics, ({ name, aliases }) => [name, aliases].join()).values()) {
      for (const name of same[0] ? phrasesFor(same[0]) : [])
        this.byMetric.set(name, [...(this.byMetric.get(name) ?? []), ...same]);
    }

    const runs = [...new Set(metrics.flatMap(({ run }) => run || []))];
    const named = runs.flatMap((run) => shortNames(run, runs).map((name) => ({ name, run })));
    for (const [name, [one, other]] of Map.groupBy(named, ({ name }) => name)) {
      if (one && !other && !this.byMetric.has(name)) this.byRun.set(name, one.run);
    }
    for (const run of runs) this.byRun.set(phraseOf(run), run);
    // A run that is called "7" must not hide that figure.
    for (const name of this.byRun.keys()) if (!/\p{L}/u.test(name)) this.byRun.delete(name);

    for (const { run, baseline } of metrics) if (run && baseline) this.#baselines.set(run, baseline);
    const [first, second, third] = runs;
    if (first && second && !third && metrics.every(({ baseline }) => baseline === undefined))
      this.#baselines.set(first, second);
    const baselines = new Set(this.#baselines.values());
    this.subjects = runs.filter((run) => this.#baselines.has(run) || !baselines.has(run));
  }

  /** Theirs, or every baseline if they have none. */
  baselinesOf(runs: string[]): string[] {
    const own = runs.flatMap((run) => this.#baselines.get(run) ?? []);
    return [...new Set(own.length > 0 ? own : this.#baselines.values())];
  }

  /** Its baseline or, for a baseline, the runs that are compared with it. */
  counterpartsOf(run: string): string[] {
    const baseline = this.#baselines.get(run);
    return baseline ? [baseline] : [...this.#baselines].flatMap(([other, its]) => (its === run ? other : []));
  }
}

function phrasesFor({ name, aliases = [] }: Metric): Set<string> {
  // "eval/loss" and "val_auc" are also called by their last word.
  const last = /[/_]([^/_]{3,})$|(?<=log)(loss)$/i.exec(name)?.slice(1).filter(Boolean) ?? [];
  const unsplit = metricKey(name).replace(/^(?:train|val|test)_/, '');
  const own = [name, metricKey(name), unsplit, ...last, ...aliases].map(phraseOf);
  const synonyms = SYNONYMS.filter((names) => names.some((one) => own.includes(one))).flat();
  return new Set([...own, ...synonyms].filter((phrase) => /\p{L}/u.test(phrase)));
}

/** Its model's name, and what is left of its own without the ending that it shares with every other run. */
function shortNames(run: string, all: string[]): string[] {
  const words = run.split(/(?=[_ -])/);
  const kept = words.findIndex((_, at) => at > 0 && all.every((other) => other.endsWith(words.slice(at).join(''))));
  const distinct = all.length > 1 && kept > 0 ? [words.slice(0, kept).join('')] : [];
  return [...new Set([...(MODEL_NAME.exec(run) ?? []), ...distinct].map(phraseOf))].filter(({ length }) => length > 1);
}
