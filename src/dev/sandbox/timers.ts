/** Timers that all end with the sandbox. */
export class Timers {
  readonly #pending = new Set<NodeJS.Timeout>();
  #stopped = false;

  get stopped(): boolean {
    return this.#stopped;
  }

  /** Returns a function that cancels the timer. */
  after(ms: number, action: () => void): () => void {
    if (this.#stopped) return () => {};
    const cancel = (): void => {
      clearTimeout(timer);
      this.#pending.delete(timer);
    };
    const timer = setTimeout(() => {
      cancel();
      action();
    }, ms);
    this.#pending.add(timer);
    return cancel;
  }

  stop(): void {
    this.#stopped = true;
    for (const timer of this.#pending) clearTimeout(timer);
    this.#pending.clear();
  }
}
