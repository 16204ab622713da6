import type { Db } from '../database/schema.ts';
import { findMessage, saveMessages } from '../outbox/store.ts';
import type { Ask } from '../types/ask.ts';
import type { TaskRecord } from '../types/task.ts';
import { drawCard } from './card.ts';
import { effectsOf, lockTask } from './store/changes.ts';
import type { TaskStorage } from './store/storage.ts';
import { cardMessage, redactFor, type StartedTask } from './task-messages.ts';

/** For a change from outside the worker that runs the task: a click, a timer, another task. */
export async function lockStarted(trx: Db, taskId: string): Promise<StartedTask | undefined> {
  const task: TaskRecord | undefined = await lockTask(trx, taskId);
  return task?.checkpoint ? { ...task, checkpoint: task.checkpoint } : undefined;
}

/** Takes the Retry button off the message that told of a failure. */
export async function closeFailureNotice(trx: Db, { workspace, checkpoint }: StartedTask): Promise<void> {
  const notice = checkpoint.failureNotice && (await findMessage(trx, workspace, checkpoint.failureNotice));
  checkpoint.failureNotice = undefined;
  if (!notice) return;
  const parts = notice.view.parts.filter(({ kind }) => kind !== 'buttons');
  await saveMessages(trx, [{ ...notice, view: { ...notice.view, parts } }]);
}

export async function redrawCard(trx: Db, storage: TaskStorage, task: StartedTask, inlineAsk?: Ask): Promise<void> {
  const { id, status, checkpoint } = task;
  const hide = (text: string): string => redactFor(task, storage.personalData(), text);
  const view = drawCard({ taskId: id, status, checkpoint, effects: await effectsOf(trx, id), inlineAsk, hide });
  await saveMessages(trx, [cardMessage(task, view)]);
}
