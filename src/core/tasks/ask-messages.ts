import type { Ask } from '../types/ask.ts';
import type { OutgoingMessage } from '../types/chat.ts';
import { type Part, textView, type View } from '../types/view.ts';
import { messages } from '../wording/index.ts';
import { drawAsk } from './card.ts';
import { isPublic, threadOf } from './route.ts';
import { messageFor, type StartedTask } from './task-messages.ts';

export function otherDeciders(task: StartedTask, ask: Ask): string[] {
  return ask.deciders.filter((person) => person !== task.person);
}

/** The ask in the task's thread, and in the DM of each other person who may decide it. */
export function askMessages(task: StartedTask, ask: Ask): OutgoingMessage[] {
  const { route, language, title } = task.checkpoint;
  const t = messages(language);
  const view = drawAsk(ask, t, task.person);
  const others = otherDeciders(task, ask);
  const sent = others.map((person): OutgoingMessage => {
    const heading = t.ask.forApprover(`<@${task.person}>`, title);
    const copy: View = { summary: heading, parts: [{ kind: 'text', text: heading }, ...view.parts] };
    const id = `ask.${ask.id}.${person}`;
    return { ...messageFor(task, id, { kind: 'direct' }, copy), person, lane: id };
  });

  const pending = ask.status === 'pending';
  const mayDecide = ask.deciders.includes(task.person);
  const inChannel = isPublic(task.request, route);
  const inThread = !(inChannel && ask.question.private);
  const parts: Part[] = [...(mayDecide || !pending ? view : ask.question.view).parts];
  if (inChannel && inThread && mayDecide) parts.unshift({ kind: 'text', text: '', notify: [`<@${task.person}>`] });
  if (pending && others.length > 0) parts.push({ kind: 'note', text: t.ask.sentTo(others.map((id) => `<@${id}>`)) });
  const address = inThread ? threadOf(task.id, route) : ({ kind: 'direct' } as const);
  return [{ ...messageFor(task, `ask.${ask.id}`, address, { ...view, parts }), shared: ask.question.shared }, ...sent];
}

export function nudgeMessages(task: StartedTask, ask: Ask): OutgoingMessage[] {
  const { language, title } = task.checkpoint;
  const view = textView(messages(language).ask.nudge(`<@${task.person}>`, title));
  return otherDeciders(task, ask).map((person) => {
    const parentId = `ask.${ask.id}.${person}`;
    return { ...messageFor(task, `${parentId}.nudge`, { kind: 'reply', parentId }, view), person, lane: parentId };
  });
}
