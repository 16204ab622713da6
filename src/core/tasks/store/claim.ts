import { type RawBuilder, sql } from 'kysely';
import type { Db } from '../../database/schema.ts';
import type { Job } from '../../queue/jobs.ts';
import type { TaskRecord } from '../../types/task.ts';

/** How long a running task keeps the person's next request waiting. */
export const SLOW_TASK_MS = 2000;

/** From so many interruptions of a step on, tasks take turns. One that waits for its turn is not counted again. */
const TAKE_TURNS_FROM = 3;

/** `blocked` means that the person's earlier request goes first; null, that the job is obsolete. */
export type Claim = TaskRecord | 'blocked' | null;

/** What a claim returns of a task. */
export const CLAIMED = sql`
  id, job_id, workspace, person, request, decision, workflow_version, status, attempt, recoveries, checkpoint, touched_at`;

/** Holds for a task, called `earlier`, that keeps the next in the lane waiting. `enter_lane` tests the same. */
function keepsWaiting(lane: RawBuilder<unknown>): RawBuilder<unknown> {
  return sql`earlier.lane = ${lane} and earlier.status in ('queued', 'running')
    and (earlier.status = 'queued' or earlier.claimed_at > now() - ${SLOW_TASK_MS} * interval '1 ms')`;
}

/**
 * Takes each job's task, and fences out whoever had it. One that has to take turns comes back `queued`, to be claimed
 * again when it `hasTurn`.
 */
export async function claimTasks(db: Db, jobs: Job[], hasTurn = false): Promise<Claim[]> {
  const taskIds = jobs.map((job) => job.taskId);
  const jobIds = jobs.map((job) => job.id);
  const named = sql`id = any(${taskIds}::uuid[]) and job_id = any(${jobIds}::uuid[])`;
  const recoveries = sql`recoveries + (status = 'running')::int`;
  const { rows } = await sql<TaskRecord & { jobId: string }>`
    update tasks t set
      attempt = attempt + 1, claimed_at = now(), recoveries = ${recoveries},
      status = case when ${hasTurn}::boolean or ${recoveries} < ${TAKE_TURNS_FROM} then 'running' else 'queued' end
    where ${named} and status in ('queued', 'running')
      and (claimed_at is not null or not exists (
        select from tasks earlier where ${keepsWaiting(sql`t.lane`)} and earlier.seq < t.seq))
    returning ${CLAIMED}`.execute(db);
  const claims = new Map<string, Claim>(rows.map((task) => [task.jobId, task]));
  if (rows.length < jobs.length) {
    const left = await sql<{ jobId: string }>`select job_id from tasks where ${named} and status = 'queued'`.execute(
      db,
    );
    for (const { jobId } of left.rows) claims.set(jobId, 'blocked');
  }
  return jobs.map((job) => claims.get(job.id) ?? null);
}

/** By task, the attempt that holds it now. */
export async function attemptsOf(db: Db, ids: string[]): Promise<Map<string, number>> {
  const rows = await db.selectFrom('tasks').select(['id', 'attempt']).where('id', 'in', ids).execute();
  return new Map(rows.map(({ id, attempt }) => [id, attempt]));
}
