import { metricKey } from '../contract/metrics.ts';
import { rounded } from '../figures.ts';
import { type RunData, Unreadable } from '../run.ts';
import { CurveBudget, SeriesBuilder, Thinned } from './series-builder.ts';
import { detached } from './text.ts';

export const MAX_METRICS = 500;
const MAX_NAME_LENGTH = 500;
const MAX_PARAMS = 300;
const MAX_PARAM_LENGTH = 300;
/** Times that lie closer together were stamped when the results were copied, not while training. */
const MIN_TIMED_SECONDS = 10;

const ALIAS = /^(?:model|model_name|model_id|run_name|exp_id|exp_name)$/;
const COMMIT = /(?:^|_)(?:commit|git_(?:commit_)?(?:sha|hash|rev|revision)|commit_(?:id|sha|hash))$/;
const PARAMETER_COUNT =
  /^(?:(?:total|num|n|model|number_of|trainable)_)?param(?:eter)?s$|^param(?:eter)?_count$|^参数量$/;
export const RESOURCE =
  /^system_|(?:^|_)(?:gpus?|cpus?|devices?|mem|memory|vram|flos|flops|world_size|nodes|num_workers)(?:_|$)|显存/;

/** A name is kept, compared and shown many times over. */
export function checkedName(name: string): string {
  if (name.length > MAX_NAME_LENGTH) throw new Unreadable('long_name', String(MAX_NAME_LENGTH));
  return name;
}

/** Gathers one run from values as they are read. */
export class RunBuilder {
  state: RunData['state'] = 'unknown';
  failure: string | null = null;
  axis: RunData['axis'] = 'step';
  durationSeconds: string | null = null;
  readonly #facts: Pick<RunData, 'aliases' | 'commit' | 'parameterCount'> = {
    aliases: [],
    commit: null,
    parameterCount: null,
  };
  readonly #byKey = new Map<string, SeriesBuilder>();
  readonly #byName = new Map<string, SeriesBuilder>();
  readonly #params = new Map<string, string>();
  readonly #resources = new Map<string, string>();
  readonly #pace: Thinned<number>;
  readonly #budget: CurveBudget;
  #isCut = false;
  #firstSecond: number | null = null;
  #latest: { step: number; second: number } | null = null;

  /** The runs of one file share a budget. */
  constructor(budget = new CurveBudget()) {
    this.#budget = budget;
    this.#pace = new Thinned(budget);
  }

  get hasMetrics(): boolean {
    return this.#byKey.size > 0;
  }

  series(name: string): SeriesBuilder {
    const known = this.#byName.get(name);
    if (known) return known;
    const key = metricKey(checkedName(name));
    const series = this.#byKey.get(key) ?? new SeriesBuilder(name, key, this.#budget);
    if (this.#byName.size < MAX_METRICS) {
      if (!this.#byKey.has(key)) this.#budget.addCurve();
      this.#byKey.set(key, series);
      this.#byName.set(name, series);
    } else if (!this.#byKey.has(key)) this.#isCut = true;
    return series;
  }

  /** Files a setting under what it is: a commit, a size, a resource or a plain parameter. */
  param(name: string, text: string): void {
    // A table repeats its settings on every row.
    if (name.length > MAX_NAME_LENGTH || this.#params.get(name) === text) return;
    const value = text.length > MAX_PARAM_LENGTH ? detached(text.slice(0, MAX_PARAM_LENGTH)) : text;
    const key = metricKey(name);
    if (COMMIT.test(key) && /^[\da-f]{7,64}$/i.test(value)) this.#facts.commit = value;
    else if (PARAMETER_COUNT.test(key) && /^\d[\d,.]*(?:e\+?\d+)? ?[KMB]?$/i.test(value)) {
      this.#facts.parameterCount ??= value.replaceAll(',', '');
    } else {
      const into = RESOURCE.test(key) ? this.#resources : this.#params;
      if (into.size < MAX_PARAMS) into.set(name, value);
      if (ALIAS.test(key) && this.#facts.aliases.length < 5) this.#facts.aliases.push(value);
    }
  }

  /** Notes when a step was reached. */
  clock(step: number, second: number): void {
    this.#firstSecond ??= second;
    const before = this.#latest;
    if (before && (step === before.step || second === before.second)) return;
    const pace = before ? (second - before.second) / (step - before.step) : 0;
    if (pace > 0) this.#pace.add(pace);
    this.#latest = { step, second };
  }

  build(name: string | null, format: RunData['format']): RunData {
    const timed = Math.abs((this.#latest?.second ?? 0) - (this.#firstSecond ?? 0));
    const isTimed = timed >= MIN_TIMED_SECONDS;
    return {
      ...this.#facts,
      name,
      format,
      state: this.state,
      failure: this.failure,
      axis: this.axis,
      series: [...this.#byKey.values()].map((series) => series.build()),
      params: Object.fromEntries(this.#params),
      resources: Object.fromEntries(this.#resources),
      pace: isTimed ? this.#pace.items : [],
      durationSeconds: this.durationSeconds ?? (isTimed ? rounded(timed) : null),
      log: null,
      ...(this.#isCut && { isCut: true }),
    };
  }
}

export function stateOf(status: string): RunData['state'] {
  const word = status.normalize('NFKC').replace(/[.。!]$/, '');
  if (/^(?:finished|completed?|done|success|succeeded|ok|完成|已完成|成功)$/i.test(word)) return 'finished';
  if (/^(?:failed|crashed|killed|error|aborted|失败)$/i.test(word)) return 'failed';
  return /^(?:running|started|active|运行中|进行中)$/i.test(word) ? 'unfinished' : 'unknown';
}
