// Requests that are about another message: one that was forwarded with them, or the first of their thread.

import { languageFor, type Match, reply, runButton, type Utterance } from '../../../index.ts';
import { saysTime } from '../../../lib/time/reading.ts';
import { isOnlyLater, isOnlyThis, lacksObject, saysLater } from '../language/draft/pointing.ts';
import { readDraft } from '../language/index.ts';
import type { Reading, TodoDraft } from '../language/reading.ts';
import type { Sourced } from '../views/source.ts';
import { messages } from '../wording/index.ts';

/** A button has to hold the draft. */
const LONGEST_OFFERED = 200;

export function hasForward({ quoted }: Pick<Utterance, 'quoted'>): boolean {
  return quoted.some(({ kind }) => kind === 'message');
}

/** A forward always goes with the to-do. A thread does only if the words point at it, since nobody attached it. */
export function sourceFor(utterance: Utterance, drafts: Pick<TodoDraft, 'title'>[]): Sourced {
  const { thread, origin, taskId } = utterance;
  if (hasForward(utterance)) return { askedIn: taskId };
  // A thread of the DM begins with the person's own request, which "sign this" is not about.
  const points = ({ title }: Pick<TodoDraft, 'title'>): boolean =>
    title === '' || (!origin.direct && (isOnlyThis(title) || lacksObject(title)));
  return thread && drafts.length === 1 && drafts.every(points) ? { aboutThis: true, askedIn: taskId } : {};
}

/** Words that may want a to-do of that message, but do not ask for one or say when. Nothing is written until a click. */
export function offerOfSource({ meaning, language }: Reading, utterance: Utterance): Match | null {
  const { wireText, context, person } = utterance;
  const t = messages(languageFor(person, language));
  const [only, other] = meaning.intent === 'todo.add' && meaning.recipient.kind === 'self' ? meaning.drafts : [];
  const isUnknown = meaning.intent === 'unknown' && !meaning.smallTalk;
  const isSnooze = meaning.intent === 'todo.snooze' && meaning.selection.kind === 'context';
  if (!isUnknown && !isSnooze && !(only && !other && isOnlyLater(only.title))) return null;

  const read = only ?? readDraft(wireText, context);
  const isPutOff = !isUnknown || isOnlyLater(read.title);
  const draft = { ...read, title: isPutOff || isOnlyThis(read.title) ? '' : read.title, remindAtDue: isPutOff };
  const isTimed = saysTime(draft.timing);
  const isBlank = wireText.trim() === '';
  const saysWhen = isTimed || saysLater(draft.title);
  const isMeant =
    isPutOff || (isBlank ? hasForward(utterance) : saysWhen && (!draft.title || lacksObject(draft.title)));
  if (!isMeant || wireText.length > LONGEST_OFFERED) return null;

  const source = sourceFor(utterance, [draft]);
  if (!source.askedIn) return null;
  const button = (label: string, input: object) => runButton(label, 'todo.add', { ...input, ...source });
  const buttons = [
    button(t.button.addAsTodo, { drafts: [draft] }),
    // As words, so that they count from the click.
    ...(isTimed
      ? []
      : [button(t.button.inAnHour, { text: 'in 1 hour' }), button(t.button.tomorrow, { text: 'tomorrow' })]),
  ];
  const offer = reply({ kind: 'refused', why: t.reply.offerSource, parts: [{ kind: 'buttons', buttons }] });
  return { ...offer, intent: 'offer_todo', language, unsure: !isPutOff };
}
