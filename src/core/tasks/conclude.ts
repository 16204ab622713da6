import { messageOf } from '../../lib/errors.ts';
import { inZone, toDue } from '../../lib/time/due.ts';
import type { Db } from '../database/schema.ts';
import { findMessage } from '../outbox/store.ts';
import { changeTimers } from '../timers/store.ts';
import type { CallScope } from '../tools/scope.ts';
import type { Ask } from '../types/ask.ts';
import type { OutgoingMessage } from '../types/chat.ts';
import type { Awaiting } from '../types/delivery.ts';
import type { Person } from '../types/person.ts';
import type { Ending, Result } from '../types/task.ts';
import type { NewTimer, TimerAction } from '../types/timer.ts';
import type { Part } from '../types/view.ts';
import { formatDue } from '../wording/format.ts';
import { messages } from '../wording/index.ts';
import { askMessages, otherDeciders } from './ask-messages.ts';
import { drawCard } from './card.ts';
import { cutStreamShort, removeStream } from './conversation.ts';
import { endConversation } from './converse.ts';
import { isPublic } from './route.ts';
import type { Runtime } from './runtime.ts';
import { readingScope } from './step-scope.ts';
import { saveAsk } from './store/asks.ts';
import { requeueTask } from './store/changes.ts';
import { endingNotices, isLong, noticeOf, quickMessage, redrawnMessage } from './task-messages.ts';
import type { TaskRun } from './task-run.ts';
import { waitForDelivery } from './wait-for-delivery.ts';
import { expiryKey, nudgeKey, wakeKey } from './waits.ts';

const LONGEST_POSTPONEMENT_MS = 15_000;
const NUDGE_AFTER_MS = 4 * 3600_000;

/** Why a worker lets go of a task. */
export type Conclusion =
  | { kind: 'end'; status: Ending; cause?: string }
  | { kind: 'ask'; ask: Ask; expiryMs: number | undefined }
  /** With `attempts`, it is the pause before a failed step's next try. */
  | { kind: 'sleep'; until: Date; attempts?: number }
  | { kind: 'postponed'; label: string }
  | { kind: 'delivery'; awaiting: Awaiting }
  | { kind: 'hand_over' };

/** Makes the worker's last commit. A waiting task then holds no job and no memory. */
export async function conclude(runtime: Runtime, run: TaskRun, person: Person | null, how: Conclusion): Promise<void> {
  run.concluding = true;
  // A stream dies after five minutes, and a step that has waited runs again from its top.
  if (how.kind !== 'end' && how.kind !== 'hand_over') run.send(...removeStream(run.task));
  switch (how.kind) {
    case 'end':
      return end(runtime, run, person, how);
    case 'ask':
      return waitForAnswer(runtime, run, how.ask, Math.min(how.expiryMs ?? Infinity, runtime.askExpiryMs));
    case 'sleep':
      return waitForTime(runtime, run, how, person?.zone ?? 'UTC');
    case 'postponed':
      return tryAgainSoon(runtime, run, how.label);
    case 'delivery':
      return waitForDelivery(runtime, run, how.awaiting);
    case 'hand_over':
      return run.commit({
        status: 'queued',
        also: (trx) => requeueTask(trx, runtime.queue, run.task, runtime.clock.now()),
      });
  }
}

function timer({ task }: TaskRun, key: string, dueAt: Date, action: TimerAction): NewTimer {
  return { key, workspace: task.workspace, person: task.person, dueAt: dueAt.toISOString(), action, repeat: null };
}

async function waitForAnswer(runtime: Runtime, run: TaskRun, ask: Ask, expiryMs: number): Promise<void> {
  const { task } = run;
  const { checkpoint } = task;
  // A card not yet posted is itself a new message, so it can carry the question.
  const forOthers = otherDeciders(task, ask).length > 0;
  const needsSeveral = (ask.question.deciders?.count ?? 1) > 1;
  const inline =
    !checkpoint.shown &&
    // A conversation keeps what was approved, which the card would replace.
    !(checkpoint.conversation && ask.kind === 'approval') &&
    !forOthers &&
    !needsSeveral &&
    !(ask.question.private && isPublic(task.request, checkpoint.route));
  checkpoint.waitingFor = { askId: ask.id, inline, onOthers: !ask.deciders.includes(task.person) };
  if (run.step) run.step.status = 'waiting';
  run.showCard('waiting', inline ? ask : undefined);
  if (!inline) run.send(...askMessages(task, ask));
  // A new version gives the clicked message new block ids, so the same button can be pressed again.
  const clicked = await clickedMessage(runtime, run);
  if (clicked) run.send(redrawnMessage(task, clicked, null, null));
  run.trace({ kind: 'ask', name: ask.kind, outcome: 'pending', detail: { ask: ask.id } });

  const createdAt = runtime.clock.now();
  const also = async (trx: Db): Promise<void> => {
    const expiresAt = await saveAsk(trx, ask, createdAt, expiryMs);
    const set = [timer(run, expiryKey(ask.id), expiresAt, { kind: 'expire', askId: ask.id })];
    const nudgeAt = new Date(createdAt.getTime() + Math.min(expiryMs / 2, NUDGE_AFTER_MS));
    if (forOthers) set.push(timer(run, nudgeKey(ask.id), nudgeAt, { kind: 'nudge', askId: ask.id }));
    await changeTimers(trx, { set });
  };
  await run.commit({ status: 'waiting', also });
}

async function waitForTime(
  runtime: Runtime,
  run: TaskRun,
  { until, attempts }: Conclusion & { kind: 'sleep' },
  zone: string,
): Promise<void> {
  const { id, checkpoint, request } = run.task;
  const { language } = checkpoint;
  const when = formatDue(toDue(inZone(until.toISOString(), zone)), { zone, language, now: runtime.clock.now() });
  const t = messages(language).task;
  // A time that is shown to the minute says nothing of a pause of seconds.
  const isSoon = until.getTime() - runtime.clock.now().getTime() < 60_000;
  const label = attempts ? t.triesAgain(checkpoint.tries, attempts, isSoon ? null : when) : t.waitingUntil(when);
  checkpoint.waitingFor = { until: until.toISOString(), label };
  if (run.step) run.step.status = 'waiting';
  if (checkpoint.shown || (checkpoint.state !== null && !request.origin.timer)) run.showCard('waiting');
  const wake = timer(run, wakeKey(id), until, { kind: 'wake', taskId: id });
  await run.commit({ status: 'waiting', also: (trx) => changeTimers(trx, { set: [wake] }) });
}

/** The longer that it has waited, the less often it looks. The card is drawn only when the cause changes. */
async function tryAgainSoon({ clock }: Runtime, run: TaskRun, label: string): Promise<void> {
  const { id, checkpoint } = run.task;
  const now = clock.now().getTime();
  const { since = now, label: shown } = checkpoint.postponed ?? {};
  const until = new Date(now + Math.min(Math.max((now - since) / 10, 500), LONGEST_POSTPONEMENT_MS));
  checkpoint.postponed = { since, label };
  checkpoint.waitingFor = { until: until.toISOString(), label };
  if (run.step) run.step.status = 'waiting';
  if (label !== shown) run.showCard('waiting');
  const wake = timer(run, wakeKey(id), until, { kind: 'wake', taskId: id });
  await run.commit({ status: 'waiting', also: (trx) => changeTimers(trx, { set: [wake] }) });
}

async function end(
  runtime: Runtime,
  run: TaskRun,
  person: Person | null,
  { status, cause }: { status: Ending; cause?: string },
): Promise<void> {
  const { task } = run;
  const { checkpoint } = task;
  const workflow = task.decision?.workflow ?? null;
  checkpoint.cause = cause === undefined ? null : run.redacted(cause);
  checkpoint.postponed = undefined;
  if (run.step && status !== 'done' && !checkpoint.result) run.step.status = status === 'failed' ? 'failed' : 'stopped';
  const scope = person && readingScope(runtime, run, person, runtime.clock.now());
  if (scope && workflow) {
    // The work is done and cannot be refused any more, so an objection becomes a note.
    await runtime.hooks
      .run('afterTask', { workflow, status, value: undefined }, scope)
      .catch((error: unknown) => scope.note(messageOf(error)));
  }

  // What is declined may be the very text that was streaming.
  if (status === 'declined') run.send(...removeStream(task));
  else if (status !== 'done' && !checkpoint.result) run.send(...(await cutStreamShort(runtime.db, task)));

  const clicked = await clickedMessage(runtime, run);
  const redraws = scope && clicked && !checkpoint.result?.screen;
  const screen = redraws ? await drawAgain(runtime, run, scope, clicked).catch(() => null) : null;
  sendAnswer(run, status, { clicked, screen }, runtime.clock.now());

  run.trace({ kind: 'task', name: workflow ?? 'ignored', outcome: status, detail: cause && { cause } });
  const timerId = status === 'done' && !checkpoint.result ? task.request.origin.timer?.id : undefined;
  const markSkipped = async (trx: Db): Promise<void> => {
    if (timerId) await trx.updateTable('timers').set({ state: 'skipped' }).where('id', '=', timerId).execute();
  };
  await run.commit({ status, also: timerId ? markSkipped : undefined });
  run.log.info({ workflow, status }, 'task ended');
}

/** The clicked message from current rows. It passes the hooks as it did the first time, or a secret would show now. */
async function drawAgain(
  { screens, hooks }: Runtime,
  { task }: TaskRun,
  scope: CallScope,
  { screen, address }: OutgoingMessage,
): Promise<Result | null> {
  const drawn = screen && (await screens[screen.name]?.(scope.hookContext, screen.params));
  if (!drawn) return null;
  const inChannel = address.kind !== 'ephemeral' && !task.request.origin.direct;
  const event = { workflow: screen.name, inChannel, readOutside: false, said: '', value: drawn.view };
  return { ...drawn, view: await hooks.run('beforeOutput', event, scope) };
}

function sendAnswer(
  run: TaskRun,
  status: Ending,
  { clicked, screen }: { clicked: OutgoingMessage | null; screen: Result | null },
  now: Date,
): void {
  const { task, effects } = run;
  const { checkpoint } = task;
  const { shown, route, result } = checkpoint;
  if (checkpoint.conversation && (status === 'done' || result)) {
    endConversation(run, status);
    if (clicked) run.send(redrawnMessage(task, clicked, screen, null));
    return;
  }
  if (!shown && (task.request.origin.via === 'api' || (status === 'done' && !result))) return;
  if (!shown && status !== 'failed' && (clicked || route.quick)) {
    // Where the person is looking at the thing itself, its steps would be noise.
    const steps = clicked ? [] : checkpoint.steps;
    const view = drawCard({ taskId: task.id, status, effects, checkpoint: { ...checkpoint, steps } });
    if (clicked) run.send(redrawnMessage(task, clicked, screen, view));
    else if (route.quick) run.send(quickMessage(task, route.quick, view));
    return;
  }
  const hasFailed = status === 'failed' || status === 'declined';
  const notice = shown && hasFailed ? failureNotice(run, status, now) : null;
  if (notice) checkpoint.failureNotice = notice.id;
  run.showCard(status);
  if (notice) run.send(notice);
  // Whoever let a question lapse that they never asked for is not waiting for its outcome.
  const isUnwanted = task.request.origin.via === 'task' && status === 'done' && run.asks.at(-1)?.status === 'expired';
  if (shown && !hasFailed && !isUnwanted) run.send(...endingNotices(task, status, now));
  if (clicked) run.send(redrawnMessage(task, clicked, screen, null));
}

/** Whoever has pressed Approve or Retry takes the work as under way, and would not see an edit of the card. Nor would whoever reads on below it. */
function failureNotice(run: TaskRun, status: 'failed' | 'declined', now: Date): OutgoingMessage | null {
  const { task, effects, asks } = run;
  const { checkpoint } = task;
  if (asks.length === 0 && !checkpoint.retries && !checkpoint.conversation?.hasReplies && !isLong(task, now))
    return null;
  const hide = (text: string): string => run.redacted(text);
  const card = drawCard({ taskId: task.id, status, effects, hide, checkpoint: { ...checkpoint, steps: [] } });
  const headline = messages(checkpoint.language).task.failed(checkpoint.title);
  const lead: Part[] = status === 'declined' ? [{ kind: 'text', text: headline, strong: true }] : [];
  // In a channel, a reply reaches only those who follow the thread.
  if (isPublic(task.request, checkpoint.route)) lead.unshift({ kind: 'text', text: '', notify: [`<@${task.person}>`] });
  return noticeOf(task, { ...card, parts: [...lead, ...card.parts] });
}

/** The message whose button began this task, if the person may change it. */
async function clickedMessage(runtime: Runtime, { task }: TaskRun): Promise<OutgoingMessage | null> {
  const { messageId } = task.request.origin;
  const message = messageId ? await findMessage(runtime.db, task.workspace, messageId) : null;
  return message && (message.shared || message.person === task.person) ? message : null;
}
