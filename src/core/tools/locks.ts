import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { newId } from '../../lib/ids.ts';
import type { Db } from '../database/schema.ts';

const LEASE = sql<Date>`now() + interval '15 seconds'`;
/** A cancelled command gets 2 s to end before it is killed. */
const WIND_DOWN = sql<Date>`now() + interval '4 seconds'`;
const RENEW_MS = 4000;
/** So that a command has been killed by the time that the lease lapses. */
const GIVE_UP_MS = 12_000;
const POLL_MS = 250;
/** More waiters than this poll less often each. */
const EAGER_WAITERS = 10;

let waiters = 0;

export interface Lock {
  workspace: string;
  taskId: string;
  key: string;
  signal: AbortSignal | undefined;
  /** It is told which task holds the key. */
  onWait(taskId: string): Promise<void>;
  /** The call was given up without an answer, so what it started may still be ending. */
  isAbandoned(): boolean;
}

/**
 * Runs `work` while no other call, on any replica, holds the key. A dead holder's lease lapses. `lost` is aborted if the
 * lease cannot be renewed, before another could take it.
 */
export async function withLock<T>(db: Db, lock: Lock, work: (lost: AbortSignal) => Promise<T>): Promise<T> {
  const mine = { workspace: lock.workspace, key: lock.key.toLowerCase(), holder: newId() };
  await acquire(db, mine, lock);
  const held = db.updateTable('toolLocks').where((where) => where.and(mine));
  const lost = new AbortController();
  const givingUp = setTimeout(() => lost.abort(new Error(`The lock ${lock.key} could not be kept`)), GIVE_UP_MS);
  const renew = async (): Promise<void> => {
    const { numUpdatedRows } = await held.set({ heldUntil: LEASE }).executeTakeFirstOrThrow();
    if (numUpdatedRows > 0n) givingUp.refresh();
  };
  const renewing = setInterval(() => renew().catch(() => {}), RENEW_MS);
  try {
    return await work(lost.signal);
  } finally {
    clearInterval(renewing);
    clearTimeout(givingUp);
    const release = lock.isAbandoned()
      ? held.set({ heldUntil: WIND_DOWN })
      : db.deleteFrom('toolLocks').where((where) => where.and(mine));
    // If the database is away, the lease lapses.
    await release.execute().catch(() => {});
  }
}

async function acquire(
  db: Db,
  mine: Pick<Lock, 'workspace' | 'key'> & { holder: string },
  { taskId, signal, onWait }: Lock,
): Promise<void> {
  const take = db
    .insertInto('toolLocks')
    .values({ ...mine, taskId, heldUntil: LEASE })
    .onConflict((conflict) =>
      conflict
        .columns(['workspace', 'key'])
        .doUpdateSet({ holder: mine.holder, taskId, heldUntil: LEASE })
        .where('toolLocks.heldUntil', '<', sql<Date>`now()`),
    )
    .returning('key');
  for (let tries = 0; !(await take.executeTakeFirst()); tries++) {
    if (tries === 0) await onWait((await taskCalling(db, mine.workspace, mine.key)) ?? '');
    waiters += 1;
    await sleep(POLL_MS * Math.max(1, waiters / EAGER_WAITERS), undefined, { signal }).finally(() => {
      waiters -= 1;
    });
  }
}

/** The task whose call holds the key at this moment. */
export async function taskCalling(db: Db, workspace: string, key: string): Promise<string | undefined> {
  const lease = await db
    .selectFrom('toolLocks')
    .select('taskId')
    .where((where) => where.and({ workspace, key }))
    .where('heldUntil', '>', sql<Date>`now()`)
    .executeTakeFirst();
  return lease?.taskId ?? undefined;
}
