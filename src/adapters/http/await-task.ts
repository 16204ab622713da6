import { setTimeout as sleep } from 'node:timers/promises';
import type { Db } from '../../core/database/schema.ts';
import { findTask } from '../../core/tasks/store/find.ts';
import type { Identity } from '../../core/types/request.ts';
import { hasEnded, type TaskRecord } from '../../core/types/task.ts';

const FIRST_POLL_MS = 10;
const SLOWEST_POLL_MS = 250;

export type TaskState = Pick<TaskRecord, 'id' | 'status' | 'checkpoint'>;

/** Most tasks end at once, so their rows are read often at first, and then less. */
export function pollPause(reads: number): number {
  return Math.min(FIRST_POLL_MS * 1.3 ** reads, SLOWEST_POLL_MS);
}

/** The task once it has ended, or as it stands when `signal` is aborted. Any replica may run it, so its row is read. */
export async function awaitTask(db: Db, who: Identity, requestKey: string, signal: AbortSignal): Promise<TaskState> {
  for (let reads = 0; ; reads++) {
    await sleep(pollPause(reads), null, { signal }).catch(() => {});
    const task = await findTask(db, { workspace: who.workspace, person: who.person, requestKey });
    if (!task) throw new Error('The request was not saved.');
    if (hasEnded(task.status) || signal.aborted) return task;
  }
}
