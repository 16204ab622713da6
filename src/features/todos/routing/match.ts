import {
  type Audience,
  formatDue,
  type ListSubject,
  languageFor,
  listSubjectOf,
  type Match,
  type Option,
  type Origin,
  type Part,
  reply,
  run,
  runButton,
  type Subject,
  type Utterance,
} from '../../../index.ts';
import type { Language } from '../../../lib/text/language.ts';
import { readDraft, readRest } from '../language/index.ts';
import type { Meaning, Reading, Selection, SharedList, TodoDraft } from '../language/reading.ts';
import type { Sourced } from '../views/source.ts';
import { messages } from '../wording/index.ts';
import { isPlainlyAboutTodos, namesSource } from './certainty.ts';
import { hasForward, sourceFor } from './source.ts';

const MENTION = /<(@[UW]\w+|!here|!channel|!subteam\^\w+)(?:\|[^<>]*)?>/g;

export type TodoMeaning = Exclude<Meaning, { intent: 'unknown' }>;

/** Turns what was understood into a workflow and its input. `about` is what the thread is about. */
export function matchMeaning(
  meaning: TodoMeaning,
  utterance: Utterance,
  about: Subject | null,
  language: Language | null = null,
): Match {
  const { request, person } = utterance;
  const subject = listSubjectOf(about);
  const { origin, body } = request;
  const t = messages(languageFor(person, language)).reply;
  const named = namedList(meaning);
  if (named === 'here' && origin.direct) return reply({ kind: 'refused', why: t.needsChannel });
  const list = named === 'here' ? origin.channel : (named ?? (followsUp(meaning) ? subject?.list : null) ?? null);
  const audience = audienceOf(list, origin);

  switch (meaning.intent) {
    case 'todo.add': {
      const { drafts, recipient, aboutThis, alsoArchive } = meaning;
      if (recipient.kind === 'unresolved') return reply({ kind: 'refused', why: t.unknownName(recipient.name) });
      // Under a to-do, "remind me" with no title is not about the thread's first message.
      const source = {
        aboutThis,
        ...(subject && !hasForward(utterance) && origin.direct ? {} : sourceFor(utterance, drafts)),
      };
      // A receipt repeats only what was said, so it can stand wherever that was said aloud.
      const aloud = body.kind !== 'command' || body.command === 'errand' ? 'origin' : audience;
      if (recipient.kind === 'person' && recipient.id !== request.person) {
        return run('todo.offer', { drafts, ...source, to: recipient.id }, aloud);
      }
      const notify = list && 'text' in body ? mentionsIn(body.text) : [];
      return run('todo.add', { drafts, ...source, alsoArchive, list, notify }, aloud);
    }
    case 'todo.undo':
      return run(
        'todo.undo',
        { list, change: list === (subject?.list ?? null) ? subject?.change : undefined },
        audience,
      );
    case 'help':
      return reply({ kind: 'help', topic: body.kind === 'command' && body.command === 'todo' ? 'todos' : undefined });
    default: {
      const { intent, ...details } = meaning;
      const target = 'selection' in meaning ? { selection: resolve(meaning.selection, subject) } : {};
      return run(intent, { ...details, ...target, list }, audience);
    }
  }
}

/** `unsure` lets a model have what the rules could not read, or could only guess at. */
export async function matchReading(skimmed: Reading, utterance: Utterance, about: Subject | null): Promise<Match> {
  const { meaning: read, language } = await readRest(skimmed);
  const isForAgent =
    namesSource(read) && !isPlainlyAboutTodos(read, utterance, null) && utterance.origin.via !== 'command';
  const meaning: Meaning = isForAgent ? { intent: 'unknown', smallTalk: null } : read;
  const { wireText, person } = utterance;
  if (['todo.add', 'unknown'].includes(meaning.intent) && isOverlongCommand(utterance))
    return reply({ kind: 'refused', why: messages(languageFor(person, language)).problem.tooManyNamed });
  if (meaning.intent === 'todo.add' && meaning.readings && meaning.recipient.kind !== 'unresolved') {
    const options = meaning.readings.map((drafts) =>
      optionOf(
        nameOfReading(drafts, utterance, language),
        matchMeaning({ ...meaning, drafts }, utterance, about, language),
      ),
    );
    if (options.every(({ workflow }) => workflow !== 'reply')) return { ...askWhich(options), language };
  }
  if (meaning.intent !== 'unknown')
    return {
      ...matchMeaning(meaning, utterance, about, language),
      language,
      unsure: !isPlainlyAboutTodos(meaning, utterance, listSubjectOf(about)),
    };
  // "Thanks, now make it shorter" goes on.
  const saysMore = wireText.split(/\s+/).length > 4;
  if (meaning.smallTalk === 'thanks') return { ...reply({ kind: 'thanks' }), language, unsure: saysMore };
  if (meaning.smallTalk || wireText.trim() === '')
    return { ...reply({ kind: 'help' }), language, unsure: saysMore || utterance.quoted.length > 0 };
  return {
    ...reply({
      kind: 'unknown',
      parts: offerAsTodo(languageFor(person, language), wireText, sourceOfWords(utterance)),
    }),
    language,
    unsure: true,
  };
}

export function nameOfReading(drafts: TodoDraft[], { person, now }: Utterance, language: Language | null): string {
  const reader = { zone: person.zone, language: languageFor(person, language), now };
  const { todo, reading } = messages(reader.language);
  const describe = ({ title, timing: { due, recurrence } }: TodoDraft): string =>
    `${title} (${due ? (recurrence ? reading.repeatsFrom : todo.due)(formatDue(due, reader)) : todo.noDue})`;
  return drafts.map(describe).join(' + ');
}

export function optionOf(name: string, { workflow, input, audience }: Match): Option {
  return { name, workflow: workflow ?? 'reply', input, audience };
}

/** A doubt is a question with a button for each whole reading, or the agent's to settle when there is one. */
export function askWhich(options: Option[]): Match {
  return { ...reply({ kind: 'which', options, areReadings: true }), unsure: true };
}

const MANY_NUMBERS = /^\D{2,40}(?:[#\d ,，、&和-]|and){500}/;
const LONG_SUBCOMMAND = /^(?:team )?(?:done|delete|del|rm|skip|pause|resume) .{600}/i;
const ACTS_ON_TODOS =
  /^\D{0,30}?(?:done|complete|finish|close|mark|del|remove|rm|cancel|skip|pause|resume|完成|删|跳过|暂停|恢复)/i;

/** The rules read only so long a name, and what they pass over must not become a title. */
function isOverlongCommand({ wireText, request: { body } }: Utterance): boolean {
  const text = wireText.trim().replace(/^<#[^<>]*> /, '');
  if (body.kind === 'command' && body.command === 'todo' && LONG_SUBCOMMAND.test(text)) return true;
  return MANY_NUMBERS.test(text) && ACTS_ON_TODOS.test(text);
}

/** A button's value holds 2,000 characters, and JSON may double a text's length. */
const MAX_OFFERED_LENGTH = 600;

/** What goes with the whole message, if it is taken as one to-do. */
export function sourceOfWords(utterance: Utterance): Sourced {
  const { wireText, context, thread } = utterance;
  const mayPoint = thread !== null && wireText.length <= MAX_OFFERED_LENGTH;
  return sourceFor(utterance, mayPoint ? [readDraft(wireText, context)] : []);
}

export function offerAsTodo(language: Language, text: string, source: Sourced): Part[] {
  const buttons = [runButton(messages(language).button.addAsTodo, 'todo.add', { text, ...source })];
  return text.length <= MAX_OFFERED_LENGTH ? [{ kind: 'buttons', buttons }] : [];
}

/** It names no to-do, and so means whatever was last spoken of. */
export function followsUp(meaning: Meaning): boolean {
  return meaning.intent === 'todo.undo' || ('selection' in meaning && meaning.selection.kind === 'context');
}

/** A channel's own list may be shown there. Anything that reads another list is answered privately. */
export function audienceOf(list: string | null, origin: Origin): Audience {
  return list !== null && list === origin.channel ? 'origin' : 'private';
}

/** From the text as Slack sent it, where a typed "<!here>" is still escaped and so is no mention. */
export function mentionsIn(wireText: string): string[] {
  return [...new Set([...wireText.matchAll(MENTION)].map((match) => `<${match[1]}>`))];
}

function namedList(meaning: TodoMeaning): string | null {
  if (meaning.intent === 'todo.add' && meaning.recipient.kind === 'channel') return meaning.recipient.id;
  const list: SharedList = 'list' in meaning ? meaning.list : null;
  return list?.channel ?? null;
}

function resolve(selection: Selection, subject: ListSubject | null): Selection {
  return selection.kind === 'context' && subject?.numbers.length
    ? { kind: 'numbers', numbers: subject.numbers }
    : selection;
}
