import type { Metric } from '../../../../servers/drafts/contract/draft.ts';

/** A figure beside one of these is a metric's even when the snapshot has no such metric. */
const USUAL_METRICS = [
  'auc',
  'gauc',
  'accuracy',
  'loss',
  'logloss',
  'f1',
  'perplexity',
  'ndcg',
  'bleu',
  'rmse',
  '准确率',
  '召回率',
  '损失',
];

/** People call DeepFM_kuaivideo_x1 DeepFM, but "high" does not mean high-lr. */
const MODEL_NAME = /^[a-z]*[A-Z][a-z\d]*[A-Z][A-Za-z\d]*(?=[_ -])/;

/** Finds the metrics and runs that a text names. */
export class Names {
  /** The values that each name stands for. */
  readonly byMetric: Map<string, Metric[]>;
  readonly byRun: Map<string, Metric[]>;
  readonly #runs = new Map<string, string>();

  constructor(metrics: Metric[]) {
    this.byMetric = new Map(USUAL_METRICS.map((name) => [spaced(name), []]));
    for (const metric of metrics) {
      // "eval/loss" and "val_auc" are also called by their last word.
      const last = /[/_]([^/_]{3,})$/.exec(metric.name)?.[1] ?? [];
      for (const name of new Set([metric.name, last, metric.aliases ?? []].flat().map(spaced))) {
        if (name.trim()) this.byMetric.set(name, [...(this.byMetric.get(name) ?? []), metric]);
      }
    }
    const ofRuns = Map.groupBy(metrics, ({ run }) => run ?? '');
    const runs = [...ofRuns.keys()].filter((run) => spaced(run).trim() !== '');
    for (const [short, [run = '', another]] of Map.groupBy(runs, (name) => MODEL_NAME.exec(name)?.[0])) {
      if (short && !another) this.#runs.set(spaced(short), run);
    }
    for (const run of runs) this.#runs.set(spaced(run), run);
    this.byRun = new Map([...this.#runs].map(([name, run]) => [name, ofRuns.get(run) ?? []]));
  }

  /** Null if the text names none. */
  metricsIn(text: string): Metric[] | null {
    const words = spaced(text);
    return this.#named((name) => words.includes(name));
  }

  /** Those named right before or right after a number. */
  metricsBeside(before: string, after: string): Metric[] | null {
    const left = spaced(before.slice(-80)).replace(/ (?:of|is|was|are|were|at|to|为|是) $/, ' ');
    const right = spaced(after.slice(0, 80)).replace(/^ [个项条] /, ' ');
    const joined = { left: !/[,(]\s*$/.test(before.slice(-4)), right: !/^\s*[,()]/.test(after.slice(0, 4)) };
    return this.#named((name) => (joined.left && left.endsWith(name)) || (joined.right && right.startsWith(name)));
  }

  runsIn(text: string): string[] {
    const words = spaced(text);
    return [...new Set([...this.#runs].flatMap(([name, run]) => (words.includes(name) ? run : [])))];
  }

  #named(isThere: (name: string) => boolean): Metric[] | null {
    const found = [...this.byMetric].filter(([name]) => isThere(name));
    return found.length > 0 ? [...new Set(found.flatMap(([, metrics]) => metrics))] : null;
  }
}

/** Words between single spaces, each Chinese character being one, so that AUC is not found in gAUC. */
export function spaced(text: string): string {
  const words = text.toLowerCase().match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}])+/gu) ?? [];
  return ` ${words.join(' ')} `;
}
