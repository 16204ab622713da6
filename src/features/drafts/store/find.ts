import { sql } from 'kysely';
import type { Db, Identity } from '../../../index.ts';
import { summariseTasks } from '../../../index.ts';
import { withLatestVersion } from './search.ts';

function reviews(db: Db, workspace: string) {
  return db
    .selectFrom('draftReviews as r')
    .select('r.draft')
    .where('r.workspace', '=', workspace)
    .orderBy('r.createdAt', 'desc')
    .limit(1);
}

export async function draftOfTask(db: Db, workspace: string, taskId: string): Promise<number | null> {
  return (await reviews(db, workspace).where('r.taskId', '=', taskId).executeTakeFirst())?.draft ?? null;
}

export async function isWithdrawal(db: Db, id: string): Promise<boolean> {
  return (await summariseTasks(db, { id, workflow: 'drafts.withdraw' })).length > 0;
}

/** The draft last shown in a thread, which is `channel:ts`. */
export async function draftOfThread(db: Db, workspace: string, thread: string): Promise<number | null> {
  const tasks = db
    .selectFrom('outbox')
    .select(sql<string>`task_id::text`.as('taskId'))
    .where('workspace', '=', workspace)
    .where('thread', '=', thread);
  return (await reviews(db, workspace).where('r.taskId', 'in', tasks).executeTakeFirst())?.draft ?? null;
}

/** The person's draft that changed last, if that was after `since`. */
export async function recentDraft(
  db: Db,
  who: Identity,
  since: Date,
): Promise<{ draft: number; version: number; title: string; markdown: string } | undefined> {
  return withLatestVersion(db)
    .select(['v.draft', 'v.version', 'v.title', 'v.markdown'])
    .where('d.workspace', '=', who.workspace)
    .where('d.author', '=', who.person)
    .where('d.updatedAt', '>', since)
    .orderBy('d.updatedAt', 'desc')
    .limit(1)
    .executeTakeFirst();
}
