import { type RawBuilder, sql } from 'kysely';
import { fromKysely, type JobInsert, PgBoss } from 'pg-boss';
import { messageOf } from '../../lib/errors.ts';
import type { Database } from '../database/index.ts';
import { LOCKS } from '../database/locks.ts';
import type { Db } from '../database/schema.ts';
import type { Logger } from '../logger.ts';
import { withInsertion } from './job-table.ts';
import { HOLD_SECONDS, type Job, type JobData, QUEUES, type QueueName } from './jobs.ts';
import { type HandleJob, QueueWorker } from './queue-worker.ts';

/** How long after a request its sender is taken to be still talking. */
const CONVERSATION_MS = 10_000;

function toInsert({ id, taskId, lane, bulk, kept }: Job): JobInsert<JobData> {
  return { id, data: { taskId, lane, bulk }, priority: bulk ? 0 : 1, ...(kept && { startAfter: HOLD_SECONDS }) };
}

/**
 * pg-boss, driven by `fetch` and not by `work`: jobs come and go in batches, and a slow task holds one slot instead of
 * one of a few workers. The process that adds a job wakes at once; other replicas find it by polling.
 */
export class Queue {
  readonly #boss: PgBoss;
  readonly #db: Db;
  readonly #log: Logger;
  readonly #embedded: boolean;
  readonly #workers = new Map<QueueName, QueueWorker>();

  constructor(database: Database, log: Logger) {
    this.#db = database.db;
    this.#log = log;
    this.#embedded = database.embedded;
    this.#boss = new PgBoss({
      db: database.forQueue,
      backend: database.embedded ? 'pglite' : 'postgres',
      schedule: false,
      registerInstance: false,
      openTelemetry: { enabled: false },
      superviseIntervalSeconds: database.embedded ? 30 : 2,
      monitorIntervalSeconds: database.embedded ? 30 : 2,
    });
    this.#boss.on('error', (error) => this.#report(error));
  }

  /** One replica at a time: despite its own lock, pg-boss can fail to make its schema when two do so at once. */
  async open(): Promise<void> {
    if (this.#embedded) return this.#install();
    const lock = sql.lit(LOCKS.installingQueue);
    await this.#db.connection().execute(async (connection) => {
      await sql`select pg_advisory_lock(${lock})`.execute(connection);
      await this.#install().finally(() => sql`select pg_advisory_unlock(${lock})`.execute(connection));
    });
  }

  async #install(): Promise<void> {
    await this.#boss.start();
    for (const name of QUEUES) {
      await this.#boss.createQueue(name, {
        heartbeatSeconds: HOLD_SECONDS,
        expireInSeconds: 23 * 3600,
        retryLimit: 1000,
      });
      // Whoever held them is gone. Jobs are rebuilt from the tasks, with no wait for a heartbeat to lapse.
      if (this.#embedded) await this.#boss.deleteAllJobs(name);
    }
  }

  /** Call `wake` once the transaction has committed. */
  async add(trx: Db, jobs: Job[]): Promise<void> {
    for (const [name, group] of Map.groupBy(jobs, (job) => job.queue)) {
      await this.#boss.insert(name, group.map(toInsert), { db: fromKysely(trx) });
    }
  }

  /** Runs `statement` and adds the jobs, both or neither. */
  addWith<Row>(db: Db, statement: RawBuilder<Row>, name: QueueName, jobs: Job[]): Promise<Row[]> {
    return withInsertion(db, statement, (folding) => this.#boss.insert(name, jobs.map(toInsert), { db: folding }));
  }

  wake(name: QueueName): void {
    this.#workers.get(name)?.wake();
  }

  /** Starts a worker for each queue, and returns the interactive one. */
  work(handle: HandleJob): QueueWorker {
    const deps = {
      boss: this.#boss,
      db: this.#db,
      log: this.#log,
      handle,
      inConversation: (): boolean => performance.now() - interactive.lastBegan < CONVERSATION_MS,
      report: (error: unknown): void => this.#report(error),
    };
    const interactive = new QueueWorker('interactive', deps);
    this.#workers.set('interactive', interactive).set('scheduled', new QueueWorker('scheduled', deps));
    for (const worker of this.#workers.values()) worker.start();
    return interactive;
  }

  /** Takes no more jobs, and gives those in hand `graceMs` to reach a checkpoint. */
  async close(graceMs: number): Promise<void> {
    await Promise.all([...this.#workers.values()].map((worker) => worker.stop(graceMs)));
    await this.#boss.stop({ graceful: false, close: false }).catch((error) => this.#report(error));
  }

  #report(error: unknown): void {
    this.#log.warn({ cause: messageOf(error) }, 'the job queue could not reach the database');
  }
}
