// For erasing and importing, which may run with no bot, and so with no Queue.
import { sql } from 'kysely';
import { fromKysely, type JobWithMetadata, PgBoss } from 'pg-boss';
import { messageOf, SetupError } from '../../lib/errors.ts';
import type { Db } from '../database/schema.ts';
import { type JobData, QUEUES, type QueueName } from './jobs.ts';

/** The most that pg-boss lists at once. */
const PAGE_SIZE = 100_000;
/** An active job whose last heartbeat is older has lost its process. */
const SILENCE_MS = 15_000;

type StoredJob = JobWithMetadata<JobData>;

/** Runs `use` for each queue that exists, with a pg-boss whose every statement is part of `trx`. */
async function eachQueue(trx: Db, use: (boss: PgBoss, name: QueueName) => Promise<unknown>): Promise<void> {
  const idle = { migrate: false, supervise: false, schedule: false, registerInstance: false };
  const boss = new PgBoss({ ...idle, db: fromKysely(trx), openTelemetry: { enabled: false } });
  if (!(await boss.isInstalled())) return;
  try {
    await boss.start().catch((error: unknown) => {
      throw new SetupError(`Cannot open the job queue (${messageOf(error)}). Start Errand once, and try again.`);
    });
    for (const name of QUEUES) if (await boss.getQueue(name)) await use(boss, name);
  } finally {
    await boss.stop({ graceful: false, close: false });
  }
}

export function deleteAllJobs(trx: Db): Promise<void> {
  return eachQueue(trx, (boss, name) => boss.deleteAllJobs(name));
}

export function deleteJobsMatching(trx: Db, pattern: RegExp): Promise<void> {
  return eachQueue(trx, async (boss, name) => {
    const ids: string[] = [];
    let page: StoredJob[] = [];
    do {
      page = await boss.findJobs<JobData>(name, { limit: PAGE_SIZE, after: page.at(-1)?.id });
      for (const { id, data } of page) if (pattern.test(JSON.stringify(data))) ids.push(id);
    } while (page.length === PAGE_SIZE);
    if (ids.length > 0) await boss.deleteJob(name, ids);
  });
}

/** Whether a live process has one of these jobs in hand, be it kept or fetched. */
export async function isAnyHeld(trx: Db, ids: string[]): Promise<boolean> {
  // Jobs carry the database's time, which this machine's may differ from.
  const { now } = await trx.selectNoFrom(sql<Date>`now()`.as('now')).executeTakeFirstOrThrow();
  const jobs: StoredJob[] = [];
  await eachQueue(trx, async (boss, name) => {
    for (const id of ids) jobs.push(...(await boss.findJobs<JobData>(name, { id })));
  });
  return jobs.some(({ state, startAfter, startedOn, heartbeatOn }) =>
    state === 'created'
      ? startAfter > now
      : state === 'active' && Math.max(Number(startedOn), Number(heartbeatOn)) > now.getTime() - SILENCE_MS,
  );
}
