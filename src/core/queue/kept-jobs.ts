// A kept job is added with its start put off, and its keeper puts that off again with each heartbeat. If the keeper
// dies, the job comes due and is fetched like any other. It is then the fetcher's, and these leave it alone.
import { type RawBuilder, sql } from 'kysely';
import type { Db } from '../database/schema.ts';
import type { QueueName } from './jobs.ts';

function unfetched(queue: QueueName, ids: string[]): RawBuilder<unknown> {
  return sql`name = ${queue} and id = any(${ids}::uuid[]) and state = 'created'`;
}

export async function startKeptIn(db: Db, queue: QueueName, ids: string[], seconds: number): Promise<void> {
  if (ids.length === 0) return;
  await sql`
    update pgboss.job set start_after = now() + ${seconds} * interval '1 s' where ${unfetched(queue, ids)}`.execute(db);
}

export async function deleteKept(db: Db, queue: QueueName, ids: string[]): Promise<void> {
  if (ids.length > 0) await sql`delete from pgboss.job where ${unfetched(queue, ids)}`.execute(db);
}
