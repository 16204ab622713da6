import { failuresIn, faultOf, formatFailure, tally } from './report.ts';
import type { Outcome } from './round.ts';

const EVERY_MS = 15_000;
/** Of one round. The JSON report has them all. */
const SHOWN_FAILURES = 5;

/** A line after each round, and now and then during a long one. */
export class Progress {
  readonly #write: (line: string) => void;
  readonly #began = Date.now();
  readonly #judged: Outcome[] = [];
  readonly #timer = setInterval(() => this.#show(''), EVERY_MS).unref();
  #planned = 0;
  #played = 0;

  constructor(write: (line: string) => void) {
    this.#write = write;
  }

  get seconds(): number {
    return Math.round((Date.now() - this.#began) / 1000);
  }

  /** The plan can grow, to make up for runs that no fault struck. */
  plan(runs: number): void {
    this.#planned += runs;
  }

  played(): void {
    this.#played += 1;
  }

  judged(round: Outcome[]): void {
    this.#judged.push(...round);
    // At once, so that a drill cut short has still said what it found.
    for (const failure of failuresIn(round).slice(0, SHOWN_FAILURES)) this.#write(formatFailure(failure));
    const wrong = this.#judged.filter(({ findings }) => findings.length > 0).length;
    const faults = [...new Set(round.map(faultOf))].join(', ');
    this.#show(`; so far ${tally(this.#judged).faulted} faulted and ${wrong} wrong, after ${faults}`);
    this.#timer.refresh();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #show(more: string): void {
    this.#write(`${String(this.seconds).padStart(5)} s  ${this.#played} of ${this.#planned} runs played${more}`);
  }
}
