import { sql } from 'kysely';
import { newId } from '../../lib/ids.ts';
import { json } from '../database/json.ts';
import type { Db } from '../database/schema.ts';
import { isLiveJob } from '../queue/job-table.ts';
import type { Job } from '../queue/jobs.ts';
import type { Queue } from '../queue/queue.ts';
import type { Ask } from '../types/ask.ts';
import type { Request } from '../types/request.ts';
import type { Task } from '../types/task.ts';
import type { Effect } from '../types/tool.ts';

export function newJob(taskId: string, request: Request): Job {
  const { timer, via, channel } = request.origin;
  const background = via === 'timer' || via === 'task';
  const lane = background ? taskId : `${request.workspace}:${request.person}:${channel ?? 'home'}`;
  return { id: newId(), taskId, lane, queue: timer ? 'scheduled' : 'interactive', bulk: timer?.bulk };
}

export function lockTask(trx: Db, taskId: string): Promise<Task | undefined> {
  return trx.selectFrom('tasks').selectAll().where('id', '=', taskId).forNoKeyUpdate().executeTakeFirst();
}

/** Hands a locked task to a new job. */
export async function requeueTask(trx: Db, queue: Queue, task: Task, touchedAt: Date): Promise<void> {
  const job = newJob(task.id, task.request);
  await trx
    .updateTable('tasks')
    .set({ status: 'queued', jobId: job.id, recoveries: task.recoveries, checkpoint: json(task.checkpoint), touchedAt })
    .where('id', '=', task.id)
    .execute();
  await queue.add(trx, [job]);
}

export function effectsOf(db: Db, taskId: string): Promise<Effect[]> {
  return db
    .selectFrom('effects')
    .select(['id', 'key', 'step', 'tool', 'args', 'label', 'status', 'calls', 'result'])
    .where('taskId', '=', taskId)
    .orderBy('id')
    .execute();
}

/** Returns when it expires. */
export async function saveAsk(trx: Db, ask: Ask, createdAt: Date, expiryMs: number): Promise<Date> {
  const expiresAt = new Date(createdAt.getTime() + expiryMs);
  const values = { ...ask, call: json(ask.call), question: json(ask.question), createdAt, expiresAt };
  await trx.insertInto('asks').values(values).execute();
  return expiresAt;
}

export function asksOf(db: Db, taskId: string): Promise<Ask[]> {
  return db.selectFrom('asks').selectAll().where('taskId', '=', taskId).execute();
}

/** Gives a job to each unfinished task that has none, and returns how many there were. */
export async function rebuildJobs(trx: Db, queue: Queue): Promise<number> {
  const { rows } = await sql<Pick<Task, 'id' | 'request'>>`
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
