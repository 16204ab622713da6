import type { Db } from '../database/schema.ts';
import { changeTimers } from '../timers/store.ts';
import type { Awaiting } from '../types/delivery.ts';
import type { Step } from '../types/task.ts';
import { messages } from '../wording/index.ts';
import { deliveryOfAll, markAwaited, sendAgain } from './awaited-messages.ts';
import type { Runtime } from './runtime.ts';
import { requeueTask } from './store/changes.ts';
import type { TaskRun } from './task-run.ts';
import { wakeKey } from './waits.ts';

/** A wait shorter than this is not worth a word. */
const PATIENCE_MS = 2000;
const LONGEST_SLEEP_MS = 600_000;

/** What a step must wait for before it is run again, if anything. */
export async function stillAwaited(
  { db, clock }: Runtime,
  run: TaskRun,
  { deliveries }: Step,
): Promise<Awaiting | null> {
  if (deliveries?.refused) {
    deliveries.awaiting = { ids: deliveries.refused, since: clock.now().toISOString() };
    return deliveries.awaiting;
  }
  if (!deliveries?.awaiting) return null;
  if ((await deliveryOfAll(db, run.task, deliveries.awaiting.ids)).state === 'pending') return deliveries.awaiting;
  deliveries.awaiting = undefined;
  return null;
}

/**
 * Lets go of the task until Slack answers, which a trigger on the outbox turns into a wake. The timer set here is for
 * telling the person of a delay, and for a started task that ends without a message.
 */
export async function waitForDelivery(runtime: Runtime, run: TaskRun, awaiting: Awaiting): Promise<void> {
  const { task, step } = run;
  const { id, workspace, person, checkpoint, request } = task;
  const now = runtime.clock.now();
  const waitedMs = now.getTime() - Date.parse(awaiting.since);
  const waitingFor = {
    until: now.toISOString(),
    messages: awaiting.ids,
    label: messages(checkpoint.language).operations.delivery.notYet,
  };
  checkpoint.waitingFor = waitingFor;
  if (step) step.status = 'waiting';
  const isWatched = checkpoint.shown || ['message', 'command', 'click'].includes(request.origin.via);
  if (waitedMs >= PATIENCE_MS && isWatched && !awaiting.told) {
    awaiting.told = true;
    run.showCard('waiting');
  }
  const refused = step?.deliveries?.refused ?? [];
  if (step?.deliveries) step.deliveries.refused = undefined;

  const also = async (trx: Db): Promise<void> => {
    await sendAgain(trx, runtime.queue, task, refused);
    await markAwaited(trx, task, awaiting.ids);
    // An answer that came before the mark woke nobody.
    if ((await deliveryOfAll(trx, task, awaiting.ids)).state !== 'pending') {
      checkpoint.waitingFor = null;
      return requeueTask(trx, runtime.queue, task, now);
    }
    const dueAt = new Date(now.getTime() + Math.min(Math.max(waitedMs, PATIENCE_MS), LONGEST_SLEEP_MS)).toISOString();
    const action = { kind: 'wake', taskId: id } as const;
    await changeTimers(trx, { set: [{ key: wakeKey(id), workspace, person, dueAt, action, repeat: null }] });
  };
  await run.commit({ status: 'waiting', also });
  runtime.queue.wake('interactive');
  runtime.wakeOutbox();
}
