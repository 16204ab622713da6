import { newId } from '../../lib/ids.ts';
import { recordAudit } from '../access/audit-store.ts';
import type { AsksTable, Db } from '../database/schema.ts';
import { transact } from '../database/transaction.ts';
import { changeTimers } from '../timers/store.ts';
import { saveTraces, traceRow } from '../traces/trace.ts';
import { type Answer, REJECT } from '../types/ask.ts';
import type { Identity } from '../types/request.ts';
import { hasEnded } from '../types/task.ts';
import type { Form } from '../types/view.ts';
import { messages } from '../wording/index.ts';
import { callOff, deliveryOfAll } from './awaited-messages.ts';
import { closeFailureNotice, lockStarted, redrawCard } from './locked-task.ts';
import { findAsk } from './store/asks.ts';
import { requeueTask, updateTask } from './store/changes.ts';
import type { TaskStorage } from './store/storage.ts';
import type { StartedTask } from './task-messages.ts';
import { markCancelled, settleAsk, wakeKey } from './waits.ts';

export type ActionOutcome = 'ok' | 'gone' | 'not_yours' | 'not_approver' | 'already' | 'expired';

/** Someone who presses a task's button. */
export interface Actor extends Identity {
  /** They may cancel and retry anyone's task. */
  isAdmin?: boolean;
  /** The approval was sent to them, but is no longer theirs to decide. */
  hasLostRight?: boolean;
}

/** Records the decision and queues the task, in one transaction. */
export async function answerAsk(
  storage: TaskStorage,
  who: Actor,
  askId: string,
  given: Omit<Answer, 'by'>,
): Promise<ActionOutcome> {
  const found = await storage.db.selectFrom('asks').select('taskId').where('id', '=', askId).executeTakeFirst();
  if (!found) return 'gone';
  return act(storage, who, found.taskId, `answer:${given.choice}`, async (trx, task) => {
    const ask = await trx.selectFrom('asks').selectAll().where('id', '=', askId).executeTakeFirstOrThrow();
    const now = storage.clock.now();
    const obstacle = obstacleTo(ask, task.person, who, now);
    if (obstacle) return obstacle;
    if (who.hasLostRight) return 'not_approver';
    const choice = ask.question.choices.find(({ value }) => value === given.choice);
    if (given.text === null && (!choice || (choice.form && !given.values))) return 'gone';
    await settleAsk(trx, task, { ...ask, status: 'answered', answer: { ...given, by: who.person } }, now);
    if (ask.kind === 'live') return 'ok';
    if (who.person === task.person) task.checkpoint.engagedAt = now.toISOString();
    // The person has just said to go on, so however long the task lay, it is not stale.
    if (given.choice !== REJECT) task.checkpoint.stale = false;
    task.checkpoint.waitingFor = null;
    await requeueTask(trx, storage.queue, task, now);
    return 'ok';
  });
}

/** The form behind a choice, if this person may still make it. */
export async function formOfChoice(
  { db, clock }: TaskStorage,
  who: Identity,
  askId: string,
  value: string,
): Promise<Form | ActionOutcome> {
  const ask = await findAsk(db, who.workspace, askId);
  if (!ask) return 'gone';
  return (
    obstacleTo(ask, ask.requester, who, clock.now()) ??
    ask.question.choices.find((choice) => choice.value === value)?.form ??
    'gone'
  );
}

function obstacleTo(ask: AsksTable, requester: string, who: Identity, now: Date): ActionOutcome | null {
  if (!ask.deciders.includes(who.person)) return ask.deciders.join() === requester ? 'not_yours' : 'not_approver';
  if (ask.status === 'expired' || (ask.status === 'pending' && ask.expiresAt <= now)) return 'expired';
  if (ask.status === 'void') return 'gone';
  return ask.status === 'pending' ? null : 'already';
}

export function cancelTask(storage: TaskStorage, who: Actor, taskId: string): Promise<ActionOutcome> {
  return act(storage, who, taskId, 'cancel', async (trx, task) => {
    if (task.person !== who.person && !who.isAdmin) return 'not_yours';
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

/** Goes on from the step that failed. */
export function retryTask(storage: TaskStorage, who: Actor, taskId: string): Promise<ActionOutcome> {
  return act(storage, who, taskId, 'retry', async (trx, task) => {
    if (task.person !== who.person && !who.isAdmin) return 'not_yours';
    if (task.status !== 'failed') return 'already';
    const now = storage.clock.now();
    if (task.person !== who.person) await recordIntervention(trx, task, who, 'retry', now);
    await closeFailureNotice(trx, task);
    const step = task.checkpoint.steps.at(-1);
    if (step) step.status = 'running';
    task.checkpoint.retries = (task.checkpoint.retries ?? 0) + 1;
    Object.assign(task.checkpoint, { tries: 0, cause: null, stale: false, engagedAt: now.toISOString() });
    Object.assign(task, { status: 'queued', recoveries: 0 });
    await requeueTask(trx, storage.queue, task, now);
    await redrawCard(trx, storage, task);
    return 'ok';
  });
}

async function act(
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
    if (outcome === 'not_yours' || outcome === 'not_approver') await recordRefusedAction(trx, task, who, name, now);
    return outcome;
  });
  storage.queue.wake('interactive');
  storage.wakeOutbox();
  return outcome;
}

/** An admin's hand in another person's task goes into the audit log, and onto the card. */
async function recordIntervention(
  trx: Db,
  task: StartedTask,
  { workspace, person }: Identity,
  subject: 'cancel' | 'retry',
  at: Date,
): Promise<void> {
  const { language, notes } = task.checkpoint;
  const t = messages(language).access;
  const note = (subject === 'cancel' ? t.cancelledBy : t.retriedBy)(`<@${person}>`);
  if (!notes.includes(note)) notes.push(note);
  const detail = { requester: task.person };
  await recordAudit(trx, { id: newId(), workspace, person, at, action: 'admin', subject, taskId: task.id, detail });
}

/** `name` is `cancel`, `retry` or `answer:CHOICE`. A choice may be a person's own words, so it is left out. */
async function recordRefusedAction(
  trx: Db,
  task: StartedTask,
  { workspace, person }: Identity,
  name: string,
  at: Date,
): Promise<void> {
  const [subject = name] = name.split(':', 1);
  const detail = { by: 'role', requester: task.person };
  await recordAudit(trx, { id: newId(), workspace, person, at, action: 'refused', subject, taskId: task.id, detail });
}
