import { json } from '../database/json.ts';
import { transact } from '../database/transaction.ts';
import { hasEnded } from '../types/task.ts';
import type { Effect } from '../types/tool.ts';
import { lockStarted, redrawCard } from './locked-task.ts';
import type { TaskStorage } from './store/storage.ts';

/** A worker that has lost its task may still know how a write ended. That is recorded, and a final card corrected. */
export async function recordLateEffects(storage: TaskStorage, taskId: string, effects: Effect[]): Promise<void> {
  const known = effects.filter((effect) => effect.status === 'done' || effect.status === 'failed');
  if (known.length === 0) return;
  await transact(storage.db, async (trx) => {
    const task = await lockStarted(trx, taskId);
    let changed = false;
    for (const { id, status, result, calls } of known) {
      const update = await trx
        .updateTable('effects')
        .set({ status, result: json(result) })
        .where((where) => where.and({ id, calls, status: 'started' }))
        .executeTakeFirst();
      changed ||= update.numUpdatedRows > 0n;
    }
    if (changed && task?.checkpoint.shown && hasEnded(task.status)) await redrawCard(trx, storage, task);
  });
  storage.wakeOutbox();
}
