import { sql } from 'kysely';
import { lockName } from '../../database/locks.ts';
import type { Db, HeldLocksTable } from '../../database/schema.ts';
import { transact } from '../../database/transaction.ts';

export type HeldLock = HeldLocksTable & { /** Of its task, if a channel can see that. */ title: string | null };

const IS_LIVE = (now: Date) => sql<boolean>`case when task_id is null then until is null or until > ${now}
  else exists (select from tasks where id = task_id and status in ('queued', 'running', 'waiting')) end`;

/** Those that count now, the holders first and then those who wait, in their order. */
export function liveLocks(db: Db, workspace: string, now: Date, key?: string): Promise<HeldLock[]> {
  return db
    .selectFrom('heldLocks')
    .selectAll()
    .select(
      sql<string | null>`(select checkpoint->>'title' from tasks
      where id = task_id and request#>>'{origin,direct}' = 'false' and checkpoint#>>'{route,card,kind}' = 'channel')`.as(
        'title',
      ),
    )
    .where((where) => where.and({ workspace, key }))
    .where(IS_LIVE(now))
    .orderBy('granted', 'desc')
    .orderBy('since')
    .orderBy('holder')
    .execute();
}

/** Changes the rows of one key while nobody else does. `change` is given those that count; the rest are deleted. */
export function changeLock<Result>(
  db: Db,
  { workspace, key, now }: { workspace: string; key: string; now: Date },
  change: (trx: Db, live: HeldLock[]) => Promise<Result>,
): Promise<Result> {
  return transact(db, async (trx) => {
    await lockName(trx, `lock:${workspace}:${key}`);
    await trx
      .deleteFrom('heldLocks')
      .where((where) => where.and({ workspace, key }))
      .where((where) => where.not(sql<boolean>`(${IS_LIVE(now)})`))
      .execute();
    return change(trx, await liveLocks(trx, workspace, now, key));
  });
}

export async function saveLock(trx: Db, lock: HeldLocksTable): Promise<void> {
  const { person, granted, reason, until } = lock;
  await trx
    .insertInto('heldLocks')
    .values(lock)
    .onConflict((conflict) =>
      conflict.columns(['workspace', 'key', 'holder']).doUpdateSet({ person, granted, reason, until }),
    )
    .execute();
}
