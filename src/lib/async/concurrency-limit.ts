import { waitAtMost } from './deadline.ts';

/**
 * Lets a few tasks begin at a time. In a burst each then still ends quickly and posts once, where all at once would all
 * turn slow and each need a card. A task gives up its place when it calls `leave`, or after `holdMs`, so a slow one
 * keeps nobody out.
 */
export class ConcurrencyLimit {
  readonly #places: number;
  readonly #holdMs: number;
  readonly #waiting: (() => void)[] = [];
  #free: number;

  constructor(places: number, holdMs: number) {
    this.#places = places;
    this.#free = places;
    this.#holdMs = holdMs;
  }

  /** How many more would begin within `holdMs`: now, or as soon as those in their places have left. */
  get room(): number {
    return this.#free + this.#places - this.#waiting.length;
  }

  async pass(work: (leave: () => void) => Promise<void>): Promise<void> {
    if (this.#free > 0) this.#free -= 1;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    const left = Promise.withResolvers<void>();
    const working = work(left.resolve);
    await waitAtMost(Promise.race([working, left.promise]), this.#holdMs);
    const next = this.#waiting.shift();
    if (next) next();
    else this.#free += 1;
    return working;
  }
}
