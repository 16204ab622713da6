import {
  type Answer,
  type Ask,
  type Choice,
  type Db,
  isApproval,
  lacksScope,
  type Messages,
  messages,
  REJECT,
  Refusal,
  type Rule,
  reply,
} from '../../index.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { dayOf, hasTime, inZone, toDue, wallClock } from '../../lib/time/due.ts';
import type { ReadingContext } from '../../lib/time/reading.ts';
import { readTiming } from '../../lib/time/time-alone.ts';
import { readDraft, skimMessage } from '../todos/language/index.ts';
import { conversationOf } from '../todos/routing/rule.ts';

/** A longer reply says more than a time, and is not worth three readings to find that out. */
const LONGEST_TIME = 500;

/** While a question waits for the person, what they type in its thread may be the answer. */
export function typedAnswerRule(db: Db): Rule {
  return async (utterance) => {
    const { wireText: text, addressed, origin, person, context } = utterance;
    const { ask } = (await conversationOf(db, utterance)).topic;
    if (!ask) return null;
    const answer = readAnswer(ask, { text, addressed }, context);
    const decides = answer ? answer.choice !== REJECT : isYesOrNo(text);
    if (decides && isApproval(ask) && lacksScope(origin.scopes, 'approve')) {
      throw new Refusal(messages(person.language).access.lacksScope('approve'));
    }
    if (answer) return utterance.answer(ask.id, answer);
    // A "no" at an approval is left to the task's own rule, or to "cancel".
    if (ask.kind === 'approval' && !isYes(text) && utterance.thread) return null;
    return addressed && isYesOrNo(text) ? reply({ kind: 'still_waiting' }) : null;
  };
}

/** Only its buttons decide an approval. */
export function readAnswer(
  { kind, question }: Ask,
  { text, addressed }: { text: string; addressed: boolean },
  context: ReadingContext,
): Omit<Answer, 'by'> | null {
  if (kind !== 'question') return null;
  const choices = question.choices.filter(({ form }) => !form);
  // Where any words are an answer, a bare "no" is one too, and does not call the task off.
  const choice = choiceNamed(choices, bare(text), addressed && !question.acceptsText);
  if (choice) return { choice: choice.value, text: null };
  if (question.acceptsText && text.trim()) return { choice: 'text', text: decodeSlackText(text).trim() };
  const due = question.acceptsTime && text.length <= LONGEST_TIME ? timeNamed(question.choices, text, context) : null;
  return due ? { choice: due, text: decodeSlackText(text) } : null;
}

export function isYes(text: string): boolean {
  return means(bare(text), 'yes');
}

export function isYesOrNo(text: string): boolean {
  return means(bare(text), 'yes') || means(bare(text), 'no');
}

function bare(text: string): string {
  return decodeSlackText(text)
    .trim()
    .replace(/[.!。！]$/, '')
    .toLowerCase();
}

function means(said: string, word: keyof Messages['typed']): boolean {
  return messages('en').typed[word].includes(said) || messages('zh').typed[word].includes(said);
}

function choiceNamed(choices: Choice[], said: string, addressed: boolean): Choice | undefined {
  const only = (fitting: Choice[]): Choice | undefined => (fitting.length === 1 ? fitting[0] : undefined);
  const offered = choices.filter(({ value }) => value !== REJECT);
  const exact = choices.find(({ label }) => label.toLowerCase() === said);
  const scope = offered.find(({ value }) => (value === 'one' || value === 'all') && means(said, value));
  // In a channel, a bare "ok" or "2" may be meant for a colleague.
  if (exact || scope || !addressed) return exact ?? scope;
  if (means(said, 'no')) return choices.find(({ value }) => value === REJECT);
  if (means(said, 'yes')) return only(offered);
  const numbered = offered.filter(({ label }) => label.startsWith('#'));
  if (/^#?\d+$/.test(said)) return numbered.find(({ value }) => value === said.replace('#', ''));
  return said.length > 1 ? only(numbered.filter(({ label }) => label.toLowerCase().includes(said))) : undefined;
}

/** The day or the time of day that an answer leaves out is the one that all the choices share. */
function timeNamed(choices: Choice[], text: string, context: ReadingContext): string | null {
  const { due, stated } = readTiming(text, context);
  if (!due) return null;
  // "Call Dad tomorrow" is another request, and "see you tomorrow" none.
  const draft = readDraft(text, context);
  const saysMore = draft.timing.due !== null && draft.title !== '';
  const { meaning } = skimMessage(text, { ...context, followUp: true });
  if (saysMore && !(meaning.intent === 'todo.edit' && meaning.selection.kind === 'context')) return null;

  const { zone } = context;
  const options = choices.map(({ value }) => value).filter((value) => value !== REJECT);
  const clockOf = (time: string): string => (hasTime(time) ? wallClock(time, zone).slice(10) : '');
  const [days, clocks] = [new Set(options.map((option) => dayOf(option, zone))), new Set(options.map(clockOf))];
  if (!stated.day && days.size > 1) return null;
  const day = stated.day ? dayOf(due, zone) : [...days].join();
  const clock = hasTime(due) || clocks.size > 1 ? clockOf(due) : [...clocks].join();
  return clock ? toDue(inZone(day + clock, zone)) : day;
}
