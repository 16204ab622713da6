import { setTimeout as sleep } from 'node:timers/promises';
import { findTaskWithAsk, type StoredTask } from '../../../core/tasks/store/find.ts';
import { hasEnded } from '../../../core/types/task.ts';
import { pollPause } from '../await-task.ts';
import { notFound } from './errors.ts';
import type { Call } from './operation.ts';

export type TaskRow = StoredTask & {
  /** What it waits on. A server's question leaves the task running. */
  askId: string | null;
};

export async function ownTask({ db, who }: Pick<Call, 'db' | 'who'>, id: string): Promise<TaskRow> {
  const task = await findTaskWithAsk(db, { ...who, id });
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
