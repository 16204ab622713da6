import { sql } from 'kysely';
import type { Db } from '../../database/schema.ts';
import { OPEN_STATUSES } from '../../types/task.ts';

/** `waiting` is for a person. */
export type ThreadStatus = 'working' | 'waiting' | 'idle';

/** A thread has one status, however many tasks converse in it. */
export async function statusOfThread(db: Db, workspace: string, thread: string): Promise<ThreadStatus> {
  const open = await db
    .selectFrom('tasks')
    .select(sql<boolean>`status = 'waiting' and checkpoint#>'{waitingFor,askId}' is not null`.as('asks'))
    .where((where) => where.and({ workspace, thread }))
    .where('status', 'in', OPEN_STATUSES)
    .where(sql<boolean>`checkpoint#>>'{conversation,hasStatus}' = 'true'`)
    .execute();
  if (open.length === 0) return 'idle';
  return open.every(({ asks }) => asks) ? 'waiting' : 'working';
}
