import { setTimeout as sleep } from 'node:timers/promises';
import { waitAtMost } from '../../infra/deadline.ts';
import { retryAfterMs } from '../api.ts';

const MAX_PATIENCE_MS = 120_000;
/** How long after a pause its calls still go one at a time. */
const WARY_MS = 10_000;
/** How long a call waits for the one before it, and how long after a pause those that can wait give way. */
const TURN_MS = 1000;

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
  /** The same, for calls that give way. */
  givingWayUntil: number;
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
    const left = Math.max(pause.until, givesWay ? pause.givingWayUntil : 0) - Date.now();
    if (left <= 0) return;
    if (!givesWay) pause.givingWayUntil = pause.until + TURN_MS;
    throw new Paused(left);
  }

  async #attempt<T>(key: string, request: () => Promise<T>, givesWay: boolean): Promise<T> {
    this.check(key, givesWay);
    try {
      return await request();
    } catch (error) {
      const ms = retryAfterMs(error);
      if (ms === null) throw error;
      const pause = this.#pauses.get(key) ?? { until: 0, givingWayUntil: 0, lastCall: Promise.resolve() };
      pause.until = Date.now() + ms;
      if (!givesWay) pause.givingWayUntil = pause.until + TURN_MS;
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
