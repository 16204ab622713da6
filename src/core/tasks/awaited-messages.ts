/** The rows behind `task.delivered`. An id names a message, or a started task and so that task's first message. */

import { sql } from 'kysely';
import type { Db } from '../database/schema.ts';
import { FinalError } from '../errors.ts';
import { CALL_OFF, deliveryOf, FRESH_START, isPartOf, MAY_BE_OUT, placeOf, retractMessage } from '../outbox/store.ts';
import type { Queue } from '../queue/queue.ts';
import { CALLED_OFF, type Delivery, NOT_STARTED } from '../types/delivery.ts';
import { hasEnded, type TaskRecord } from '../types/task.ts';
import { lockTask, updateTask } from './store/changes.ts';
import { createTasks, newTasks } from './store/create-tasks.ts';
import { findTask } from './store/find.ts';
import { markCancelled } from './waits.ts';

type Waiter = Pick<TaskRecord, 'id' | 'workspace'>;

/** A started task's id here is the key of its request. */
const isStarted = (id: string): boolean => id.startsWith('task:');

/** The worst of them, and the id that it is of. */
export async function deliveryOfAll(db: Db, task: Waiter, ids: string[]): Promise<Delivery & { id: string }> {
  let worst: Delivery & { id: string } = { state: 'delivered', id: '' };
  for (const id of ids) {
    const delivery = isStarted(id) ? await deliveryOfStarted(db, task, id) : await deliveryOf(db, id);
    if (!delivery)
      throw new FinalError(`"${id}" is not what task.post, task.postTo, task.tell or task.start returned.`);
    if (delivery.state === 'undelivered') return { ...delivery, id };
    if (worst.state === 'delivered') worst = { ...delivery, id };
  }
  return worst;
}

async function deliveryOfStarted(db: Db, task: Waiter, key: string): Promise<Delivery | null> {
  const started = await startedTask(db, task, key);
  if (!started) return null;
  const { id, status } = started;
  if (status === 'declined' || status === 'failed') return { state: 'undelivered', error: NOT_STARTED };
  const delivery = await deliveryOf(db, id);
  if (delivery?.state === 'undelivered' && delivery.error === CALLED_OFF) return delivery;
  if ((await placeOf(db, id))?.ts) return { state: 'delivered' };
  const ended = { state: 'undelivered', error: status === 'cancelled' ? CALLED_OFF : NOT_STARTED } as const;
  return delivery ?? (hasEnded(status) ? ended : { state: 'pending', error: null });
}

function startedTask(db: Db, { workspace }: Waiter, requestKey: string): Promise<TaskRecord | undefined> {
  return findTask(db, { workspace, requestKey });
}

/** Whom a message is for, and its file's name if it is one. */
export async function recipientOf(
  db: Db,
  task: Waiter,
  id: string,
): Promise<{ person: string; fileName: string | null }> {
  if (isStarted(id)) return { person: (await startedTask(db, task, id))?.person ?? '', fileName: null };
  const fileName = sql<string | null>`file->>'name'`.as('fileName');
  return db.selectFrom('outbox').select(['person', fileName]).where('id', '=', id).executeTakeFirstOrThrow();
}

/** From this commit on, Slack's answer to any of them wakes the task. */
export async function markAwaited(trx: Db, task: Waiter, ids: string[]): Promise<void> {
  for (const id of ids) {
    const messageId = isStarted(id) ? (await startedTask(trx, task, id))?.id : id;
    if (messageId) await trx.updateTable('outbox').set({ awaitedBy: task.id }).where(isPartOf(messageId)).execute();
  }
}

const dueFor = (task: Waiter) => sql<boolean>`awaited_by = ${task.id} and due_at is not null and lane > ''
  and sent_version < version and (exact or sent_version = 0)`;

/** What a server has queued for the task. */
export async function queuedFor(db: Db, task: Waiter): Promise<string[]> {
  const id = sql<string>`coalesce(view->>'firstId', id)`.as('id');
  return (await db.selectFrom('outbox').select(id).distinct().where(dueFor(task)).execute()).map((row) => row.id);
}

/**
 * Stops whatever the task waits for that Slack has not taken, and takes back a post that may have arrived. Null if there
 * was nothing to stop.
 */
export async function callOff(trx: Db, task: Waiter, ids: string[], now: Date): Promise<{ mayBeOut: boolean } | null> {
  const rows = await trx
    .updateTable('outbox')
    .set(CALL_OFF)
    .where(dueFor(task))
    .returning(['id', MAY_BE_OUT.as('mayBeOut'), sql<boolean>`task_id is not null and file is null`.as('isPlain')])
    .execute();
  const stopped = await stopUnreached(trx, task, ids, now);
  // A publication's own server takes it back.
  for (const { id, mayBeOut, isPlain } of rows) if (mayBeOut && isPlain) await retractMessage(trx, id);
  return stopped || rows.length > 0 ? { mayBeOut: rows.some(({ mayBeOut }) => mayBeOut) } : null;
}

/** A started task whose person never saw it must not stay open. Tells whether there was any. */
export async function stopUnreached(trx: Db, task: Waiter, ids: string[], now: Date): Promise<boolean> {
  let stopped = false;
  for (const key of ids.filter(isStarted)) {
    const found = await startedTask(trx, task, key);
    const started = found && (await lockTask(trx, found.id));
    if (!started || hasEnded(started.status) || (await placeOf(trx, started.id))?.ts) continue;
    await markCancelled(trx, started, now);
    stopped = true;
  }
  return stopped;
}

/** Queues refused messages again. A started task that was stopped gives up its key to a new one. */
export async function sendAgain(trx: Db, queue: Queue, task: Waiter, ids: string[]): Promise<void> {
  for (const id of ids) {
    await sql`update outbox set ${FRESH_START} where ${isPartOf(id)} and undelivered_at is not null`.execute(trx);
    const started = isStarted(id) ? await startedTask(trx, task, id) : undefined;
    if (!started || !hasEnded(started.status)) continue;
    if ((await deliveryOfStarted(trx, task, id))?.state !== 'undelivered') continue;
    await updateTask(trx, started.id, { requestKey: `stopped:${started.id}` });
    await createTasks(trx, queue, newTasks([started.request]));
  }
}
