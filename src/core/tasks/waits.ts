import { json } from '../database/json.ts';
import type { Db } from '../database/schema.ts';
import { transact } from '../database/transaction.ts';
import { dropUnsent, saveMessages } from '../outbox/store.ts';
import { changeTimers } from '../timers/store.ts';
import type { Ask } from '../types/ask.ts';
import type { TaskRecord } from '../types/task.ts';
import { askMessages, nudgeMessages, otherDeciders } from './ask-messages.ts';
import { cutStreamShort, statusUpdates } from './conversation.ts';
import { lockStarted } from './locked-task.ts';
import { asksOf } from './store/asks.ts';
import { requeueTask, updateTask } from './store/changes.ts';
import type { TaskStorage } from './store/storage.ts';
import type { StartedTask } from './task-messages.ts';

export const wakeKey = (taskId: string): string => `wake:${taskId}`;
export const expiryKey = (askId: string): string => `expire:${askId}`;
export const nudgeKey = (askId: string): string => `nudge:${askId}`;

/** `dueAt` counts as the task's last activity, so a wake that comes hours late is an interruption. */
export async function wakeTask(trx: Db, storage: TaskStorage, taskId: string, dueAt: Date): Promise<void> {
  const task = await lockStarted(trx, taskId);
  if (task?.status !== 'waiting') return;
  task.checkpoint.waitingFor = null;
  await requeueTask(trx, storage.queue, task, dueAt);
}

export async function expireAsk(trx: Db, storage: TaskStorage, askId: string): Promise<void> {
  const pending = await lockPending(trx, askId);
  if (pending) await endWait(trx, storage, pending.task, { ...pending.ask, status: 'expired' });
}

export async function nudgeAsk(trx: Db, askId: string): Promise<void> {
  const pending = await lockPending(trx, askId);
  if (pending) await saveMessages(trx, nudgeMessages(pending.task, pending.ask));
}

/** Takes back what a task waits on, and lets it go on. */
export async function withdrawAsk(trx: Db, storage: TaskStorage, workspace: string, taskId: string): Promise<void> {
  const task = await lockStarted(trx, taskId);
  if (task?.workspace !== workspace || task.status !== 'waiting') return;
  const ask = (await asksOf(trx, taskId)).find(({ status, kind }) => status === 'pending' && kind !== 'live');
  if (ask) await endWait(trx, storage, task, { ...ask, status: 'void' });
}

/** For questions of a call that has ended, so that their buttons do not seem to work. */
export async function voidLiveAsks(storage: TaskStorage, taskId: string, askIds: string[]): Promise<void> {
  await transact(storage.db, async (trx) => {
    const task = await lockStarted(trx, taskId);
    const open = (await asksOf(trx, taskId)).filter(({ id, status }) => status === 'pending' && askIds.includes(id));
    for (const ask of open) if (task) await settleAsk(trx, task, { ...ask, status: 'void' }, storage.clock.now());
  });
  storage.wakeOutbox();
}

/** Ends a locked task as cancelled, with all that it waits on. Its card is left as it is. */
export async function markCancelled(trx: Db, task: TaskRecord, now: Date): Promise<void> {
  const { id, checkpoint } = task;
  if (checkpoint) {
    for (const ask of await asksOf(trx, id)) {
      if (ask.status === 'pending') await settleAsk(trx, { ...task, checkpoint }, { ...ask, status: 'void' }, now);
    }
    const started = { ...task, checkpoint };
    await saveMessages(trx, [...(await cutStreamShort(trx, started)), ...statusUpdates(started)]);
    const step = checkpoint.steps.at(-1);
    if (step) step.status = 'stopped';
    checkpoint.waitingFor = null;
  }
  await changeTimers(trx, { cancel: [wakeKey(id)] });
  task.status = 'cancelled';
  await updateTask(trx, id, {
    status: task.status,
    attempt: task.attempt + 1,
    checkpoint: checkpoint && json(checkpoint),
    touchedAt: now,
  });
}

/** Saves how the ask ended, and brings its timers and messages into line. */
export async function settleAsk(trx: Db, task: StartedTask, ask: Ask, now: Date): Promise<void> {
  await trx
    .updateTable('asks')
    .set({ status: ask.status, answer: json(ask.answer), settledAt: now })
    .where('id', '=', ask.id)
    .execute();
  const nudge = otherDeciders(task, ask).length > 0 ? [nudgeKey(ask.id)] : [];
  if (ask.status !== 'expired') await changeTimers(trx, { cancel: [expiryKey(ask.id), ...nudge] });
  await dropUnsent(trx, nudgeMessages(task, ask));
  const { waitingFor } = task.checkpoint;
  // An ask on the card goes when the card is next drawn.
  const inline = waitingFor && 'askId' in waitingFor && waitingFor.askId === ask.id && waitingFor.inline;
  if (!inline) await saveMessages(trx, askMessages(task, ask));
}

async function lockPending(trx: Db, askId: string): Promise<{ task: StartedTask; ask: Ask } | null> {
  const find = trx.selectFrom('asks').selectAll().where('id', '=', askId);
  const found = await find.executeTakeFirst();
  const task = found && (await lockStarted(trx, found.taskId));
  const ask = task && (await find.executeTakeFirst());
  return task && ask?.status === 'pending' ? { task, ask } : null;
}

async function endWait(trx: Db, storage: TaskStorage, task: StartedTask, ask: Ask): Promise<void> {
  const now = storage.clock.now();
  await settleAsk(trx, task, ask, now);
  task.checkpoint.waitingFor = null;
  await requeueTask(trx, storage.queue, task, now);
}
