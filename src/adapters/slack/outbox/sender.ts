import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { type Selectable, sql } from 'kysely';
import type { Db, OutboxTable } from '../../../core/database/schema.ts';
import type { Logger } from '../../../core/logger.ts';
import { noticeId } from '../../../core/outbox/delivery-trouble.ts';
import { type OutboxSender, retractMessage } from '../../../core/outbox/store.ts';
import type { Urgency } from '../../../core/types/chat.ts';
import { batched } from '../../../lib/async/batch.ts';
import { waitAtMost } from '../../../lib/async/deadline.ts';
import { Pump } from '../../../lib/async/pump.ts';
import { messageOf } from '../../../lib/errors.ts';
import type { Attempt } from './attempt.ts';
import { deliver } from './delivery.ts';
import type { Pauses } from './pauses.ts';
import type { Poster } from './poster.ts';
import { claimMessages, lapseAllLeases, type OutboxRow, type Released, release, renewLeases } from './rows.ts';

const REPLY_SLOTS = 64;
const TICK_MS = 1000;
/** A longer wait ends at a tick. */
const TIMED_WAIT_MS = 5000;
const RENEW_MS = 2500;
/** Messages a tick, and how many may be saved up. Slack allows about 50 edits and a few hundred posts a minute. */
const BUDGETS = { progress: { rate: 0.5, burst: 10 }, bulk: { rate: 3, burst: 3 } } as const;

/** Sends what is in the outbox. Replies go at once; progress edits and bulk messages go by budget. */
export class Sender implements OutboxSender {
  /** Hints that spare a poll: a task's wait has ended, or a message has failed. */
  readonly events = new EventEmitter<{ awaited: []; trouble: [] }>();

  readonly #db: Db;
  readonly #poster: Poster;
  readonly #pauses: Pauses;
  readonly #log: Logger;
  readonly #sending = new Map<OutboxRow, Promise<void>>();
  readonly #allowance = { progress: BUDGETS.progress.burst as number, bulk: 0 };
  readonly #release = batched((deliveries: Released[]) => release(this.#db, deliveries));
  readonly #replies: Pump;
  readonly #budgeted: Pump;
  #timers: NodeJS.Timeout[] = [];
  #backlog = false;

  constructor(db: Db, poster: Poster, pauses: Pauses, log: Logger) {
    this.#db = db;
    this.#poster = poster;
    this.#pauses = pauses;
    this.#log = log;
    const report = (error: unknown): void => this.#report(error);
    this.#replies = new Pump(() => this.#sendReplies(), report);
    this.#budgeted = new Pump(() => this.#sendBudgeted(), report);
  }

  /** `alone` says that no other process can hold a lease. */
  async start(alone: boolean): Promise<void> {
    if (alone) await lapseAllLeases(this.#db);
    const tick = (): void => {
      this.#replies.wake();
      this.#budgeted.wake();
    };
    const renew = (): void => {
      if (this.#sending.size > 0)
        renewLeases(this.#db, [...this.#sending.keys()]).catch((error) => this.#report(error));
    };
    this.#timers = [setInterval(tick, TICK_MS), setInterval(renew, RENEW_MS)];
    this.wake();
  }

  wake(): void {
    this.#replies.wake();
  }

  get free(): number {
    // Those that wait for a slot go first.
    return this.#backlog ? 0 : REPLY_SLOTS - this.#sending.size;
  }

  sendLeased(rows: Selectable<OutboxTable>[]): void {
    this.#deliver(rows.map((row) => ({ ...row, continued: false })));
  }

  /** Sends the replies that are ready, within `graceMs`. The rest stay in the outbox. */
  async stop(graceMs: number): Promise<void> {
    for (const timer of this.#timers) clearInterval(timer);
    await this.#budgeted.stop();
    const drain = async (): Promise<void> => {
      do {
        await Promise.all(this.#sending.values());
        await this.#replies.run();
      } while (this.#sending.size > 0);
    };
    await waitAtMost(drain(), graceMs);
    await this.#replies.stop();
  }

  async #sendReplies(): Promise<void> {
    const free = REPLY_SLOTS - this.#sending.size;
    this.#backlog = free <= 0 || (await this.#send('reply', free)) === free;
  }

  async #sendBudgeted(): Promise<void> {
    for (const urgency of ['progress', 'bulk'] as const) {
      const { rate, burst } = BUDGETS[urgency];
      const allowance = Math.min(burst, this.#allowance[urgency] + rate);
      // One busy channel is no sign that the workspace's limit is near.
      const crowded = this.#pauses.count('chat.postMessage') > 1;
      const yielding = this.#backlog || (urgency === 'bulk' && crowded);
      const used = allowance >= 1 && !yielding ? await this.#send(urgency, Math.floor(allowance)) : 0;
      this.#allowance[urgency] = allowance - used;
    }
  }

  async #send(urgency: Urgency, limit: number): Promise<number> {
    const rows = await claimMessages(this.#db, randomUUID(), urgency, limit);
    this.#deliver(rows);
    return rows.length;
  }

  #deliver(rows: OutboxRow[]): void {
    for (const row of rows) {
      const sending = deliver(this.#poster, row)
        .then((attempt) => this.#record(row, attempt))
        // The lease lapses, and the next sender looks the message up.
        .catch((error) => this.#report(error))
        .finally(() => {
          this.#sending.delete(row);
          if (this.#backlog) this.wake();
        });
      this.#sending.set(row, sending);
    }
  }

  async #record(row: OutboxRow, { posted, ...attempt }: Attempt): Promise<void> {
    const { changes, againInMs, undelivered } = attempt;
    const { error: problem } = changes;
    const about = { taskId: row.taskId, message: row.id, problem };
    if (undelivered) this.#log.error(about, 'a message could not be delivered');
    else if (problem && problem !== row.error) this.#log.warn(about, 'Slack did not take a message');
    const released = await this.#release({ row, ...attempt });
    if (released?.awaitedBy) this.events.emit('awaited');
    if (undelivered || changes.failures) this.events.emit('trouble');
    if (released?.reported && problem === null) {
      // It is out at last, so the notice that it is not would mislead.
      await retractMessage(this.#db, noticeId(row.id));
      this.wake();
    }
    if (released?.more) this.wake();
    if (againInMs && againInMs < TIMED_WAIT_MS) setTimeout(() => this.wake(), againInMs + 5).unref();
    if (released) return;
    // This process froze and another took the row over. What was just sent may be a second copy, or an old version.
    await this.#db
      .updateTable('outbox')
      .set(posted ? { sweeps: 1, dueAt: sql`now()` } : { version: sql`version + 1`, dueAt: sql`now()` })
      .where('id', '=', row.id)
      .where('ts', 'is not', null)
      .execute();
  }

  #report(error: unknown): void {
    this.#log.warn({ cause: messageOf(error) }, 'the outbox could not reach the database');
  }
}
