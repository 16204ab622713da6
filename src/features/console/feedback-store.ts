import { sql } from 'kysely';
import type { Db, Schema } from '../../core/database/schema.ts';

/** A person's later verdict on a task replaces their earlier one. False if the workspace has no such task. */
export async function saveFeedback(db: Db, feedback: Schema['feedback']): Promise<boolean> {
  const { taskId, workspace, person, helpful, givenAt } = feedback;
  const { rows } = await sql`
    insert into feedback (task_id, workspace, person, helpful, given_at)
    select id, workspace, ${person}::text, ${helpful}::boolean, ${givenAt}::timestamptz
    from tasks where id = ${taskId} and workspace = ${workspace}
    on conflict (task_id, person) do update set helpful = excluded.helpful, given_at = excluded.given_at
    returning task_id`.execute(db);
  return rows.length > 0;
}
