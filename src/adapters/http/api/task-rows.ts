import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { hasEnded, type Task } from '../../../core/types/task.ts';
import { pollPause } from '../await-task.ts';
import { notFound } from './errors.ts';
import type { Call } from './operation.ts';

export type TaskRow = Pick<Task, 'id' | 'status' | 'request' | 'decision' | 'checkpoint' | 'touchedAt'> & {
  createdAt: Date;
  /** What it waits on. A server's question leaves the task running. */
  askId: string | null;
};

export function ownTasks({ db, who: { workspace, person } }: Pick<Call, 'db' | 'who'>) {
  return db.selectFrom('tasks').where((where) => where.and({ workspace, person }));
}

export async function ownTask(call: Call, id: string): Promise<TaskRow> {
  const pending = sql<string | null>`(select id from asks where task_id = tasks.id and status = 'pending' limit 1)`;
  const task = await ownTasks(call)
    .select(['id', 'status', 'request', 'decision', 'checkpoint', 'createdAt', 'touchedAt', pending.as('askId')])
    .where('id', '=', id)
    .executeTakeFirst();
  if (!task) throw notFound();
  return task;
}

/** The task once it passes `test`, or as it stands after `seconds`. Any replica may run it, so its row is read. */
export async function watchTask(
  call: Call,
  id: string,
  seconds: number,
  test: (task: TaskRow) => boolean = isAtRest,
): Promise<TaskRow> {
  const deadline = Date.now() + seconds * 1000;
  for (let reads = 0; ; reads++) {
    const task = await ownTask(call, id);
    if (test(task) || Date.now() >= deadline || call.signal.aborted) return task;
    await sleep(pollPause(reads));
  }
}

function isAtRest({ status, askId }: TaskRow): boolean {
  return hasEnded(status) || askId !== null;
}
