import { SlackBusy } from '../../core/types/slack-busy.ts';
import { withDeadline } from '../../lib/async/deadline.ts';

/** Under the 3 s that Slack gives a click. */
const PATIENT_MS = 2000;
/** Half the slots of the smaller queue. */
const MAX_PATIENT = 4;
/** When a read has taken longer than this, Slack counts as slow. */
const QUICK_MS = 250;

/** Limits how many callers wait for Slack, and for how long, since each holds a slot that others need. */
export class Patience {
  /** Oldest first. */
  readonly #patient = new Set<{ since: number }>();

  /** Throws `SlackBusy` if `read` takes too long, or is `hopeless` and not done yet. The read itself goes on. */
  async wait<T>(method: string, read: Promise<T>, hopeless = false): Promise<T> {
    const waiter = { since: performance.now() };
    const [oldest = waiter] = this.#patient;
    const isPatient = !hopeless && this.#patient.size < MAX_PATIENT;
    if (isPatient) this.#patient.add(waiter);
    const quickMs = hopeless ? 0 : Math.max(0, oldest.since + QUICK_MS - waiter.since);
    const ms = isPatient ? PATIENT_MS : quickMs;
    try {
      return await withDeadline(read, ms, () => new SlackBusy(`${method} is slow or rate-limited`, { pending: read }));
    } finally {
      this.#patient.delete(waiter);
    }
  }
}
