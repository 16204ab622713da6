import { sql, type UpdateObject } from 'kysely';
import { newId } from '../../../lib/ids.ts';
import { json } from '../../database/json.ts';
import type { Db, Schema } from '../../database/schema.ts';
import { isLiveJob } from '../../queue/job-table.ts';
import type { Job } from '../../queue/jobs.ts';
import type { Queue } from '../../queue/queue.ts';
import type { Request } from '../../types/request.ts';
import type { TaskRecord } from '../../types/task.ts';
import type { Effect } from '../../types/tool.ts';

export function newJob(taskId: string, request: Request): Job {
  const { timer, via, channel } = request.origin;
  const background = via === 'timer' || via === 'task' || via === 'webhook';
  const lane = background ? taskId : `${request.workspace}:${request.person}:${channel ?? 'home'}`;
  return {
    id: newId(),
    taskId,
    lane,
    queue: timer || via === 'webhook' ? 'scheduled' : 'interactive',
    bulk: timer?.bulk,
  };
}

export function lockTask(trx: Db, taskId: string): Promise<TaskRecord | undefined> {
  return trx.selectFrom('tasks').selectAll().where('id', '=', taskId).forNoKeyUpdate().executeTakeFirst();
}

/** Hands a locked task to a new job. */
export async function requeueTask(trx: Db, queue: Queue, task: TaskRecord, touchedAt: Date): Promise<void> {
  const job = newJob(task.id, task.request);
  await trx
    .updateTable('tasks')
    .set({ status: 'queued', jobId: job.id, recoveries: task.recoveries, checkpoint: json(task.checkpoint), touchedAt })
    .where('id', '=', task.id)
    .execute();
  await queue.add(trx, [job]);
}

/** Changes a locked task. Raising its `attempt` fences out a worker that is still running it. */
export async function updateTask(trx: Db, id: string, change: UpdateObject<Schema, 'tasks'>): Promise<void> {
  await trx.updateTable('tasks').set(change).where('id', '=', id).execute();
}

export function effectsOf(db: Db, taskId: string): Promise<Effect[]> {
  return db
    .selectFrom('effects')
    .select(['id', 'key', 'step', 'tool', 'args', 'label', 'status', 'calls', 'result'])
    .where('taskId', '=', taskId)
    .orderBy('id')
    .execute();
}

/** Gives a job to each unfinished task that has none, and returns how many there were. */
export async function rebuildJobs(trx: Db, queue: Queue): Promise<number> {
  const { rows } = await sql<Pick<TaskRecord, 'id' | 'request'>>`
    select id, request from tasks t
    where status in ('queued', 'running') and lane > '' and not ${isLiveJob(sql`t.job_id`)}
    order by seq for no key update skip locked`.execute(trx);
  if (rows.length === 0) return 0;
  const jobs = rows.map((task) => newJob(task.id, task.request));
  await sql`
    update tasks set job_id = j.id from jsonb_to_recordset(${json(jobs)}) as j(id uuid, "taskId" uuid)
    where tasks.id = j."taskId"`.execute(trx);
  await queue.add(trx, jobs);
  return jobs.length;
}

/** Gives a locked task to another person, with its questions, its locks and its messages in the channel. */
export async function handOver<Task extends TaskRecord>(trx: Db, task: Task, person: string): Promise<Task> {
  const origin = { ...task.request.origin, takenFrom: [...(task.request.origin.takenFrom ?? []), task.person] };
  const owned = { ...task, person, request: { ...task.request, person, origin, seemsOutside: undefined } };
  const { id: taskId } = task;
  await updateTask(trx, taskId, { person, request: json(owned.request), checkpoint: json(task.checkpoint) });
  await trx
    .updateTable('asks')
    .set({ deciders: [person] })
    .where((where) => where.and({ taskId, status: 'pending' }))
    .where(sql<boolean>`deciders = array[${task.person}::text] and question->'deciders' is null`)
    .execute();
  // Its new owner is no second person any more.
  await sql`
    update asks set approved_by = array_remove(approved_by, ${person}::text), deciders = array_remove(deciders, ${person}::text),
      question = jsonb_set(question, '{deciders,except}', question#>'{deciders,except}' || to_jsonb(${person}::text))
    where task_id = ${taskId} and status = 'pending' and question#>'{deciders,except}' is not null`.execute(trx);
  await trx.updateTable('heldLocks').set({ person }).where('taskId', '=', taskId).execute();
  await trx
    .updateTable('outbox')
    .set({ person })
    .where((where) => where.and({ taskId, person: task.person }))
    .where(sql<boolean>`address->>'kind' in ('channel', 'reply')`)
    .execute();
  return owned;
}
