import { SlackBusy } from '../../core/types/slack-busy.ts';
import { messageOf } from '../../lib/errors.ts';
import { errorCode } from './api.ts';
import type { Pauses } from './outbox/pauses.ts';
import type { Patience } from './patience.ts';

/** Long enough for a task that gave up waiting to be woken and ask again. */
const LATE_ANSWER_MS = 20_000;
const HIDDEN = /not_found$|^not_in_channel$|^user_not_visible$/;
const PASSING = /^(?:fatal_error|internal_error|request_timeout|service_unavailable|fetch_members_failed)$/;

/** Gives null where Slack says that the thing is not there, or not for Errand to see. */
export async function unlessHidden<T>(call: Promise<T>, needsScope = false): Promise<T | null> {
  try {
    return await call;
  } catch (error) {
    const code = errorCode(error) ?? '';
    if (HIDDEN.test(code) || (code === 'missing_scope' && !needsScope)) return null;
    throw error;
  }
}

/** Reads that a task cannot go on without. Those who want the same thing share one call, which outlasts a rate limit. */
export class SharedReads {
  readonly #pauses: Pauses;
  readonly #patience: Patience;
  readonly #reads = new Map<string, { answer: Promise<unknown>; isLate: boolean }>();

  constructor(pauses: Pauses, patience: Patience) {
    this.#pauses = pauses;
    this.#patience = patience;
  }

  /** Null if it is hidden, which a missing scope counts as unless it `needsScope`. It throws `SlackBusy` if asking later may help. */
  async read<T>(method: string, subject: string, request: () => Promise<T>, needsScope = false): Promise<T | null> {
    const key = `${method} ${subject}`;
    const read =
      this.#reads.get(key) ?? this.#begin(key, unlessHidden(this.#pauses.patiently(method, request), needsScope));
    try {
      return (await this.#patience.wait(method, read.answer, this.#pauses.count(method) > 0)) as T | null;
    } catch (error) {
      read.isLate = true;
      const code = errorCode(error);
      if (error instanceof SlackBusy || (code !== null && !PASSING.test(code))) throw error;
      throw new SlackBusy(`${method}: ${code ?? messageOf(error)}`);
    }
  }

  #begin(key: string, answer: Promise<unknown>) {
    const read = { answer, isLate: false };
    const forget = (): void => void this.#reads.delete(key);
    this.#reads.set(key, read);
    answer.then(() => (read.isLate ? setTimeout(forget, LATE_ANSWER_MS).unref() : forget()), forget);
    return read;
  }
}
