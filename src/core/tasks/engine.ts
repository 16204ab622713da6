import { setTimeout as sleep } from 'node:timers/promises';
import { batched } from '../../lib/async/batch.ts';
import { ConcurrencyLimit } from '../../lib/async/concurrency-limit.ts';
import { waitAtMost } from '../../lib/async/deadline.ts';
import { messageOf } from '../../lib/errors.ts';
import { transact } from '../database/transaction.ts';
import type { Job } from '../queue/jobs.ts';
import type { QueueWorker } from '../queue/queue-worker.ts';
import type { Request } from '../types/request.ts';
import type { TaskRecord } from '../types/task.ts';
import { advance } from './advance.ts';
import { recordLateEffects } from './late-effects.ts';
import { openRun } from './open-run.ts';
import { recover } from './recover.ts';
import type { Runtime } from './runtime.ts';
import { rebuildJobs } from './store/changes.ts';
import { attemptsOf, claimTasks, SLOW_TASK_MS } from './store/claim.ts';
import { type Created, createTasks, newTasks } from './store/create-tasks.ts';
import { Fenced, type TaskRun } from './task-run.ts';

const WATCH_MS = 2000;
const BLOCKED_POLL_MS = 50;
const LONGEST_TURN_MS = 10_000;

/** Takes jobs, and holds each task while its steps run. */
export class Engine {
  readonly #runtime: Runtime;
  readonly #runs = new Set<TaskRun>();
  /** For each lane, the moment at which its latest job lets the next one go. */
  readonly #lanes = new Map<string, Promise<void>>();
  readonly #starting = new ConcurrencyLimit(32, 500);
  /** Tasks that keep being interrupted go one at a time, so that whichever is to blame takes no other with it. */
  readonly #turns = new ConcurrencyLimit(1, LONGEST_TURN_MS);
  readonly #claimTask = batched((jobs: Job[]) => claimTasks(this.#runtime.db, jobs));
  #worker: QueueWorker | undefined;
  #watch: NodeJS.Timeout | undefined;
  #stopping = false;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async start(): Promise<void> {
    await this.rebuildJobs();
    this.#worker = this.#runtime.queue.work((job, freeSlot) => this.#inTurn(job, freeSlot));
    this.#watch = setInterval(() => void this.abortLostRuns(), WATCH_MS);
  }

  /**
   * Saves requests. While this process has room it begins them itself, which spares a fetch and a claim; the rest are
   * for any replica.
   */
  async accept(requests: Request[]): Promise<Created[]> {
    const { db, queue } = this.#runtime;
    const worker = this.#worker;
    const drafts = newTasks(requests, Math.max(0, Math.min(this.#starting.room, worker?.free ?? 0)));
    const created = await createTasks(db, queue, drafts).catch((error: unknown) => {
      // It may have been committed all the same, and then nobody is running those tasks.
      void worker?.letGo(drafts.map(({ job }) => job));
      throw error;
    });
    const queued: Job[] = [];
    for (const { job, task } of created) {
      if (task?.status === 'running') worker?.runKept(job, (freeSlot) => this.#inTurn(job, freeSlot, task));
      else queued.push(job);
    }
    await worker?.letGo(queued);
    if (queued.length > 0) worker?.wake();
    return created;
  }

  /** Each task stops at its next checkpoint. A step that outlasts `graceMs` is aborted, and run again later. */
  async stop(graceMs: number): Promise<void> {
    this.#stopping = true;
    clearInterval(this.#watch);
    await this.#runtime.queue.close(graceMs);
    for (const run of this.#runs) this.#abort(run);
  }

  async rebuildJobs(): Promise<void> {
    const { db, queue, log } = this.#runtime;
    const tasks = await transact(db, (trx) => rebuildJobs(trx, queue));
    if (tasks > 0) log.info({ tasks }, 'queued unfinished tasks again');
  }

  /** Signals the steps of tasks that were cancelled, here or on another replica. */
  async abortLostRuns(): Promise<void> {
    const runs = [...this.#runs];
    if (runs.length === 0) return;
    try {
      const ids = runs.map((run) => run.task.id);
      const attempts = await attemptsOf(this.#runtime.db, ids);
      for (const run of runs) if (attempts.get(run.task.id) !== run.task.attempt) this.#abort(run);
    } catch (error) {
      this.#runtime.log.warn({ cause: messageOf(error) }, 'could not check for cancelled tasks');
    }
  }

  #abort(run: TaskRun): void {
    run.broken ??= new Fenced();
    run.abort.abort(run.broken);
  }

  /** The claim is what keeps the order. Queueing here spares a burst from polling for it. */
  #inTurn(job: Job, freeSlot: () => void, claimed?: TaskRecord): Promise<void> {
    const handle = (leave?: () => void): Promise<void> =>
      this.#handle(job, claimed, () => {
        leave?.();
        freeSlot();
      });
    const previous = this.#lanes.get(job.lane) ?? Promise.resolve();
    // Behind a slow task, each of a person's requests waits seconds for its turn.
    const queueing = setTimeout(freeSlot, SLOW_TASK_MS / 2);
    const work = previous.then(() => {
      clearTimeout(queueing);
      return job.queue === 'interactive' ? this.#starting.pass(handle) : handle();
    });
    const released = previous
      .then(() => waitAtMost(work, SLOW_TASK_MS))
      .then(() => {
        if (this.#lanes.get(job.lane) === released) this.#lanes.delete(job.lane);
      });
    this.#lanes.set(job.lane, released);
    return work;
  }

  async #claim(job: Job): Promise<TaskRecord | null> {
    for (let waited = 0; waited <= 2 * SLOW_TASK_MS && !this.#stopping; waited += BLOCKED_POLL_MS) {
      const claimed = await this.#claimTask(job);
      if (claimed !== 'blocked') return claimed;
      await sleep(BLOCKED_POLL_MS);
    }
    throw new Error(this.#stopping ? 'Errand is stopping.' : 'An earlier request has not started yet.');
  }

  async #handle(job: Job, claimed: TaskRecord | undefined, freeSlot: () => void): Promise<void> {
    const task = claimed ?? (await this.#claim(job));
    if (task?.status === 'queued') await this.#turns.pass(() => this.#takeTurn(job, freeSlot));
    else if (task) await this.#run(task, freeSlot);
  }

  async #takeTurn(job: Job, freeSlot: () => void): Promise<void> {
    if (this.#stopping) throw new Error('Errand is stopping.');
    const [task] = await claimTasks(this.#runtime.db, [job], true);
    if (task && task !== 'blocked') await this.#run(task, freeSlot);
  }

  async #run(task: TaskRecord, freeSlot: () => void): Promise<void> {
    const run = await openRun(this.#runtime, task);
    run.freeSlot = freeSlot;
    this.#runs.add(run);
    const cardTimer = setTimeout(() => run.becomeSlow(), this.#runtime.cardAfterMs);
    try {
      const work = (): Promise<void> => advance(this.#runtime, run, () => this.#stopping);
      await (task.recoveries > 0 ? recover(this.#runtime, run, work) : work());
    } catch (error) {
      if (!(error instanceof Fenced)) throw error;
      run.log.info('the task was cancelled or taken over');
      if (!this.#stopping) await recordLateEffects(this.#runtime, task.id, run.effects);
    } finally {
      clearTimeout(cardTimer);
      this.#runs.delete(run);
    }
  }
}
