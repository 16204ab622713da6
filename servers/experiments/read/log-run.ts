import { rounded } from '../figures.ts';
import type { RunData } from '../run.ts';
import { kept } from './log-excerpt.ts';
import type { LogLine } from './log-line.ts';
import { Progress } from './log-progress.ts';
import { LogSettings } from './log-settings.ts';
import { RunBuilder } from './run-builder.ts';
import type { CurveBudget } from './series-builder.ts';

const FAILURE =
  /Traceback \(most recent|\b[A-Z]\w{2,40}(?:Error|Exception): |out of memory|Segmentation fault|\bKilled\b|DUE TO TIME LIMIT|KeyboardInterrupt|[Tt]raining (?:failed|aborted|crashed)|训练失败/;
const ENDING =
  /training (?:is |has )?(?:finished|completed?|done|ended)|(?:finished|done|completed?) training|early[ _]?stop(?:ping|ped)?(?:\s*$|[.!]| at| trig| \*)|train_runtime|max_(?:epochs|steps)=\d+` reached|训练(?:完成|结束)|(?:^|INFO\W+)(?:done|finished)[.!]?$/i;
const RESULTS = /\bfinal[ _:]|train_runtime|最终| on (?:test|validation) set \||at the end of training for/i;
const EVALUATION = /\*{3} (?:Train\/)?(validation|test) evaluation/i;

function withoutProgress(line: LogLine): LogLine {
  return { ...line, epoch: null, step: null, metrics: [] };
}

/** Follows one training in a log from its settings to its last evaluation. */
export class LoggedRun {
  readonly #run: RunBuilder;
  readonly #settings: LogSettings;
  readonly #progress = new Progress();
  #evaluation: string | null = null;
  /** The log is FuxiCTR's, which always says when training ends. */
  #tellsEnd = false;
  #ended = false;
  #isFollowed = false;
  #seconds: { first: number; last: number } | null = null;

  constructor(budget: CurveBudget) {
    this.#run = new RunBuilder(budget);
    this.#settings = new LogSettings(this.#run);
  }

  get hasMetrics(): boolean {
    return this.#run.hasMetrics;
  }

  takeSetting(text: string, line: LogLine): void {
    if (!this.#settings.inBlock(text)) this.#settings.read(text, withoutProgress(line));
  }

  take(text: string, read: LogLine): void {
    if (this.#settings.inBlock(text)) return;
    // Among a program's arguments, "epoch=10" and "loss=0.5" are settings.
    const line = text.includes('Namespace(') ? withoutProgress(read) : read;
    if (line.second !== null) this.#seconds = { first: this.#seconds?.first ?? line.second, last: line.second };
    if (!this.#run.hasMetrics) this.#settings.read(text, line);
    if (this.#ended && this.#progress.isPassedBy(line)) this.#resume();
    if (this.#ended || RESULTS.test(text)) this.#takeResults(line);
    else this.#takeProgress(text, line);
    if (this.#run.hasMetrics && ENDING.test(text) && !/early[ _]?stop/i.test(text)) this.#ended = true;
    else if (line.metrics.length === 0) this.#takeEvent(text);
  }

  /** Another training follows it in the log, so it is not under way. */
  end(): void {
    this.#isFollowed = true;
  }

  build(): RunData | null {
    const run = this.#run;
    if (!run.hasMetrics && !(run.failure && (this.#tellsEnd || this.#progress.at !== null))) return null;
    const isComplete = this.#progress.isComplete();
    if (run.failure) run.state = 'failed';
    else if (this.#ended || run.state === 'finished' || isComplete) run.state = 'finished';
    else if (!this.#isFollowed && (isComplete === false || this.#tellsEnd)) run.state = 'unfinished';
    if (this.#seconds) run.durationSeconds = rounded(Math.max(0, this.#seconds.last - this.#seconds.first));
    return run.build(null, 'log');
  }

  #takeProgress(text: string, { epoch, step, second, metrics, others }: LogLine): void {
    if (epoch) this.#progress.enter({ ...epoch, at: epoch.at + (/Epoch=\d+ end/.test(text) ? 1 : 0) });
    if (metrics.length === 0) return;
    if (step) this.#progress.reach(step);
    const { at, axis } = this.#progress;
    this.#run.axis = axis;
    // Training went on, so the error was survived.
    this.#run.failure = null;
    for (const { name, value } of metrics) this.#run.series(name).add(value, at);
    for (const { name, value } of others) if (!this.#settings.claim(name, value)) this.#run.series(name).add(value, at);
    if (at !== null && second !== null) this.#run.clock(at, second);
  }

  /** The test evaluation gives the result. A validation result that differs from it keeps a name of its own. */
  #takeResults(line: LogLine): void {
    for (const { name, value } of line.metrics) {
      const series = this.#run.series(name.replace(/^final_/i, ''));
      const validated = series.final;
      if (this.#evaluation === 'test' && validated && validated !== value)
        this.#run.series(`val_${name}`).final = validated;
      series.final = value;
    }
  }

  #resume(): void {
    this.#ended = false;
    this.#evaluation = null;
    this.#run.state = 'unknown';
  }

  #takeEvent(text: string): void {
    this.#evaluation = EVALUATION.exec(text)?.[1]?.toLowerCase() ?? this.#evaluation;
    if (this.#evaluation) this.#ended = true;
    if (/start(?:ing)? training|training start|开始训练/i.test(text)) this.#resume();
    if (/Start training: \d+ batches\/epoch/.test(text)) this.#tellsEnd = true;
    if (this.#run.hasMetrics && ENDING.test(text)) this.#run.state = 'finished';
    if (FAILURE.test(text) && !/warn/i.test(text)) this.#run.failure = kept(text.trim());
  }
}
