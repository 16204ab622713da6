// A kept job is added with its start put off, and its keeper puts that off again with each heartbeat. If the keeper
// dies, the job comes due and is fetched like any other. It is then the fetcher's: `update` skips an active job.
import { fromKysely, type PgBoss } from 'pg-boss';
import type { Db } from '../database/schema.ts';
import { transact } from '../database/transaction.ts';
import { HOLD_SECONDS, type QueueName } from './jobs.ts';

export async function startKeptIn(boss: PgBoss, queue: QueueName, ids: string[], seconds: number): Promise<void> {
  await Promise.all(ids.map((id) => boss.update(queue, undefined, { id, startAfter: seconds })));
}

/** `deleteJob` would take an active job too, so an update first finds and locks those that nobody has fetched. */
export async function deleteKept(boss: PgBoss, db: Db, queue: QueueName, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await transact(db, async (trx) => {
    const options = { db: fromKysely(trx) };
    const unfetched: string[] = [];
    for (const id of ids) {
      const { jobs } = await boss.update(queue, undefined, { ...options, id, startAfter: HOLD_SECONDS });
      unfetched.push(...jobs);
    }
    if (unfetched.length > 0) await boss.deleteJob(queue, unfetched, options);
  });
}
