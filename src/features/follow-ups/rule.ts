import { ignore, type Plan, run } from '../../core/routing/plan.ts';
import { type Planning, readingContext } from '../../core/routing/planning.ts';
import type { Topic } from '../../core/routing/topic.ts';
import { cancelTask } from '../../core/tasks/actions.ts';
import type { Person } from '../../core/types/person.ts';
import type { Request } from '../../core/types/request.ts';
import { isThing, type Start, type Thing, type TodoSubject, todosOf, type Verb } from '../../core/types/subject.ts';
import { messages } from '../../core/wording/index.ts';
import { languageOf } from '../../lib/text/language.ts';
import { readInstruction } from '../drafts/language/draft-changes.ts';
import { decodeSlackText, skimMessage } from '../todos/language/index.ts';
import type { Meaning } from '../todos/language/reading.ts';
import { audienceOf, followsUp, planTodo, reply } from '../todos/routing/match.ts';
import { type FollowUp, readFollowUp } from './language.ts';
import { lastTodoChange, recentSubjects } from './recent.ts';
import type { Option } from './replies.ts';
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

export interface Said {
  request: Request;
  person: Person;
  /** As Slack sent it. */
  text: string;
  addressed: boolean;
  /** What a command or a feature's rule made of it. */
  ruled: Plan | null;
}

/**
 * Settles what words such as "undo" or "delete it" are about: their thread's subject, or outside a thread the latest
 * thing done. Null leaves the message to the to-do rules.
 */
export async function planFollowUp(deps: Planning, said: Said, topic: Topic): Promise<Plan | null> {
  const { ruled, request, person, text } = said;
  if (ruled && !ruled.assumes) return ruled;
  if (topic.options && said.addressed && isYesOrNo(text)) return chosen(topic.options, text);
  if (!ruled && text.length > MAX_LENGTH) return null;
  const language = languageOf(text.slice(0, MAX_LENGTH));
  const t = messages(person.preferences.language ?? language ?? person.language).followUps;
  let meaning: Meaning | undefined;
  const words: Words = {
    ...said,
    t,
    followUp: readFollowUp(text),
    asTodo: () => {
      meaning ??= skimMessage(text, { ...readingContext(deps, request, person), followUp: true }).meaning;
      return meaning;
    },
  };
  const plan = await (request.origin.threadTs ? inThread(deps, words, topic) : outsideThread(deps, words, topic));
  return plan && plan !== ruled ? { ...plan, language } : plan;
}

/** "Cancel" here turns the question down, and cancels none of the things that it named. */
function chosen([only, other]: Start[], text: string): Plan {
  if (!isYes(text)) return reply({ kind: 'left_alone' });
  return only && !other ? started(only) : reply({ kind: 'still_waiting' });
}

interface Words extends Said {
  t: ReturnType<typeof messages>['followUps'];
  followUp: FollowUp | null;
  /** How the to-do rules would read it, with a to-do in sight. */
  asTodo(): Meaning;
}

async function inThread(deps: Planning, words: Words, topic: Topic): Promise<Plan | null> {
  const { subject, thing, ask, underWay } = topic;
  const { ruled, request, addressed, followUp } = words;
  const stops: Verb[] = topic.isSending ? ['cancel', 'stop', 'undo'] : ['cancel', 'stop'];
  if (underWay && !ask && followUp && stops.includes(followUp.verb) && !followUp.number) {
    return ignore(`cancel:${await cancelTask(deps, request, underWay)}`);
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

  if (thing) {
    // "Done 3" names a to-do, unless the thread shows something else under that number.
    if (asked?.number !== undefined && !target) return null;
    // An agent can do things again, and a model reads the thread.
    if (asked?.verb === 'run' && deps.agents.available()) return null;
    const edits = replacementIn(words)?.exact && words.asTodo().intent === 'unknown';
    if (!asked && !edits && !followsUp(words.asTodo()) && !isVerbWithTime(deps, words)) return null;
    const verbs = distinctVerbs(target ?? thing, words);
    return reply({ kind: 'cannot', name: target?.name ?? thing.name, undo: asked?.verb === 'undo', verbs });
  }
  if (subject?.change || ask || !isUndo(words)) return renaming(words, subject);
  // A reminder or a list changed nothing, so "undo" can only mean something outside its thread.
  const last = await undoOfLastChange(deps, words, subject?.list ?? null);
  return last && reply({ kind: 'which', options: [last] });
}

async function outsideThread(deps: Planning, words: Words, { subject }: Topic): Promise<Plan | null> {
  const { ruled, request, followUp, t } = words;
  if (ruled) return assumed(deps, words, ruled, subject);
  if (!followUp) return replacementIn(words)?.exact ? renaming(words, subject) : null;
  if (isUndo(words)) return undoing(deps, words);
  // Only to-dos are completed, skipped or snoozed by number, and these are the commonest requests of all.
  if (followUp.number !== undefined && ['done', 'skip', 'snooze'].includes(followUp.verb)) return null;

  const recent = (await recentSubjects(deps.db, request)).filter(({ fresh }) => fresh);
  const latest = recent.find(({ about }) => !followUp.kind || (isThing(about) && about.kind === followUp.kind));
  const target = isThing(latest?.about) ? targetOf(latest.about, followUp) : undefined;
  const start = target?.verbs[followUp.verb];
  if (!latest || !start) return null;

  const meaning = words.asTodo();
  const todo = recent.find(({ about }) => todosOf(about)?.numbers.length === 1);
  const rivals: Option[] = [];
  if (followUp.number !== undefined && meaning.intent !== 'unknown') {
    rivals.push(...option(t.todo(`#${followUp.number}`), planTodo(meaning, request, null)));
  } else if (todo && followUp.verb !== 'forget' && meaning.intent !== 'unknown' && followsUp(meaning)) {
    rivals.push(...option(todo.name, planTodo(meaning, request, todo.about)));
  }
  if (rivals.length === 0 && latest.here && latest.last) return started(start);
  return reply({ kind: 'which', options: [{ name: target.name ?? latest.name, ...start }, ...rivals] });
}

/** A rule's guess holds only if that thing was the last one spoken of here, and the words can mean nothing else. */
async function assumed(deps: Planning, words: Words, ruled: Plan, subject: TodoSubject | null): Promise<Plan> {
  const { request, t } = words;
  const [latest] = await recentSubjects(deps.db, request);
  const isLatest = latest?.here && isThing(latest.about) && latest.about.id === ruled.assumes?.id;
  const meaning = words.asTodo();
  const named = 'selection' in meaning && meaning.selection.kind === 'words' ? meaning.selection.words : null;
  if (isLatest && !(named && ruled.assumes?.ambiguous)) return ruled;
  const rivals =
    named && meaning.intent !== 'unknown'
      ? option(t.todo(named), planTodo(meaning, request, null))
      : option(latest?.name ?? '', renaming(words, subject));
  return reply({ kind: 'which', options: [...rivals, ...option(ruled.assumes?.name ?? '', ruled)] });
}

/** Each "undo" goes one change further back. It asks when it comes to one that was not to to-dos. */
async function undoing(deps: Planning, words: Words): Promise<Plan | null> {
  const { request, followUp } = words;
  const latest = (await recentSubjects(deps.db, request)).find(({ stands }) => stands);
  if (!latest) return null;
  const { about, name, here, fresh } = latest;
  if (!isThing(about) && (about.list === null || here)) return undoOf(request, about.list, about.change);

  const start = isThing(about) ? (about.verbs[followUp?.verb ?? 'undo'] ?? about.verbs.undo) : undefined;
  const own = option(name, isThing(about) ? start && started(start) : undoOf(request, about.list, about.change));
  const last = await undoOfLastChange(deps, words, null);
  if (start && !last && here && fresh) return started(start);
  const options = [...own, ...(last ? [last] : [])];
  if (options.length === 0) return reply({ kind: 'cannot', name, undo: true, verbs: [] });
  return reply({ kind: 'which', options, cannotUndo: own.length === 0 ? name : undefined });
}

async function undoOfLastChange(deps: Planning, { request, t }: Words, list: string | null): Promise<Option | null> {
  const last = await lastTodoChange(deps.db, request, list);
  return (last && option(t.lastChange(last.titles.join('; ')), undoOf(request, list, last.id))[0]) ?? null;
}

function undoOf({ origin }: Request, list: string | null, change: string | undefined): Plan {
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
function renaming(words: Words, subject: TodoSubject | null): Plan | null {
  const replace = subject?.numbers.length === 1 ? replacementIn(words) : null;
  if (!subject || !replace || words.asTodo().intent !== 'unknown') return null;
  const { list, numbers } = subject;
  const changes = { replace: { from: replace.from, to: replace.to } };
  return run('todo.edit', { list, numbers, changes }, audienceOf(list, words.request.origin));
}

function replacementIn({ text }: Words): { from: string; to: string; exact: boolean } | null {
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
function isVerbWithTime(deps: Planning, { request, person, text }: Words): boolean {
  const { meaning } = skimMessage(text, readingContext(deps, request, person));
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

function started({ workflow, input, audience }: Start): Plan {
  return run(workflow, input, audience);
}

function option(name: string, plan: Plan | null | undefined): Option[] {
  return plan?.workflow ? [{ name, workflow: plan.workflow, input: plan.input, audience: plan.audience }] : [];
}
