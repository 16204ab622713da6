/** The messages of a task that converses: its status, its stream and its answer. */
import type { Db } from '../database/schema.ts';
import { findMessage, retracted } from '../outbox/store.ts';
import type { OutgoingMessage, Thread } from '../types/chat.ts';
import type { Checkpoint, Result } from '../types/task.ts';
import { type Part, textView, type View } from '../types/view.ts';
import { messages } from '../wording/index.ts';
import { threadOf } from './route.ts';
import { messageFor, type StartedTask } from './task-messages.ts';

/** Null where the card starts the thread, as after a command. */
export function askedIn({ route: { card } }: Checkpoint): Thread | null {
  return card.kind === 'channel' && card.threadTs ? { channel: card.channel, threadTs: card.threadTs } : null;
}

/** Whether the card has more to tell than that the task is working. */
export function hasWorkToShow({ steps, conversation }: Checkpoint): boolean {
  return Boolean(conversation?.planned) || steps.some((step) => step.calls?.length);
}

export function inThread(task: StartedTask, id: string, view: View): OutgoingMessage {
  return messageFor(task, id, threadOf(task.id, task.checkpoint.route), view);
}

/** Has the outbox bring the thread's status into line with its tasks. */
export function statusUpdates(task: StartedTask): OutgoingMessage[] {
  const thread = task.checkpoint.conversation?.hasStatus && askedIn(task.checkpoint);
  if (!thread) return [];
  const update = (id: string, inDoubt?: true): OutgoingMessage => ({
    ...messageFor(task, id, { kind: 'status', ...thread, inDoubt }, textView(task.checkpoint.title)),
    lane: id,
  });
  const doubts = task.checkpoint.conversation?.openStatusCalls ? [update(`${task.id}.status.doubt`, true)] : [];
  return [update(`${task.id}.status`), ...doubts];
}

/** Takes the open stream out of the checkpoint, and gives the id of its message. */
export function takeStream({ conversation }: Checkpoint): string | undefined {
  const id = conversation?.stream?.id;
  if (conversation) conversation.stream = undefined;
  return id;
}

export function removeStream(task: StartedTask): OutgoingMessage[] {
  const id = takeStream(task.checkpoint);
  return id ? [removal(task, id)] : [];
}

export function removal(task: StartedTask, id: string): OutgoingMessage {
  return retracted(inThread(task, id, { summary: '', parts: [] }));
}

/** Ends the open stream with the text that it has. */
export async function cutStreamShort(db: Db, task: StartedTask): Promise<OutgoingMessage[]> {
  const id = takeStream(task.checkpoint);
  const message = id && (await findMessage(db, task.workspace, id));
  if (!message) return [];
  task.checkpoint.conversation = { ...task.checkpoint.conversation, cutShort: id };
  const { summary, parts } = message.view;
  const note: Part = { kind: 'note', text: messages(task.checkpoint.language).task.cutShort };
  return [{ ...message, urgency: 'reply', view: { summary, parts: [...parts, note] } }];
}

/** A step that runs again writes its text anew. */
export function removeCutStream(task: StartedTask): OutgoingMessage[] {
  const { conversation } = task.checkpoint;
  const id = conversation?.cutShort;
  if (conversation) conversation.cutShort = undefined;
  return id ? [removal(task, id)] : [];
}

/** The result with the hooks' notes, which go above its feedback buttons. */
export function answerView({ view }: Result, notes: string[]): View {
  const { feedback = [], body = [] } = Object.groupBy(view.parts, (part) =>
    part.kind === 'buttons' && part.feedback ? 'feedback' : 'body',
  );
  return { ...view, parts: [...body, ...notes.map((text): Part => ({ kind: 'note', text })), ...feedback] };
}
