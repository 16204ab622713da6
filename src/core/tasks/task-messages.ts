import { fingerprint } from '../../lib/ids.ts';
import { type PersonalKind, redact } from '../../lib/text/personal-data.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { type NewMessage, POINTER } from '../outbox/store.ts';
import { type Address, homeMessageId, type OutgoingMessage, type Urgency } from '../types/chat.ts';
import { wordsOf } from '../types/request.ts';
import type { Checkpoint, Ending, Result, TaskRecord } from '../types/task.ts';
import { type Part, textView, type View } from '../types/view.ts';
import { shorten } from '../wording/format.ts';
import { messages } from '../wording/index.ts';
import { isPublic, threadOf } from './route.ts';

const LONG_TASK_MS = 60_000;
const NOTICE_LENGTH = 200;

/** A task that has been given its checkpoint. */
export type StartedTask = TaskRecord & { checkpoint: Checkpoint };

export function messageFor(task: StartedTask, id: string, address: Address, view: View): OutgoingMessage {
  const urgency: Urgency = task.request.origin.timer?.bulk ? 'bulk' : 'reply';
  const { workspace, person } = task;
  return { id, workspace, person, taskId: task.id, lane: task.checkpoint.route.lane, address, urgency, view };
}

/** Hides secrets, and in a channel the personal data that the requester did not write there. */
export function redactFor({ request, checkpoint }: StartedTask, kinds: readonly PersonalKind[], text: string): string {
  return redact(text, isPublic(request, checkpoint.route) ? kinds : [], wordsOf(request));
}

export function cardMessage(task: StartedTask, view: View): NewMessage {
  const { request, checkpoint } = task;
  const holdsResult = !checkpoint.conversation || checkpoint.conversation.answerOnCard;
  const { screen, about, shared } = (holdsResult && checkpoint.result) || {};
  // A command leaves no message of its own, so in a channel the card says who asked for what.
  const asked: Part[] =
    request.body.kind === 'command' && isPublic(request, checkpoint.route)
      ? [
          {
            kind: 'note',
            text: `<@${task.person}>  /${request.body.command} ${hideSecrets(decodeSlackText(request.body.text))}`,
          },
        ]
      : [];
  const { waitingFor, route, language } = checkpoint;
  const asksElsewhere = waitingFor && 'askId' in waitingFor && !waitingFor.inline && isPublic(request, route);
  const where: Part[] = asksElsewhere ? [{ kind: 'note', text: messages(language).task.whereAsked }] : [];
  const card = messageFor(task, task.id, route.card, { ...view, parts: [...asked, ...view.parts, ...where] });
  return { ...card, screen, about, shared, awaitedBy: request.origin.awaitedBy };
}

/** The answer of a task that ended before it needed a card, where the request was made. */
export function quickMessage(task: StartedTask, address: Address, view: View): OutgoingMessage {
  const { screen, about } = task.checkpoint.result ?? {};
  const id = address.kind === 'home' ? homeMessageId(task.workspace, task.person) : `${task.id}.quick`;
  return { ...messageFor(task, id, address, view), lane: id, screen, about };
}

/** Tells the person where a private task's card went, once it is there. */
export function pointerMessages(task: StartedTask): OutgoingMessage[] {
  const { route, language } = task.checkpoint;
  if (route.quick?.kind !== 'ephemeral') return [];
  const id = task.id + POINTER;
  const view = textView(messages(language).task.seeDirect);
  return [messageFor(task, id, { ...route.quick, orDirect: false }, view)];
}

/** An edit notifies nobody, so an expiry and the end of a long task are told in a new message. */
export function endingNotices(
  task: StartedTask,
  status: Exclude<Ending, 'failed' | 'declined'>,
  now: Date,
): OutgoingMessage[] {
  const { title, language } = task.checkpoint;
  if (status !== 'expired' && !isLong(task, now)) return [];
  const t = messages(language).task;
  const wording = {
    done: t.finished,
    cancelled: t.cancelled,
    expired: t.expired,
  };
  // "Finished" alone would read as success, whatever the result says.
  const result = status === 'done' ? task.checkpoint.result?.view.summary : undefined;
  const lines = [!result?.startsWith(title) && wording[status](title), result && shorten(result, NOTICE_LENGTH)];
  const view = textView(lines.filter(Boolean).join('\n'));
  return [noticeOf(task, view)];
}

export function isLong({ checkpoint }: StartedTask, now: Date): boolean {
  return now.getTime() - Date.parse(checkpoint.engagedAt) >= LONG_TASK_MS;
}

/** A new message at the end of the task's thread. */
export function noticeOf(task: StartedTask, view: View): OutgoingMessage {
  return messageFor(task, `${task.id}.end.${task.attempt}`, threadOf(task.id, task.checkpoint.route), view);
}

/**
 * The message that was clicked, brought up to date. `screen` is that message drawn afresh; `answer` is what the click
 * led to, when no card says so.
 */
export function redrawnMessage(
  task: StartedTask,
  clicked: OutgoingMessage,
  screen: Result | null,
  answer: View | null,
): OutgoingMessage {
  const { responseUrl } = task.request.origin;
  const address: Address =
    clicked.address.kind === 'ephemeral'
      ? { ...clicked.address, responseUrl, orDirect: answer !== null }
      : clicked.address;
  const base: OutgoingMessage = { ...clicked, address, urgency: 'reply' };
  const { result, waitingFor, language } = task.checkpoint;
  // App Home cannot hold a question, so it says where that went.
  const asked = address.kind === 'home' && waitingFor && 'askId' in waitingFor;
  if (!answer && asked && !screen)
    return { ...base, view: withAnswer(clicked.view, textView(messages(language).task.askedDirect), 'above') };
  if (!answer) return { ...base, view: screen?.view ?? clicked.view };
  if (result && (result.screen || !screen)) {
    return { ...base, view: answer, screen: result.screen, about: result.about ?? clicked.about };
  }
  return {
    ...base,
    view: withAnswer(screen?.view ?? clicked.view, answer, address.kind === 'home' ? 'above' : 'below'),
  };
}

/** The same answer to a second click is not added again. */
function withAnswer(view: View, answer: View, place: 'above' | 'below'): View {
  const divider: Part = { kind: 'divider' };
  const added = place === 'above' ? [...answer.parts, divider] : [divider, ...answer.parts];
  const edge = place === 'above' ? view.parts.slice(0, added.length) : view.parts.slice(-added.length);
  if (fingerprint(edge) === fingerprint(added)) return view;
  return { summary: view.summary, parts: place === 'above' ? [...added, ...view.parts] : [...view.parts, ...added] };
}
