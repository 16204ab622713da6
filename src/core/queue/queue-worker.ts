import type { PgBoss } from 'pg-boss';
import { waitAtMost } from '../../lib/async/deadline.ts';
import { Pump } from '../../lib/async/pump.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Db } from '../database/schema.ts';
import type { Logger } from '../logger.ts';
import { HOLD_SECONDS, type Job, type JobData, type QueueName, SLOTS } from './jobs.ts';
import { deleteKept, startKeptIn } from './kept-jobs.ts';

/** pg-boss writes the size into its statement, so one that seldom varies can stay prepared. */
const FETCH_SIZE = 25;
const POLL_MS = 1000;
const HEARTBEAT_MS = 3000;

/** A job in hand. Only one that was fetched has a `retryCount`, which shows pg-boss that it is still ours. */
type Held = { id: string; retryCount?: number };
type Fetched = Required<Held>;

/** `freeSlot` says that the job is waiting on something outside, and should keep no other from starting. */
export type HandleJob = (job: Job, freeSlot: () => void) => Promise<void>;

interface WorkerDependencies {
  boss: PgBoss;
  db: Db;
  log: Logger;
  handle: HandleJob;
  /** Whether someone has just been talking to this process. */
  inConversation(): boolean;
  report(error: unknown): void;
}

function byKind(jobs: Held[]): { fetched: Fetched[]; kept: string[] } {
  return {
    fetched: jobs.filter((job): job is Fetched => job.retryCount !== undefined),
    kept: jobs.filter((job) => job.retryCount === undefined).map(({ id }) => id),
  };
}

/** Runs one queue's jobs in this process, and keeps its hold on them. */
export class QueueWorker {
  lastBegan = -Infinity;
  readonly #queue: QueueName;
  readonly #deps: WorkerDependencies;
  readonly #running = new Map<Held, Promise<void>>();
  /** Those of the running jobs that count against the queue's slots. */
  readonly #inSlots = new Set<Held>();
  readonly #finished: Held[] = [];
  readonly #pump: Pump;
  #timers: NodeJS.Timeout[] = [];
  /** More may be waiting, so a freed slot is filled at once. */
  #backlog = false;
  #open = false;

  constructor(queue: QueueName, deps: WorkerDependencies) {
    this.#queue = queue;
    this.#deps = deps;
    this.#pump = new Pump(() => this.#fetch(), deps.report);
  }

  get free(): number {
    return this.#open ? SLOTS[this.#queue] - this.#inSlots.size : 0;
  }

  start(): void {
    const poll = (): void => {
      this.wake();
      this.#removeFinished().catch(this.#deps.report);
    };
    const beat = (): void => void this.#heartbeat().catch(this.#deps.report);
    this.#open = true;
    this.#timers = [setInterval(poll, POLL_MS), setInterval(beat, HEARTBEAT_MS)];
    this.wake();
  }

  wake(): void {
    this.#pump.wake();
  }

  runKept(job: Job, work: (freeSlot: () => void) => Promise<void>): void {
    if (this.#open) this.#run({ id: job.id }, job.taskId, work);
    else void this.letGo([job]);
  }

  /** Opens those that are kept to every replica. It tries at each poll, until their hold would have lapsed anyway. */
  async letGo(jobs: Pick<Job, 'id' | 'kept'>[], triesLeft = (HOLD_SECONDS * 1000) / POLL_MS): Promise<void> {
    const ids = jobs.filter(({ kept }) => kept).map(({ id }) => id);
    await startKeptIn(this.#deps.boss, this.#queue, ids, 0).catch((error: unknown) => {
      if (triesLeft <= 1 || !this.#open) this.#deps.report(error);
      else setTimeout(() => void this.letGo(jobs, triesLeft - 1), POLL_MS).unref();
    });
  }

  async stop(graceMs: number): Promise<void> {
    this.#open = false;
    await this.#pump.stop();
    await waitAtMost(Promise.all(this.#running.values()), graceMs);
    for (const timer of this.#timers) clearInterval(timer);
    await this.#removeFinished().catch(this.#deps.report);
  }

  async #fetch(): Promise<void> {
    const { boss, handle, inConversation } = this.#deps;
    const batchSize = Math.min(FETCH_SIZE, this.free);
    this.#backlog = true;
    if (batchSize <= 0) return;
    const jobs = await boss.fetch<JobData>(this.#queue, { batchSize });
    // Bulk jobs come last, so only bulk is left. One batch a poll still outruns what Slack lets the outbox send.
    const givesWay = jobs.some(({ data }) => data.bulk) && inConversation();
    this.#backlog = jobs.length === batchSize && !givesWay;
    if (this.#backlog) this.wake();
    // Task ids sort by arrival; the jobs of one batch come back in no order.
    jobs.sort((a, b) => (a.data.taskId < b.data.taskId ? -1 : 1));
    const inHand = new Map([...this.#running.keys()].map((held) => [held.id, held]));
    for (const { id, retryCount, data } of jobs) {
      // The hold lapsed during a stall. If nobody else had the job meanwhile, its run can go on.
      const kept = retryCount === 0 ? inHand.get(id) : undefined;
      if (kept) kept.retryCount = retryCount;
      else
        this.#run({ id, retryCount }, data.taskId, (freeSlot) => handle({ id, queue: this.#queue, ...data }, freeSlot));
    }
  }

  #run(held: Held, taskId: string, work: (freeSlot: () => void) => Promise<void>): void {
    this.lastBegan = performance.now();
    this.#inSlots.add(held);
    const freeSlot = (): void => {
      if (this.#inSlots.delete(held) && this.#backlog) this.wake();
    };
    const run = work(freeSlot)
      .then(
        () => void this.#finished.push(held),
        (error) => this.#giveBack(held, taskId, error),
      )
      .finally(() => {
        this.#running.delete(held);
        freeSlot();
      });
    this.#running.set(held, run);
  }

  async #giveBack(held: Held, taskId: string, error: unknown): Promise<void> {
    const { boss, log, report } = this.#deps;
    log.warn({ taskId, cause: messageOf(error) }, 'the task was interrupted and will be taken up again');
    // Out of hand first, or a fetch would take it for a run that goes on.
    this.#running.delete(held);
    const { id, retryCount } = held;
    if (retryCount === undefined) await this.letGo([{ id, kept: true }]);
    else await boss.fail(this.#queue, { id, retryCount }).catch(report);
  }

  /** A finished job that lingers does no harm: its task no longer names it. */
  async #removeFinished(): Promise<void> {
    const { fetched, kept } = byKind(this.#finished.splice(0));
    if (fetched.length > 0) await this.#deps.boss.deleteJob(this.#queue, fetched);
    await deleteKept(this.#deps.boss, this.#deps.db, this.#queue, kept);
  }

  async #heartbeat(): Promise<void> {
    const { fetched, kept } = byKind([...this.#running.keys()]);
    if (fetched.length > 0) await this.#deps.boss.touch(this.#queue, fetched);
    await startKeptIn(this.#deps.boss, this.#queue, kept, HOLD_SECONDS);
  }
}
