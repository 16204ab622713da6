import type { Fault, Trouble } from '../model.ts';

const TROUBLED_METHODS = ['chat.postMessage', 'chat.update'];

/** Decides which calls go wrong. */
export class Faults {
  readonly #planned: { fault: Fault; timesLeft: number }[] = [];
  readonly #trouble: Trouble;
  #writes = 0;

  constructor(trouble: Trouble) {
    this.#trouble = trouble;
  }

  plan(fault: Fault): void {
    this.#planned.push({ fault, timesLeft: fault.times ?? 1 });
  }

  clear(): void {
    this.#planned.length = 0;
  }

  take(method: string, channel: unknown): Fault | undefined {
    const planned = this.#planned.find(
      ({ fault, timesLeft }) =>
        timesLeft > 0 && fault.method === method && (fault.channel === undefined || fault.channel === channel),
    );
    if (!planned) return this.#standingFault(method);
    planned.timesLeft--;
    return planned.fault;
  }

  /** A 429 or a dropped reply strikes one write in three, in turn rather than by chance, so that a run can be repeated. */
  #standingFault(method: string): Fault | undefined {
    const { rateLimits, droppedReplies, refusal } = this.#trouble;
    if (refusal?.method === method) return { ...refusal, kind: 'error' };
    if (!(rateLimits || droppedReplies) || !TROUBLED_METHODS.includes(method)) return undefined;
    const turn = this.#writes++ % 3;
    if (turn === 0 && rateLimits) return { method, kind: 'rate_limit', retryAfter: 2 };
    if (turn === (rateLimits ? 1 : 0) && droppedReplies) return { method, kind: 'drop_reply' };
    return undefined;
  }
}
