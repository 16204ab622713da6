import { sql } from 'kysely';
import { aloneInLane } from '../../../lib/async/batch.ts';
import { newId } from '../../../lib/ids.ts';
import type { Clock } from '../../clock.ts';
import { json } from '../../database/json.ts';
import type { Db } from '../../database/schema.ts';
import { threadKey } from '../../outbox/store.ts';
import type { Job } from '../../queue/jobs.ts';
import type { Queue } from '../../queue/queue.ts';
import type { EventName, Identity, Origin, Request } from '../../types/request.ts';
import type { TaskRecord } from '../../types/task.ts';
import { newJob } from './changes.ts';
import { CLAIMED, SLOW_TASK_MS } from './claim.ts';

export interface NewTask {
  request: Request;
  job: Job;
}

export interface Created {
  job: Job;
  /** Missing if the request had been saved before. Its job then finds no task. */
  task?: TaskRecord;
}

/** Up to `keep` of the jobs are to stay with this process. */
export function newTasks(requests: Request[], keep = 0): NewTask[] {
  const drafts = requests.map((request) => ({ request, job: newJob(newId(), request) }));
  const keepable = aloneInLane(drafts.map(({ job }) => job)).filter(({ queue }) => queue === 'interactive');
  for (const job of keepable.slice(0, keep)) job.kept = true;
  return drafts;
}

/**
 * Saves tasks, each with its job in the same statement. That of a kept job comes back claimed, as `running`, unless an
 * earlier request goes first.
 */
export async function createTasks(db: Db, queue: Queue, drafts: NewTask[]): Promise<Created[]> {
  const tasks = new Map<string, TaskRecord>();
  for (const [name, group] of Map.groupBy(drafts, ({ job }) => job.queue)) {
    // Each lane is locked until the commit, so every replica must take them in one order. A background task is alone in
    // a lane named after it, and needs no lock.
    const rows = group
      .toSorted((a, b) => Number(a.job.lane > b.job.lane) - Number(a.job.lane < b.job.lane))
      .map(({ request, job }) => {
        const { channel, ts, threadTs = ts, via } = request.origin;
        const thread = via === 'message' && channel && threadTs ? threadKey(channel, threadTs) : null;
        return { id: job.taskId, job: job.id, lane: job.lane, thread, request, kept: job.kept ?? false };
      });
    const insert = sql<TaskRecord>`
      insert into tasks (
        id, job_id, lane, thread, request, workspace, person, request_key, created_at, touched_at,
        status, attempt, claimed_at)
      select id, job, lane, thread, request, request->>'workspace', request->>'person', request->>'key',
        (request->>'receivedAt')::timestamptz, (request->>'receivedAt')::timestamptz,
        case when begins then 'running' else 'queued' end, begins::int, case when begins then now() end
      from jsonb_to_recordset(${json(rows)}) as t(id uuid, job uuid, lane text, thread text, request jsonb, kept boolean),
        lateral (select case when lane = id::text then true else enter_lane(lane, ${sql.lit(SLOW_TASK_MS)}) end as free offset 0) f,
        lateral (select kept and free as begins) b
      on conflict (workspace, request_key) do nothing
      returning ${CLAIMED}`;
    const jobs = group.map(({ job }) => job);
    for (const task of await queue.addWith(db, insert, name, jobs)) tasks.set(task.id, task);
  }
  return drafts.map(({ job }) => ({ job, task: tasks.get(job.taskId) }));
}

/** Starts the workflow of an event as a task of the person whom it befell. */
export async function announce(
  { db, queue, clock }: { db: Db; queue: Queue; clock: Clock },
  { workspace, person }: Identity,
  event: EventName,
): Promise<void> {
  const origin: Origin = { via: 'task', channel: null, direct: true };
  const receivedAt = clock.now().toISOString();
  await createTasks(
    db,
    queue,
    newTasks([{ key: `${event}:${newId()}`, workspace, person, receivedAt, origin, body: { kind: 'event', event } }]),
  );
  queue.wake('interactive');
}
