import { newId } from '../../lib/ids.ts';
import { recordAudit } from '../access/audit-store.ts';
import type { Db } from '../database/schema.ts';
import { transact } from '../database/transaction.ts';
import { saveMessages } from '../outbox/store.ts';
import { changeTimers } from '../timers/store.ts';
import { saveTraces, traceRow } from '../traces/trace.ts';
import type { Identity } from '../types/request.ts';
import { hasEnded, type TaskRecord } from '../types/task.ts';
import type { TASK_ACTIONS } from '../types/view.ts';
import { messages } from '../wording/index.ts';
import { askMessages } from './ask-messages.ts';
import { callOff, deliveryOfAll } from './awaited-messages.ts';
import { removeCutStream } from './conversation.ts';
import { closeFailureNotice, lockStarted, redrawCard } from './locked-task.ts';
import { asksOf } from './store/asks.ts';
import { handOver, requeueTask, updateTask } from './store/changes.ts';
import type { TaskStorage } from './store/storage.ts';
import type { StartedTask } from './task-messages.ts';
import { markCancelled, wakeKey } from './waits.ts';

export type ActionOutcome =
  'ok' | 'gone' | 'not_yours' | 'not_approver' | 'already' | 'approved' | 'too_late' | 'running' | 'expired';

/** Someone who presses a task's button. */
export interface Actor extends Identity {
  /** They may cancel and retry anyone's task. */
  isAdmin?: boolean;
  /** The task is in a channel of theirs, and their role allows all that it does. */
  isColleague?: boolean;
}

export function cancelTask(storage: TaskStorage, who: Actor, taskId: string): Promise<ActionOutcome> {
  return changeTask(storage, who, taskId, 'cancel', async (trx, task) => {
    if (!mayStepIn(who, task)) return 'not_yours';
    if (hasEnded(task.status)) return 'already';
    const now = storage.clock.now();
    if (task.person !== who.person) await recordIntervention(trx, task, who, 'cancel', now);
    const awaited = task.checkpoint.steps.at(-1)?.deliveries?.awaiting?.ids;
    const calledOff = await callOff(trx, task, awaited ?? [], now);
    // Slack has just answered, and the step is about to say how.
    if (awaited && !calledOff && (await deliveryOfAll(trx, task, awaited)).state !== 'pending') return 'already';
    task.checkpoint.mayBeOut = calledOff?.mayBeOut;
    // A step that waits for Slack runs once more, to take back what got out, and then ends as cancelled.
    if (awaited && calledOff) {
      await changeTimers(trx, { cancel: [wakeKey(taskId)] });
      task.checkpoint.waitingFor = null;
      // A run that is just looking at the wait would commit over this.
      await updateTask(trx, taskId, { attempt: task.attempt + 1 });
      await requeueTask(trx, storage.queue, task, now);
      return 'ok';
    }
    await markCancelled(trx, task, now);
    await redrawCard(trx, storage, task);
    return 'ok';
  });
}

/** Goes on from the step that failed, or with `fall_back` by the other way that its state offers. */
export function resumeTask(
  storage: TaskStorage,
  who: Actor,
  taskId: string,
  how: 'retry' | 'fall_back',
): Promise<ActionOutcome> {
  return changeTask(storage, who, taskId, how, async (trx, task) => {
    const { checkpoint } = task;
    if (!mayStepIn(who, task)) return 'not_yours';
    if (how === 'retry' ? task.status !== 'failed' : !checkpoint.fallback || !hasEnded(task.status)) return 'already';
    const now = storage.clock.now();
    if (task.person !== who.person) await recordIntervention(trx, task, who, how, now);
    await closeFailureNotice(trx, task);
    if (how === 'retry') await saveMessages(trx, removeCutStream(task));
    const step = checkpoint.steps.at(-1);
    if (how === 'fall_back') Object.assign(checkpoint, { fallsBack: true, ahead: undefined, unmade: undefined });
    else if (step) step.status = 'running';
    checkpoint.retries = (checkpoint.retries ?? 0) + 1;
    Object.assign(checkpoint, { tries: 0, cause: null, stale: false, engagedAt: now.toISOString() });
    Object.assign(task, { status: 'queued', recoveries: 0 });
    await requeueTask(trx, storage.queue, task, now);
    await redrawCard(trx, storage, task);
    return 'ok';
  });
}

/** Makes a task that waits or has failed the colleague's own: its questions go to them, and its steps run with their rights. */
export function takeOverTask(storage: TaskStorage, who: Actor, taskId: string): Promise<ActionOutcome> {
  return changeTask(storage, who, taskId, 'take_over', async (trx, task) => {
    if (task.person === who.person) return 'already';
    if (!mayStepIn(who, task) || !task.checkpoint.transferable) return 'not_yours';
    if (task.status !== 'waiting' && task.status !== 'failed') return hasEnded(task.status) ? 'already' : 'running';
    await recordIntervention(trx, task, who, 'take_over', storage.clock.now());
    const owned = await handOver(trx, task, who.person);
    const { waitingFor } = task.checkpoint;
    const ask = (await asksOf(trx, taskId)).find(({ status }) => status === 'pending');
    const isInline = waitingFor && 'inline' in waitingFor && waitingFor.inline;
    await redrawCard(trx, storage, owned, isInline ? ask : undefined);
    if (ask && !isInline) await saveMessages(trx, askMessages(owned, ask));
    return 'ok';
  });
}

function mayStepIn(who: Actor, task: TaskRecord): boolean {
  return task.person === who.person || Boolean(who.isAdmin || who.isColleague);
}

export async function changeTask(
  storage: TaskStorage,
  who: Identity,
  taskId: string,
  name: string,
  change: (trx: Db, task: StartedTask) => Promise<ActionOutcome>,
): Promise<ActionOutcome> {
  const outcome = await transact(storage.db, async (trx) => {
    const task = await lockStarted(trx, taskId);
    if (task?.workspace !== who.workspace) return 'gone';
    const outcome = await change(trx, task);
    const now = storage.clock.now();
    await saveTraces(trx, [traceRow(who, taskId, now, { kind: 'request', name, outcome })]);
    if (outcome === 'not_yours' || outcome === 'not_approver')
      await recordRefusedAction(trx, task, who, name, outcome, now);
    return outcome;
  });
  storage.queue.wake('interactive');
  storage.wakeOutbox();
  return outcome;
}

/** A hand in another person's task goes into the audit log, and onto the card. */
async function recordIntervention(
  trx: Db,
  task: StartedTask,
  { workspace, person, isAdmin }: Actor,
  subject: (typeof TASK_ACTIONS)[number],
  at: Date,
): Promise<void> {
  const { language, notes, fallback, title, titled } = task.checkpoint;
  const t = messages(language).access;
  const name = `<@${person}>`;
  const note = {
    cancel: t.cancelledBy(name, Boolean(isAdmin)),
    retry: t.retriedBy(name, Boolean(isAdmin)),
    fall_back: t.pressedBy(fallback?.label ?? '', name),
    take_over: t.takenOverBy(name, `<@${task.person}>`),
  }[subject];
  if (!notes.includes(note)) notes.push(note);
  const detail = { requester: task.person, title: titled ? title : undefined, button: buttonOf(task, subject) };
  await recordAudit(trx, {
    id: newId(),
    workspace,
    person,
    at,
    action: isAdmin ? 'admin' : 'stepped_in',
    subject,
    taskId: task.id,
    detail,
  });
}

/** Each workflow has its own name for falling back, such as Roll back. */
function buttonOf(task: StartedTask, action: string): string | undefined {
  return action === 'fall_back' ? task.checkpoint.fallback?.label : undefined;
}

/** `name` is `cancel`, `retry` or `answer:CHOICE`. A choice may be a person's own words, so it is left out. */
async function recordRefusedAction(
  trx: Db,
  task: StartedTask,
  { workspace, person }: Identity,
  name: string,
  outcome: 'not_yours' | 'not_approver',
  at: Date,
): Promise<void> {
  const [subject = name] = name.split(':', 1);
  const by = outcome === 'not_yours' ? 'owner' : person === task.person ? 'secondPerson' : 'approvers';
  const detail = { by, requester: task.person, button: buttonOf(task, subject) };
  await recordAudit(trx, { id: newId(), workspace, person, at, action: 'refused', subject, taskId: task.id, detail });
}
