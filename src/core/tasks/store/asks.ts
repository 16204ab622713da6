import { sql } from 'kysely';
import { json } from '../../database/json.ts';
import type { AsksTable, Db } from '../../database/schema.ts';
import type { Ask } from '../../types/ask.ts';
import type { Person } from '../../types/person.ts';
import type { Identity } from '../../types/request.ts';
import type { CallRecord } from '../../types/tool.ts';

export type StoredAsk = AsksTable & { requester: string };

/** Each with the person whose task waits on it. */
export function asksIn(db: Db, workspace: string) {
  return db
    .selectFrom('asks')
    .innerJoin('tasks', 'tasks.id', 'asks.taskId')
    .selectAll('asks')
    .select('tasks.person as requester')
    .where('tasks.workspace', '=', workspace);
}

export function findAsk(db: Db, workspace: string, id: string): Promise<StoredAsk | undefined> {
  return asksIn(db, workspace).where('asks.id', '=', id).executeTakeFirst();
}

/** Those that the person may decide, and those that their own tasks wait on. */
export function asksVisibleTo(db: Db, { workspace, person }: Identity) {
  return asksIn(db, workspace).where(sql<boolean>`(tasks.person = ${person} or ${person} = any(asks.deciders))`);
}

/** Returns when it expires. */
export async function saveAsk(trx: Db, ask: Ask, createdAt: Date, expiryMs: number): Promise<Date> {
  const expiresAt = new Date(createdAt.getTime() + expiryMs);
  const values = { ...ask, call: json(ask.call), question: json(ask.question), createdAt, expiresAt };
  await trx.insertInto('asks').values(values).execute();
  return expiresAt;
}

/** Oldest first. */
export function asksOf(db: Db, taskId: string): Promise<Ask[]> {
  return db.selectFrom('asks').selectAll().where('taskId', '=', taskId).orderBy('createdAt').execute();
}

/** A call of the person's own task, or of one in which they were asked to approve. */
export function findCall(db: Db, person: Person, id: string): Promise<CallRecord | undefined> {
  const askedToApprove = db
    .selectFrom('asks')
    .select('asks.id')
    .where(sql<boolean>`asks.task_id = tasks.id and ${person.id} = any(asks.deciders)`)
    .where('kind', '=', 'approval');
  return db
    .selectFrom('toolCalls')
    .innerJoin('tasks', 'tasks.id', 'toolCalls.taskId')
    .selectAll('toolCalls')
    .where('toolCalls.id', '=', id)
    .where('tasks.workspace', '=', person.workspace)
    .where(({ or, eb, exists }) => or([eb('tasks.person', '=', person.id), exists(askedToApprove)]))
    .executeTakeFirst();
}

/** Those that were sent to the person, or that name a group which they may be in. Oldest first. */
export function pendingAsks(
  db: Db,
  { workspace, person }: Identity,
  now: Date,
  limit: number,
): Promise<(StoredAsk & { title: string; channel: string | null })[]> {
  return asksIn(db, workspace)
    .select([
      sql<string>`tasks.checkpoint->>'title'`.as('title'),
      sql<string | null>`tasks.checkpoint#>>'{route,card,channel}'`.as('channel'),
    ])
    .where('asks.status', '=', sql.lit('pending' as const))
    .where('asks.expiresAt', '>', now)
    .where(sql<boolean>`(${person} = any(asks.deciders) or asks.question->'deciders' is not null)`)
    .orderBy('asks.createdAt')
    .limit(limit)
    .execute();
}
