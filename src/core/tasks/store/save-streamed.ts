import { sql } from 'kysely';
import { json } from '../../database/json.ts';
import type { Db } from '../../database/schema.ts';
import type { UnfinishedView } from '../../outbox/store.ts';
import type { TaskRecord } from '../../types/task.ts';

/**
 * Saves more of a streamed text without the checkpoint, which can be large, and only while the worker holds the task.
 * Where the text shows by edits it counts as progress, and so gives way to answers. A wait that Slack asked for is kept.
 */
export async function saveStreamed(db: Db, task: TaskRecord, id: string, view: UnfinishedView): Promise<void> {
  await sql`
    update outbox set view = ${json(view)}, version = version + 1,
      urgency = case when streamed is not null or sent_version = 0 then 'reply' else 'progress' end,
      due_at = case when sent_version < version then due_at else now() end
    where id = ${id} and exists (
      select from tasks where id = ${task.id} and attempt = ${task.attempt} and status = 'running' for share)
  `.execute(db);
}
