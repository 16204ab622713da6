import { isChannel } from '../config/access.ts';
import type { Ask } from '../types/ask.ts';
import type { Address, OutgoingMessage } from '../types/chat.ts';
import { type Part, textView, type View } from '../types/view.ts';
import { messages } from '../wording/index.ts';
import { drawAsk } from './card.ts';
import { isPublic, threadOf } from './route.ts';
import { messageFor, type StartedTask } from './task-messages.ts';

const MOST_NAMED = 12;

export function otherDeciders(task: StartedTask, ask: Ask): string[] {
  return ask.deciders.filter((person) => person !== task.person);
}

/** The ask in the task's thread, and in the DM of each other person to whom it was sent. `current` may decide it now. */
export function askMessages(task: StartedTask, ask: Ask, current = ask.deciders): OutgoingMessage[] {
  const { route, language, title } = task.checkpoint;
  const t = messages(language);
  const pending = ask.status === 'pending';
  const standing: Part[] = pending ? standingOf(task, ask, current) : [];
  const view = drawAsk(ask, t, task.person);
  const sent = otherDeciders(task, ask).map((person): OutgoingMessage => {
    const heading = t.ask.forApprover(`<@${task.person}>`, title);
    const isSeveral = (ask.question.deciders?.count ?? 1) > 1;
    const copy: View = {
      summary: heading,
      parts: [{ kind: 'text', text: heading }, ...view.parts, ...(isSeveral ? standing : [])],
    };
    const id = `ask.${ask.id}.${person}`;
    return { ...messageFor(task, id, { kind: 'direct' }, copy), person, lane: id };
  });

  const mayDecide = ask.deciders.includes(task.person);
  const inChannel = isPublic(task.request, route);
  const inThread = !(inChannel && ask.question.private);
  // In a channel, the approvers may be reading the thread.
  const hasButtons = mayDecide || !pending || (inChannel && inThread);
  const parts: Part[] = [...(hasButtons ? view : ask.question.view).parts, ...standing];
  if (inChannel && inThread && mayDecide) parts.unshift({ kind: 'text', text: '', notify: [`<@${task.person}>`] });
  const address = inThread ? threadOf(task.id, route) : ({ kind: 'direct' } as const);
  return [{ ...messageFor(task, `ask.${ask.id}`, address, { ...view, parts }), shared: ask.question.shared }, ...sent];
}

/** Who has approved, and who still can. */
function standingOf(task: StartedTask, { question, approvedBy = [], deciders }: Ask, current: string[]): Part[] {
  const t = messages(task.checkpoint.language).ask;
  const { count = 1, by = [] } = question.deciders ?? {};
  if (deciders.join() === task.person) return [];
  const mention = (id: string): string => `<@${id}>`;
  const others = current.filter((id) => !approvedBy.includes(id) && (count > 1 || id !== task.person));
  const left = [
    ...others.slice(0, MOST_NAMED).map(mention),
    ...(others.length > MOST_NAMED ? [t.more(others.length - MOST_NAMED)] : []),
    ...(by.some(isChannel) ? [t.anyoneHere] : []),
  ];
  const waiting = count > 1 ? t.stillNeeds(count - approvedBy.length, left) : t.sentTo(left);
  const lines = [
    approvedBy.length > 0 && t.approvedSoFar(approvedBy.map(mention), count),
    left.length > 0 ? waiting : t.nobodyLeft,
  ];
  return [{ kind: 'note', text: lines.filter(Boolean).join(' ') }];
}

/** The requester would not notice an edit of the card. */
export function rejectionNotice(task: StartedTask, ask: Ask, said: string): OutgoingMessage {
  const { route, title } = task.checkpoint;
  const notify = isPublic(task.request, route) ? [`<@${task.person}>`] : [];
  const text = `${title}: ${said}`;
  const address: Address = ask.question.private ? { kind: 'direct' } : threadOf(task.id, route);
  return messageFor(task, `ask.${ask.id}.rejected`, address, {
    summary: text,
    parts: [{ kind: 'text', text, notify }],
  });
}

export function nudgeMessages(task: StartedTask, ask: Ask): OutgoingMessage[] {
  const { language, title } = task.checkpoint;
  const view = textView(messages(language).ask.nudge(`<@${task.person}>`, title));
  return otherDeciders(task, ask)
    .filter((person) => !ask.approvedBy?.includes(person))
    .map((person) => {
      const parentId = `ask.${ask.id}.${person}`;
      return { ...messageFor(task, `${parentId}.nudge`, { kind: 'reply', parentId }, view), person, lane: parentId };
    });
}
