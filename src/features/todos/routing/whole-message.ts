import { searchable } from '../../../../servers/todos/contract/searchable.ts';
import { type Db, type ListSubject, languageFor, type Match, reply, run, type Utterance } from '../../../index.ts';
import { type Folded, fold } from '../../../lib/text/fold.ts';
import { calendarOf } from '../../../lib/time/calendar.ts';
import { halvesOf, LONGEST_CHECKED } from '../language/draft/leftovers.ts';
import { isOneWord, lacksObject } from '../language/draft/pointing.ts';
import { isNearDuplicate, skimMessage } from '../language/index.ts';
import { startsWithTaskVerb } from '../language/intent/task-words.ts';
import { QUESTION } from '../language/intent/vocabulary.ts';
import type { Meaning, Reading, Selection } from '../language/reading.ts';
import { messages } from '../wording/index.ts';
import { isPlainlyAboutTodos } from './certainty.ts';
import { askWhich, audienceOf, matchMeaning, offerAsTodo, optionOf, sourceOfWords, type TodoMeaning } from './match.ts';
import { type Known, openTodosWith, todoInSight } from './open-todos.ts';
import { findName, foldRemark, type Naming, type Remark, readRemark, searchTerms } from './remark.ts';
import { hasForward } from './source.ts';

const MOST_UNREAD = 3;
const MOST_OPTIONS = 4;

/** What a message may say of a to-do that exists. */
interface Candidate {
  todo: Known;
  remark: Remark;
}

/**
 * Holds the rules' reading against the person's list: the message may be about a to-do that exists, or be two requests.
 * Null leaves the reading as it is.
 */
export async function checkAgainstList(
  db: Db,
  { meaning, language }: Reading,
  utterance: Utterance,
  subject: ListSubject | null,
): Promise<Match | null> {
  const { wireText: text, addressed, files } = utterance;
  if (text.length > LONGEST_CHECKED || text.includes('\n') || files.length > 0) return null;
  if ('list' in meaning && meaning.list) return null;
  // "Follow up Friday" is about its forward, though a to-do made from an earlier one has the same verb.
  const isAboutForward =
    hasForward(utterance) &&
    meaning.intent === 'todo.add' &&
    meaning.drafts.every(({ title }) => lacksObject(title) || isOneWord(title));
  if (isAboutForward) return null;
  const said = { ...utterance, person: { ...utterance.person, language: languageFor(utterance.person, language) } };
  const match =
    (await aboutTodoInSight(db, meaning, said, subject)) ??
    (addressed
      ? ((await twoRequests(db, meaning, said)) ??
        (await aboutNamedTodo(db, meaning, said)) ??
        (await questionAboutTodo(db, meaning, said)) ??
        (await choreAfterAll(db, meaning, said)))
      : null);
  return match && { ...match, language };
}

function meaningOf({ todo, remark: { kind, changes } }: Candidate): TodoMeaning {
  const selection: Selection = { kind: 'numbers', numbers: [todo.number] };
  if (kind === 'edit') return { intent: 'todo.edit', selection, changes, scope: null, list: null };
  return kind === 'done'
    ? { intent: 'todo.done', selection, list: null }
    : { intent: 'todo.delete', selection, scope: null, list: null };
}

function isCertain({ remark }: Candidate): boolean {
  return remark.isCued && remark.unread === 0;
}

async function aboutTodoInSight(
  db: Db,
  meaning: Meaning,
  utterance: Utterance,
  subject: ListSubject | null,
): Promise<Match | null> {
  const { wireText: text, request, context, addressed, thread, origin } = utterance;
  const addsNote = meaning.intent === 'todo.edit' && meaning.changes.description && /^\W*(?:add |加|补充)/i.test(text);
  const isUnplaced = meaning.intent === 'unknown' || ('selection' in meaning && meaning.selection.kind === 'words');
  const todo = addsNote || isUnplaced ? await todoInSight(db, request, subject) : undefined;
  if (!todo || !subject) return null;
  const onItsList = (read: TodoMeaning): Match =>
    matchMeaning('selection' in read ? { ...read, selection: { kind: 'context' } } : read, utterance, subject);
  if (addsNote) {
    const description = `${todo.description}\n${meaning.changes.description}`.trim();
    return meaning.selection.kind === 'context' ? onItsList({ ...meaning, changes: { description } }) : null;
  }

  if (thread && meaning.intent === 'todo.edit' && meaning.selection.kind === 'words') {
    // 来不及了，推迟两天: a clause of its own gives the reason, unless it names another to-do.
    const reason = fold(meaning.selection.words);
    const isReason = /[了啦不没太]/.test(reason.text) && fold(text).text.startsWith(`${reason.text},`);
    if (isReason && (await namedIn(db, reason, utterance)).every((named) => named.todo.number === todo.number))
      return onItsList(meaning);
  }

  const line = foldRemark(text);
  const remark = readRemark(line, findName(line, todo.title), calendarOf(context));
  if (!remark || (!thread && !remark.isCued)) return null;
  const { list, change } = subject;
  if (remark.kind === 'not done') {
    if (!addressed || meaning.intent !== 'unknown') return null;
    // Nothing but completing it can have been the last change to a to-do that is done.
    const reopens = todo.status === 'done' && change;
    return reopens ? run('todo.undo', { list, change }, audienceOf(list, origin)) : reply({ kind: 'left_alone' });
  }
  const candidate = { todo, remark };
  if (isCertain(candidate) && (addressed || remark.kind !== 'delete')) return onItsList(meaningOf(candidate));
  if (!addressed || !thread || meaning.intent !== 'unknown' || remark.unread > MOST_UNREAD) return null;
  return askWhich([optionOf(nameOf(candidate, utterance), onItsList(meaningOf(candidate)))]);
}

/** The open to-dos that the line names best. */
async function namedIn(db: Db, line: Folded, { request }: Utterance): Promise<{ todo: Known; naming: Naming }[]> {
  const open = await openTodosWith(db, request, searchTerms(line));
  const named = open.map((todo) => ({ todo, naming: findName(line, todo.title) }));
  const best = Math.max(1, ...named.map(({ naming }) => naming.strength));
  return named.filter(({ naming }) => naming.strength === best);
}

const ASKS_STATE =
  /\b(?:when|where|due|done|finish(?:ed)?|status|deadline|open|did i|have i)\b|什么时候|哪天|了[吗没]|进[展度]/;

/** "Is the upgrade done?" is answered by showing that to-do. */
async function questionAboutTodo(db: Db, meaning: Meaning, utterance: Utterance): Promise<Match | null> {
  const line = fold(utterance.wireText);
  if (meaning.intent !== 'unknown' || !QUESTION.test(line.text) || !ASKS_STATE.test(line.text)) return null;
  const [only, other] = await namedIn(db, line, utterance);
  if (!only || other) return null;
  const list = matchMeaning({ intent: 'todo.list', filter: { words: only.todo.title }, list: null }, utterance, null);
  return { ...list, unsure: true };
}

/** What the words say of each to-do that they may name. */
async function candidatesIn(db: Db, text: string, utterance: Utterance): Promise<Candidate[]> {
  const line = foldRemark(text);
  const fitting = await namedIn(db, line, utterance);
  return (fitting.length > MOST_OPTIONS ? [] : fitting).flatMap(({ todo, naming }) => {
    const remark = readRemark(line, naming, calendarOf(utterance.context));
    return remark && remark.kind !== 'not done' && remark.unread <= MOST_UNREAD ? [{ todo, remark }] : [];
  });
}

async function aboutNamedTodo(db: Db, meaning: Meaning, utterance: Utterance): Promise<Match | null> {
  const isNew = meaning.intent === 'todo.add' && meaning.recipient.kind === 'self' && meaning.drafts.length === 1;
  const words = 'selection' in meaning && meaning.selection.kind === 'words' ? meaning.selection.words : null;
  const mayMisname = words !== null && ['todo.done', 'todo.delete', 'todo.edit'].includes(meaning.intent);
  if (!isNew && !mayMisname && !(meaning.intent === 'unknown' && !meaning.smallTalk)) return null;

  const candidates = (await candidatesIn(db, utterance.wireText, utterance)).filter(({ todo, remark }) => {
    // The workflow finds a title that holds the very words, and a hook asks about the same to-do said twice.
    if (words !== null)
      return !words
        .toLowerCase()
        .split(/\s+/)
        .every((word) => todo.title.toLowerCase().includes(word));
    return (
      !isNew || (remark.unread === 0 && (remark.isCued || !isNearDuplicate(meaning.drafts[0]?.title ?? '', todo.title)))
    );
  });
  const [first, second] = candidates;
  if (!first || (mayMisname && candidates.some((one) => meaningOf(one).intent !== meaning.intent))) return null;
  const matchOf = (candidate: Candidate): Match => matchMeaning(meaningOf(candidate), utterance, null);
  if (!second && isCertain(first)) return matchOf(first);
  const addLabel = messages(utterance.person.language).button.addAsTodo;
  return askWhich([
    ...candidates.map((candidate) => optionOf(nameOf(candidate, utterance), matchOf(candidate))),
    optionOf(
      addLabel,
      isNew
        ? matchMeaning(meaning, utterance, null)
        : run('todo.add', { text: utterance.wireText, ...sourceOfWords(utterance) }),
    ),
  ]);
}

/** "Change the timeout to 30 minutes" is a thing to do, if no to-do goes by that name. */
async function choreAfterAll(db: Db, meaning: Meaning, utterance: Utterance): Promise<Match | null> {
  const { wireText, request, origin, person } = utterance;
  if (!origin.direct || !('selection' in meaning) || meaning.selection.kind !== 'words') return null;
  if (!startsWithTaskVerb(fold(wireText).text) || isPlainlyAboutTodos(meaning, utterance, null)) return null;
  const terms = [...new Set(searchable(meaning.selection.words).split(/\s+/))];
  if ((await openTodosWith(db, request, terms, terms.length)).length > 0) return null;
  const why = messages(person.language).problem.noSuchWords(meaning.selection.words);
  const parts = offerAsTodo(person.language, wireText, sourceOfWords(utterance));
  return { ...reply({ kind: 'refused', why, parts }), unsure: true };
}

function nameOf({ todo, remark }: Candidate, { person }: Utterance): string {
  const { title } = messages(person.language);
  const action = remark.kind === 'not done' ? title.undo : title[remark.kind];
  return `${action}: #${todo.number} ${todo.title}`;
}

/** A part of a message that is a request by itself. Its words must name a to-do that exists, or ask for a new one. */
async function requestIn(db: Db, { raw }: Folded, utterance: Utterance): Promise<TodoMeaning | null> {
  const { meaning } = skimMessage(raw, utterance.context);
  if ('selection' in meaning && meaning.selection.kind === 'numbers')
    return meaning.intent === 'todo.edit' && (meaning.changes.title || meaning.changes.description) ? null : meaning;
  const [only, other] = await candidatesIn(db, raw, utterance);
  if (only && !other && isCertain(only)) return meaningOf(only);
  const isNew = meaning.intent === 'todo.add' && meaning.recipient.kind === 'self' && !meaning.readings;
  return isNew && meaning.drafts[0]?.title ? meaning : null;
}

/** "Done with expenses, remind me to file the receipts". Two new to-dos are one request, which the rules read. */
async function twoRequests(db: Db, whole: Meaning, utterance: Utterance): Promise<Match | null> {
  const { wireText: text, origin, person } = utterance;
  for (const [left, right] of whole.intent === 'todo.list' ? [] : halvesOf(fold(text))) {
    const first = await requestIn(db, left, utterance);
    const second = first && (await requestIn(db, right, utterance));
    if (!first || !second || (first.intent === 'todo.add' && second.intent === 'todo.add')) continue;
    const options = [
      optionOf(left.raw, matchMeaning(first, utterance, null)),
      optionOf(right.raw, matchMeaning(second, utterance, null)),
    ];
    const both = run('todo.several', { requests: options });
    // After "remind me to", the second may be part of what there is to do. Receipts go to the DM.
    if (first.intent !== 'todo.add' && origin.direct && origin.via === 'message') return both;
    return askWhich([optionOf(messages(person.language).button.doBoth, both), ...options]);
  }
  return null;
}
