import { sql } from 'kysely';
import type { Db } from '../../database/schema.ts';
import type { Person } from '../../types/person.ts';
import type { CallRecord } from '../../types/tool.ts';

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
