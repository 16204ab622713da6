import {
  type Db,
  type Edit,
  ignore,
  type LateRule,
  listSubjectOf,
  type Match,
  NO_TOPIC,
  pauseIfLong,
  type Request,
  type Rule,
  reply,
  run,
  type Topic,
  topicOfDirect,
  topicOfThread,
  type Utterance,
} from '../../../index.ts';
import type { ReadingContext } from '../../../lib/time/reading.ts';
import { readDraft, readRest, skimMessage, skimScheduled, skimTodoCommand } from '../language/index.ts';
import type { Reading } from '../language/reading.ts';
import { matchLead } from './lead.ts';
import { audienceOf, followsUp, matchReading, mentionsIn } from './match.ts';
import { hasForward, offerOfSource } from './source.ts';
import { checkAgainstList } from './whole-message.ts';

const MAX_FOLLOW_UP_LENGTH = 40;

export interface Conversation {
  topic: Topic;
  /** How the to-do rules read a message outside any thread, taken by itself. */
  alone: Reading | null;
  /** It is such a message, and makes sense only after an earlier one. */
  leans: boolean;
}

/** Several rules ask for it, and it costs a reading and a look-up. */
const conversations = new WeakMap<Request, Promise<Conversation>>();

/** What the words may refer to. A slash command refers to nothing. */
export function conversationOf(db: Db, utterance: Utterance): Promise<Conversation> {
  const { request, wireText, thread, files, context, workflows } = utterance;
  const find = async (): Promise<Conversation> => {
    if (request.body.kind === 'command') return { topic: NO_TOPIC, alone: null, leans: false };
    if (thread) return { topic: await topicOfThread(db, request, thread), alone: null, leans: false };
    const alone = skimMessage(wireText, context);
    const leans =
      request.origin.direct && files.length === 0 && !hasForward(utterance) && leansOnEarlier(wireText, alone, context);
    return { topic: leans ? await topicOfDirect(db, request, workflows) : NO_TOPIC, alone, leans };
  };
  const found = conversations.get(request) ?? find();
  conversations.set(request, found);
  return found;
}

/** Whatever no other feature has taken is read as a request about to-dos. */
export function todoRule(db: Db): LateRule {
  return async (utterance) =>
    utterance.request.body.kind === 'command'
      ? matchErrand(utterance)
      : matchMessage(db, utterance, await conversationOf(db, utterance));
}

export const todoCommand: Rule = async (utterance) => {
  const reading = skimTodoCommand(utterance.wireText, utterance.context);
  // Anyone types "/todo list" in English, so only the words of a new to-do show that language.
  const language = reading.meaning.intent === 'todo.add' || reading.language === 'zh' ? reading.language : null;
  return matchReading({ ...reading, language }, utterance, null);
};

function matchErrand(utterance: Utterance): Match | Promise<Match> {
  const { wireText, origin, context } = utterance;
  // A scheduled "summarise the docs" is work to do, and not a to-do to add at each tick.
  const reading = (origin.timer?.schedule ? skimScheduled : skimMessage)(wireText, context);
  const name = wireText.trim().toLowerCase();
  const isUnknown = reading.meaning.intent === 'unknown' && !reading.meaning.smallTalk;
  return isUnknown && /^[a-z-]+$/.test(name)
    ? reply({ kind: 'unknown_command', name })
    : matchReading(reading, utterance, null);
}

async function matchMessage(db: Db, utterance: Utterance, { topic, alone, leans }: Conversation): Promise<Match> {
  const { wireText: text, addressed, files, thread, origin, context } = utterance;
  const { subject, ask } = topic;
  await pauseIfLong(text);
  // A forward is nearer than any to-do that the thread is about.
  if (addressed && files.length === 0 && (hasForward(utterance) || (thread && !subject && !ask))) {
    const own = alone ?? skimMessage(text, context);
    const offer = offerOfSource(own, utterance);
    if (offer) return offer;
    if (isUntitled(own)) return matchReading(own, utterance, null);
  }
  // "Make it Friday" with nothing to refer to is a question of which to-do, and never a to-do called "make it".
  // A time and nothing else is too little to change one by, outside its thread.
  const plain = alone ?? (topic.isAboutOther ? skimMessage(text, context) : null);
  const refersBack = plain !== null && (thread ? leansOnEarlier(text, plain, context) : leans) && !isUntitled(plain);
  const followUp = (thread !== null && subject !== null) || (refersBack && isMoreThanTime(text, context));
  const reading = plain && !followUp ? plain : skimMessage(text, { ...context, followUp });
  const { meaning, language } = reading;

  // A question that waits in the thread comes before anything else that the words may mean.
  const checked = ask && thread ? null : await checkAgainstList(db, reading, utterance, subject);
  if (checked) return checked;

  const actionable = meaning.intent === 'todo.undo' ? subject?.change : subject?.numbers.length;
  if (!addressed && !(actionable && followsUp(meaning))) return ignore('not_for_errand');
  if (meaning.intent === 'unknown' && meaning.smallTalk === 'thanks' && (thread || !origin.direct))
    return ignore('thanks');
  const meantAsAnswer = meaning.intent === 'unknown' || isUntitled(reading) || (followsUp(meaning) && !subject);
  if (ask && thread && files.length === 0 && meantAsAnswer) return { ...reply({ kind: 'still_waiting' }), language };

  const [file] = files;
  const importing =
    meaning.intent === 'todo.import' || meaning.intent === 'unknown' || /\.[ct]sv$/i.test(file?.name ?? '');
  if (file && importing) {
    const isMeant =
      meaning.intent === 'todo.import' || (text.trim() === '' && /\.(?:[ct]sv|xls[xm]?|ics)$/i.test(file.name));
    return { ...run('todo.import', { files }), language, unsure: !isMeant };
  }
  return (await matchLead(db, reading, utterance, subject)) ?? matchReading(reading, utterance, subject);
}

/** An edited message corrects the to-dos that it made. */
export async function correctTodos(utterance: Utterance, { previousText, earlier }: Edit): Promise<Match | null> {
  const { wireText, origin } = utterance;
  const acted = earlier.findLast(({ decision, status }) => decision?.workflow === 'todo.add' && status === 'done');
  const subject = listSubjectOf(acted?.checkpoint?.result?.about);
  if (!acted || !subject) return null;
  // "Tomorrow" counts from when it was first written.
  const context = { ...utterance.context, now: new Date(acted.request.receivedAt) };
  const before = await readRest(skimMessage(previousText, context));
  await pauseIfLong(wireText);
  const after = await readRest(skimMessage(wireText, context));
  // A correction cannot hand a to-do to another person or list.
  const owner = ({ meaning }: Reading): string =>
    meaning.intent === 'todo.add' ? JSON.stringify([meaning.recipient, meaning.list, meaning.alsoArchive]) : '';
  if (owner(before) && owner(after) && owner(before) !== owner(after)) return null;
  const drafts = ({ meaning }: Reading): unknown => (meaning.intent === 'todo.add' ? meaning.drafts : []);
  const mentions = mentionsIn(wireText);
  const notify = subject.list && mentions.join() !== mentionsIn(previousText).join() ? mentions : undefined;
  const input = { ...subject, before: drafts(before), after: drafts(after), notify };
  return { ...run('todo.correct', input, audienceOf(subject.list, origin)), language: after.language };
}

function isMoreThanTime(text: string, context: ReadingContext): boolean {
  if (readDraft(text, context).title !== '') return true;
  const { meaning } = skimMessage(text, { ...context, followUp: true });
  return meaning.intent === 'todo.edit' && Boolean(meaning.changes.until ?? meaning.changes.goesOn);
}

function isUntitled({ meaning }: Reading): boolean {
  return meaning.intent === 'todo.add' && meaning.drafts.every(({ title }) => title === '');
}

/** Whether a message outside any thread makes sense only after an earlier one. Most do not, and cost no look-up. */
function leansOnEarlier(text: string, alone: Reading, context: ReadingContext): boolean {
  if (text.length > MAX_FOLLOW_UP_LENGTH) return false;
  if (alone.meaning.intent === 'unknown' || isUntitled(alone) || followsUp(alone.meaning)) return true;
  return alone.meaning.intent === 'todo.add' && followsUp(skimMessage(text, { ...context, followUp: true }).meaning);
}
