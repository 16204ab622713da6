import { setTimeout as sleep } from 'node:timers/promises';
import { waitAtMost } from '../../../lib/async/deadline.ts';
import { retryAfterMs } from '../api.ts';

const MAX_PATIENCE_MS = 120_000;
/** How long after a pause its calls still go one at a time. */
const WARY_MS = 10_000;
/** How long a call waits for the one before it, and how long after a pause those that can wait give way. */
const TURN_MS = 1000;
/** How long after a pause a turn is kept for a call that was turned away and has not come back. */
const KEPT_TURN_MS = 5000;

/** The call was not made, or Slack turned it away. Either way nothing happened. */
export class Paused extends Error {
  override readonly name = 'Paused';
  readonly ms: number;

  constructor(ms: number) {
    super('rate limited');
    this.ms = ms;
  }
}

interface Pause {
  until: number;
  /** A call that does not give way was turned away, and has yet to be made. */
  turnKept: boolean;
  lastCall: Promise<unknown>;
}

/** Obeys `Retry-After` for the one method, or method and channel, that earned it. */
export class Pauses {
  readonly #pauses = new Map<string, Pause>();

  /**
   * Soon after a pause calls go one at a time, so that a backlog earns one 429 and not one each. A call that `givesWay`
   * lets the others that were turned away go first.
   */
  async call<T>(key: string, request: () => Promise<T>, givesWay = false): Promise<T> {
    const pause = this.#pauses.get(key);
    if (!pause || Date.now() > pause.until + WARY_MS) return this.#attempt(key, request, givesWay);
    this.check(key, givesWay);
    const call = waitAtMost(pause.lastCall, TURN_MS).then(() => this.#attempt(key, request, givesWay));
    pause.lastCall = call.catch(() => {});
    return call;
  }

  /** Throws `Paused` if the call would not be made now. */
  check(key: string, givesWay: boolean): void {
    const pause = this.#pauses.get(key);
    if (!pause) return;
    const left = pause.until - Date.now();
    if (left > 0 && !givesWay) pause.turnKept = true;
    if (givesWay && pause.turnKept && left > -KEPT_TURN_MS) throw new Paused(Math.max(left, 0) + TURN_MS);
    if (left > 0) throw new Paused(left);
  }

  async #attempt<T>(key: string, request: () => Promise<T>, givesWay: boolean): Promise<T> {
    this.check(key, givesWay);
    const earlier = this.#pauses.get(key);
    if (earlier && !givesWay) earlier.turnKept = false;
    try {
      return await request();
    } catch (error) {
      const ms = retryAfterMs(error);
      if (ms === null) throw error;
      const pause = this.#pauses.get(key) ?? { until: 0, turnKept: false, lastCall: Promise.resolve() };
      pause.until = Date.now() + ms;
      if (!givesWay) pause.turnKept = true;
      this.#pauses.set(key, pause);
      throw new Paused(ms);
    }
  }

  /** Waits the pause out, for a caller who cannot go on without the answer. */
  async patiently<T>(key: string, request: () => Promise<T>): Promise<T> {
    for (const giveUpAt = Date.now() + MAX_PATIENCE_MS; ; ) {
      try {
        return await this.call(key, request);
      } catch (error) {
        if (!(error instanceof Paused) || Date.now() + error.ms > giveUpAt) throw error;
        await sleep(error.ms, undefined, { ref: false });
      }
    }
  }

  /** For how many channels Slack is turning this method away at the moment. */
  count(method: string): number {
    const now = Date.now();
    for (const [key, { until }] of this.#pauses) if (until + WARY_MS < now) this.#pauses.delete(key);
    return [...this.#pauses].filter(([key, { until }]) => key.startsWith(method) && until > now).length;
  }
}
