import { setImmediate } from 'node:timers/promises';

/** Runs `work` whenever it is woken, never twice at once. A wake during a run brings one more run. */
export class Pump {
  readonly #work: () => Promise<void>;
  readonly #onError: (error: unknown) => void;
  #running: Promise<void> | null = null;
  #again = false;
  #stopped = false;

  constructor(work: () => Promise<void>, onError: (error: unknown) => void) {
    this.#work = work;
    this.#onError = onError;
  }

  wake(): void {
    if (this.#stopped) return;
    this.#again = true;
    this.#running ??= this.#run();
  }

  /** Wakes it, and resolves when that run is over. */
  async run(): Promise<void> {
    this.wake();
    await this.#running;
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#running;
  }

  async #run(): Promise<void> {
    while (this.#again) {
      // Wakes from the same turn of the event loop then share a run.
      await setImmediate();
      this.#again = false;
      await this.#work().catch(this.#onError);
    }
    this.#running = null;
  }
}
