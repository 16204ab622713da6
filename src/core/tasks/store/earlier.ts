// What was asked and answered before a request, for an agent's context.

import { sql } from 'kysely';
import type { Db } from '../../database/schema.ts';
import { IS_RETRACTED } from '../../outbox/store.ts';
import type { Identity, Request } from '../../types/request.ts';

export interface EarlierRequest {
  id: string;
  request: Request;
  workflow: string | null;
}

export type EarlierAnswer = Awaited<ReturnType<typeof answersIn>>[number];

function requests(db: Db, workspace: string, limit: number) {
  return db
    .selectFrom('tasks')
    .select(['id', 'request', sql<string | null>`decision->>'workflow'`.as('workflow')])
    .where('workspace', '=', workspace)
    .orderBy('seq', 'desc')
    .limit(limit);
}

/** Latest first. */
export function requestsIn(db: Db, workspace: string, thread: string, limit: number): Promise<EarlierRequest[]> {
  return requests(db, workspace, limit).where('thread', '=', thread).execute();
}

/** The person's requests before that of the task, wherever they were made, latest first. */
export function requestsBefore(db: Db, who: Identity, taskId: string, limit: number): Promise<EarlierRequest[]> {
  return requests(db, who.workspace, limit)
    .where('person', '=', who.person)
    .where(sql<boolean>`seq < (select seq from tasks where id = ${taskId})`)
    .execute();
}

function answers(db: Db, workspace: string, limit: number) {
  return db
    .selectFrom('outbox')
    .leftJoin('tasks', 'tasks.id', 'outbox.taskId')
    .select(['outbox.ts', 'outbox.view', 'outbox.taskId', 'tasks.person'])
    .select([
      sql<string | null>`tasks.decision->>'workflow'`.as('workflow'),
      sql<boolean>`coalesce(tasks.checkpoint->>'readOutside' = 'true', false)`.as('readOutside'),
      sql<boolean>`coalesce(tasks.checkpoint#>>'{route,card,kind}' = 'channel'
        and tasks.request#>>'{origin,direct}' = 'false', false)`.as('wasPublic'),
    ])
    .where('outbox.workspace', '=', workspace)
    .where('outbox.ts', 'is not', null)
    .where(sql<boolean>`not coalesce(${IS_RETRACTED}, false)`)
    .orderBy('outbox.seq', 'desc')
    .limit(limit);
}

/** Errand's messages in a thread, latest first, each with the owner of its task. */
export function answersIn(db: Db, workspace: string, thread: string, limit: number) {
  return answers(db, workspace, limit).where('outbox.thread', '=', thread).execute();
}

/** The same for the messages that these tasks have in one channel. */
export function answersOf(db: Db, workspace: string, channel: string, taskIds: string[], limit: number) {
  return answers(db, workspace, limit)
    .where(sql<boolean>`outbox.task_id = any(${taskIds}::uuid[])`)
    .where('outbox.channel', '=', channel)
    .execute();
}

/** The calls that these tasks made, in the order of the ids and the last step first, with the start of each result. */
export function resultsOf(db: Db, taskIds: string[], { limit, length }: { limit: number; length: number }) {
  const result = sql`concat(result->>'text', nullif(result->'output', 'null')::text)`;
  return db
    .selectFrom('toolCalls')
    .select(['taskId', 'tool', 'args', sql<string>`left(${result}, ${length}::int)`.as('start')])
    .where(sql<boolean>`task_id = any(${taskIds}::uuid[])`)
    .where('status', '=', 'done')
    .orderBy(sql`array_position(${taskIds}::uuid[], task_id)`)
    .orderBy('step', 'desc')
    .orderBy('id')
    .limit(limit)
    .execute();
}
