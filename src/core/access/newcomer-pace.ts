const MINUTE_MS = 60_000;
/** Slack allows a workspace about 300 posts a minute. The rest are left for those whom Errand knows. */
const PER_MINUTE = 200;
/** So that they do not all stand in the queue at once. */
const APART_MS = 100;

/** Gives each of a crowd of newcomers a time at which their requests are taken up. */
export class NewcomerPace {
  /** In the order of their turns. */
  readonly #turns = new Map<string, number>();
  #latest: number[] = [];

  /** How long the person has yet to wait. Nobody is held back until Slack has shown that it `isLimiting`. */
  waitMs(person: string, now: number, isLimiting: boolean): number {
    for (const [earlier, turn] of this.#turns) {
      if (turn > now - MINUTE_MS) break;
      this.#turns.delete(earlier);
    }
    const known = this.#turns.get(person);
    if (known !== undefined) return known - now;
    const last = this.#latest.at(-1) ?? -Infinity;
    const minuteIsFreeAt = (this.#latest.at(-PER_MINUTE) ?? -Infinity) + MINUTE_MS;
    const turn = isLimiting ? Math.max(now, last + APART_MS, minuteIsFreeAt) : now;
    this.#turns.set(person, turn);
    this.#latest = [...this.#latest.slice(1 - PER_MINUTE), turn];
    return turn - now;
  }
}
