import {
  type FollowUp,
  isThing,
  type LateRule,
  type ListSubject,
  languageFor,
  listSubjectOf,
  type Match,
  type Option,
  type Request,
  reply,
  run,
  type Services,
  type Start,
  type Thing,
  type Topic,
  type Utterance,
  type Verb,
} from '../../index.ts';
import { languageOf } from '../../lib/text/language.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { readInstruction } from '../drafts/language/draft-changes.ts';
import { skimMessage } from '../todos/language/index.ts';
import type { Meaning } from '../todos/language/reading.ts';
import { audienceOf, followsUp, matchMeaning } from '../todos/routing/match.ts';
import { conversationOf } from '../todos/routing/rule.ts';
import { messages } from '../todos/wording/index.ts';
import { lastTodoChange, recentSubjects } from './recent.ts';
import { isYes, isYesOrNo } from './typed-answer.ts';

/** Longer texts name what they are about. */
const MAX_LENGTH = 300;
const NAMES_TODO = /\bto-?dos?\b|待办|待辦/i;

const VERB_OF: Partial<Record<Meaning['intent'], Verb>> = {
  'todo.undo': 'undo',
  'todo.done': 'done',
  'todo.delete': 'delete',
  'todo.pause': 'pause',
  'todo.resume': 'resume',
  'todo.skip': 'skip',
  'todo.snooze': 'snooze',
};

/**
 * Settles what words such as "undo" or "delete it" are about: their thread's subject, or outside a thread the latest
 * thing done. Null leaves the message to the to-do rules.
 */
export function followUpRule(services: FollowUpServices): LateRule {
  return async (utterance, ruled) => {
    const { wireText: text, person, addressed, files, context, origin } = utterance;
    if (files.length > 0) return ruled;
    const { topic } = await conversationOf(services.db, utterance);
    if (topic.options && addressed && isYesOrNo(text)) return chosen(topic.options, text);
    if (!ruled && text.length > MAX_LENGTH) return null;
    const language = languageOf(text.slice(0, MAX_LENGTH));
    let meaning: Meaning | undefined;
    const words: Words = {
      ...utterance,
      ruled,
      t: messages(languageFor(person, language)).followUps,
      followUp: utterance.readFollowUp(text),
      asTodo: () => (meaning ??= skimMessage(text, { ...context, followUp: true }).meaning),
    };
    const match = await (origin.threadTs ? inThread(services, words, topic) : outsideThread(services, words, topic));
    return match && match !== ruled ? { ...match, language } : match;
  };
}

type FollowUpServices = Pick<Services, 'db' | 'agents'>;

/** "Cancel" here turns the question down, and cancels none of the things that it named. */
function chosen([only, other]: Start[], text: string): Match {
  if (!isYes(text)) return reply({ kind: 'left_alone' });
  return only && !other ? started(only) : reply({ kind: 'still_waiting' });
}

interface Words extends Utterance {
  /** What a feature's rule guessed. */
  ruled: Match | null;
  t: ReturnType<typeof messages>['followUps'];
  followUp: FollowUp | null;
  /** How the to-do rules would read it, with a to-do in sight. */
  asTodo(): Meaning;
}

async function inThread(services: FollowUpServices, words: Words, topic: Topic): Promise<Match | null> {
  const { subject, thing, ask, underWay } = topic;
  const { ruled, addressed, followUp } = words;
  const stops: Verb[] = topic.isSending ? ['cancel', 'stop', 'undo'] : ['cancel', 'stop'];
  // At a question, "cancel" is read as an answer.
  if (underWay && ask?.kind !== 'question' && followUp && stops.includes(followUp.verb) && !followUp.number) {
    return words.cancel(underWay);
  }
  const asked = thing && (followUp ?? verbOfTodoReading(words));
  const target = thing && asked ? targetOf(thing, asked) : thing;
  const start = asked && target?.verbs[asked.verb];
  if (start) return started(start);
  if (ruled) {
    const isAboutAnother = thing ? thing.id !== ruled.assumes?.id : subject !== null;
    if (!isAboutAnother || !followsUp(words.asTodo())) return ruled;
  }
  if (!addressed) return null;

  if (thing && !subject) {
    // "Done 3" names a to-do, unless the thread shows something else under that number.
    if (asked?.number !== undefined && !target) return null;
    // An agent can do things again, and a model reads the thread.
    const isForAgent = asked?.verb === 'run' || (thing.kind === 'task' && asked?.verb !== 'undo');
    if (isForAgent && services.agents.available()) return null;
    const edits = replacementIn(words)?.exact && words.asTodo().intent === 'unknown';
    if (!asked && !edits && !followsUp(words.asTodo()) && !isVerbWithTime(words)) return null;
    const verbs = distinctVerbs(target ?? thing, words);
    return reply({ kind: 'cannot', name: target?.name ?? thing.name, undo: asked?.verb === 'undo', verbs });
  }
  if (subject?.change || ask || !isUndo(words)) return renaming(words, subject);
  // A reminder or a list changed nothing, so "undo" can only mean something outside its thread.
  const last = await undoOfLastChange(services, words, subject?.list ?? null);
  return last && reply({ kind: 'which', options: [last] });
}

async function outsideThread(services: FollowUpServices, words: Words, { subject }: Topic): Promise<Match | null> {
  const { ruled, followUp, t } = words;
  if (ruled) return assumed(services, words, ruled, subject);
  if (!followUp) return replacementIn(words)?.exact ? renaming(words, subject) : null;
  if (isUndo(words)) return undoing(services, words);
  // Only to-dos are completed, skipped or snoozed by number, and these are the commonest requests of all.
  if (followUp.number !== undefined && ['done', 'skip', 'snooze'].includes(followUp.verb)) return null;

  const recent = (await recentSubjects(services.db, words)).filter(({ fresh }) => fresh);
  const latest = recent.find(({ about }) => !followUp.kind || (isThing(about) && about.kind === followUp.kind));
  const target = isThing(latest?.about) ? targetOf(latest.about, followUp) : undefined;
  const start = target?.verbs[followUp.verb];
  if (!latest || !start) return null;

  const meaning = words.asTodo();
  const todo = recent.find(({ about }) => listSubjectOf(about)?.numbers.length === 1);
  const rivals: Option[] = [];
  if (followUp.number !== undefined && meaning.intent !== 'unknown') {
    rivals.push(...option(t.todo(`#${followUp.number}`), matchMeaning(meaning, words, null)));
  } else if (todo && followUp.verb !== 'forget' && meaning.intent !== 'unknown' && followsUp(meaning)) {
    rivals.push(...option(todo.name, matchMeaning(meaning, words, todo.about)));
  }
  if (rivals.length === 0 && latest.here && latest.last) return started(start);
  return reply({ kind: 'which', options: [{ name: target.name ?? latest.name, ...start }, ...rivals] });
}

/** A rule's guess holds only if that thing was the last one spoken of here, and the words can mean nothing else. */
async function assumed(
  services: FollowUpServices,
  words: Words,
  ruled: Match,
  subject: ListSubject | null,
): Promise<Match> {
  const { t } = words;
  const [latest] = await recentSubjects(services.db, words);
  const isLatest = latest?.here && isThing(latest.about) && latest.about.id === ruled.assumes?.id;
  const meaning = words.asTodo();
  const named = 'selection' in meaning && meaning.selection.kind === 'words' ? meaning.selection.words : null;
  if (isLatest && !(named && ruled.assumes?.ambiguous)) return ruled;
  const rivals =
    named && meaning.intent !== 'unknown'
      ? option(t.todo(named), matchMeaning(meaning, words, null))
      : option(latest?.name ?? '', renaming(words, subject));
  return reply({ kind: 'which', options: [...rivals, ...option(ruled.assumes?.name ?? '', ruled)] });
}

/** Each "undo" goes one change further back. It asks when it comes to one that was not to to-dos. */
async function undoing(services: FollowUpServices, words: Words): Promise<Match | null> {
  const { request, followUp } = words;
  const latest = (await recentSubjects(services.db, words)).find(({ stands }) => stands);
  if (!latest) return null;
  const { about, name, here, fresh } = latest;
  if (!isThing(about) && (about.list === null || here)) return undoOf(request, about.list, about.change);

  const start = isThing(about) ? (about.verbs[followUp?.verb ?? 'undo'] ?? about.verbs.undo) : undefined;
  const own = option(name, isThing(about) ? start && started(start) : undoOf(request, about.list, about.change));
  const last = await undoOfLastChange(services, words, null);
  if (start && !last && here && fresh) return started(start);
  const options = [...own, ...(last ? [last] : [])];
  if (options.length === 0) return reply({ kind: 'cannot', name, undo: true, verbs: [] });
  return reply({ kind: 'which', options, cannotUndo: own.length === 0 ? name : undefined });
}

async function undoOfLastChange(
  services: FollowUpServices,
  { request, t }: Words,
  list: string | null,
): Promise<Option | null> {
  const last = await lastTodoChange(services.db, request, list);
  return (last && option(t.lastChange(last.titles.join('; ')), undoOf(request, list, last.id))[0]) ?? null;
}

function undoOf({ origin }: Request, list: string | null, change: string | undefined): Match {
  return run('todo.undo', { list, change }, audienceOf(list, origin));
}

/** With a list named, as in "undo on the team list", nothing is left open. */
function isUndo({ followUp, asTodo }: Words): boolean {
  if (!followUp || followUp.kind || followUp.number !== undefined) return false;
  return (
    followUp.verb === 'undo' || (['revert', 'withdraw'].includes(followUp.verb) && asTodo().intent === 'todo.undo')
  );
}

/** "Replace milk with bread", said of one to-do, changes its title. */
function renaming(words: Words, subject: ListSubject | null): Match | null {
  const replace = subject?.numbers.length === 1 ? replacementIn(words) : null;
  if (!subject || !replace || words.asTodo().intent !== 'unknown') return null;
  const { list, numbers } = subject;
  const changes = { replace: { from: replace.from, to: replace.to } };
  return run('todo.edit', { list, numbers, changes }, audienceOf(list, words.request.origin));
}

function replacementIn({ wireText: text }: Words): { from: string; to: string; exact: boolean } | null {
  const instruction = readInstruction(decodeSlackText(text));
  return instruction?.kind === 'replace' && instruction.to !== '' ? instruction : null;
}

/** The to-do rules know many more ways to say "done" or "delete it". */
function verbOfTodoReading({ text, asTodo }: Words): FollowUp | undefined {
  const meaning = asTodo();
  const verb = followsUp(meaning) && !NAMES_TODO.test(text) ? VERB_OF[meaning.intent] : undefined;
  // "Cancel just this one" must not remove a whole schedule.
  return verb && { verb: 'scope' in meaning && meaning.scope === 'one' ? 'skip' : verb };
}

/** "Skip tomorrow" would otherwise become a to-do called "skip". */
function isVerbWithTime({ wireText: text, context, readFollowUp }: Words): boolean {
  const { meaning } = skimMessage(text, context);
  const title = meaning.intent === 'todo.add' ? (meaning.drafts[0]?.title ?? '') : '';
  return title !== '' && text.toLowerCase().startsWith(title.toLowerCase()) && readFollowUp(title) !== null;
}

/** One word for each thing that can be done, in the order of the catalogue. */
function distinctVerbs({ verbs }: Thing, { t }: Words): Verb[] {
  const known = (Object.keys(t.verbs) as Verb[]).filter((verb) => verbs[verb]);
  return [...Map.groupBy(known, (verb) => JSON.stringify(verbs[verb])).values()].flatMap((same) => same.slice(0, 1));
}

function targetOf(thing: Thing, { kind, number }: FollowUp): Thing | undefined {
  const target = number === undefined ? thing : thing.numbered?.[number];
  return !kind || kind === target?.kind ? target : undefined;
}

function started({ workflow, input, audience }: Start): Match {
  return run(workflow, input, audience);
}

function option(name: string, match: Match | null | undefined): Option[] {
  return match?.workflow ? [{ name, workflow: match.workflow, input: match.input, audience: match.audience }] : [];
}
