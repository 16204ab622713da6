import { obstacleOf } from '../../../core/outbox/slack-errors.ts';
import { messageOf } from '../../../lib/errors.ts';
import { errorCode } from '../api.ts';

const FAILURES_TO_OPEN = 5;
const PROBE_EVERY_MS = 1000;

/** The call was not made, because Slack is failing all calls of its method. Its `cause` is the latest failure. */
export class HeldBack extends Error {
  override readonly name = 'HeldBack';
}

interface Outage {
  failures: number;
  latest: unknown;
  places: Set<string>;
  probeAt: { tried: number; untried: number };
}

/**
 * A circuit breaker for each method. After five failures in a row it lets one call a second through, and one more for
 * a place that has not failed yet, so that trouble in some channels keeps no other waiting. One success closes it.
 */
export class Breaker {
  readonly #outages = new Map<string, Outage>();

  async call<T>(method: string, place: string, request: () => Promise<T>): Promise<T> {
    const outage = this.#outages.get(method);
    if (outage && outage.failures >= FAILURES_TO_OPEN) {
      const kind = outage.places.has(place) ? 'tried' : 'untried';
      if (Date.now() < outage.probeAt[kind]) throw new HeldBack(messageOf(outage.latest), { cause: outage.latest });
      outage.probeAt[kind] = Date.now() + PROBE_EVERY_MS;
    }
    try {
      const answer = await request();
      this.#outages.delete(method);
      return answer;
    } catch (error) {
      this.#count(method, place, error);
      throw error;
    }
  }

  #count(method: string, place: string, error: unknown): void {
    // A refusal of one place or one message shows that Slack itself is working.
    if (obstacleOf(errorCode(error))) return void this.#outages.delete(method);
    const outage = this.#outages.get(method) ?? {
      failures: 0,
      latest: error,
      places: new Set(),
      probeAt: { tried: 0, untried: 0 },
    };
    outage.failures += 1;
    outage.latest = error;
    outage.places.add(place);
    this.#outages.set(method, outage);
  }
}
