import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_LIST_ITEMS, MAX_LIST_TAGS } from '../../../../servers/todos/contract/todo.ts';
import { Refusal } from '../../../index.ts';
import { giveWay } from '../../../lib/async/give-way.ts';
import { type Folded, fold } from '../../../lib/text/fold.ts';
import { languageOf } from '../../../lib/text/language.ts';
import { compilePatterns } from '../../../lib/text/pattern.ts';
import { type Calendar, calendarOf } from '../../../lib/time/calendar.ts';
import type { ReadingContext, Timing } from '../../../lib/time/reading.ts';
import { noTiming } from '../../../lib/time/resolve.ts';
import { findTiming } from '../../../lib/time/timing.ts';
import { messages } from '../wording/index.ts';
import { withChannelTags } from './draft/channel-tags.ts';
import { draftWithEdgeMarks, withEdgeMarks } from './draft/edge-marks.ts';
import { oneDraft, splitFirstLine } from './draft/lines.ts';
import { meaningOfCommand } from './intent/command.ts';
import { meaningOfMessage } from './intent/message.ts';
import type { Meaning, Reading, TodoDraft } from './reading.ts';
import { SAMPLES } from './samples.ts';

export { isNearDuplicate, nearDuplicatesAmong, titleKeywords } from './duplicates.ts';

type Interpreter = (line: Folded, more: string, calendar: Calendar, followUp: boolean) => Meaning;

function timingIn(meaning: Meaning): Timing | undefined {
  if (meaning.intent === 'todo.add') return meaning.readings ? noTiming() : meaning.drafts[0]?.timing;
  if (meaning.intent === 'todo.snooze') return meaning.until;
  return meaning.intent === 'todo.edit' ? meaning.changes.timing : undefined;
}

/** Enough of a text to tell its language by. */
const LANGUAGE_SAMPLE = 400;
const WARM_UP_PAUSE_MS = 100;

function skim(wireText: string, context: ReadingContext, interpret: Interpreter): Reading {
  const text = withChannelTags(wireText);
  const calendar = calendarOf(context);
  const { first, rest } = splitFirstLine(text);
  // A line that is bold or italic as a whole is read without its marks.
  const line = fold(first.replace(/^([*_])(\S[^*_]*)\1$/, '$2'));
  const meaning = withEdgeMarks(interpret(line, rest, calendar, context.followUp ?? false), text);
  return {
    meaning,
    language: languageOf(rest ? fold(text.slice(0, LANGUAGE_SAMPLE)).text : line.text),
    timing: timingIn(meaning) ?? findTiming(line, calendar).timing,
  };
}

/**
 * A DM, a mention or `/errand TEXT`, as Slack delivers it but without the bot's own mention. The intent and the time are
 * final, but most of a list is left `unread`, for `readRest`.
 */
export function skimMessage(text: string, context: ReadingContext): Reading {
  return skim(text, context, meaningOfMessage);
}

/** The same for what follows `/todo`. Text that is no subcommand is a new to-do. */
export function skimTodoCommand(text: string, context: ReadingContext): Reading {
  return skim(text, context, meaningOfCommand);
}

function completed(reading: Reading, rest: TodoDraft[]): Reading {
  if (reading.meaning.intent !== 'todo.add') return reading;
  const { unread: _nowRead, drafts, ...meaning } = reading.meaning;
  return { ...reading, meaning: { ...meaning, drafts: [...drafts, ...rest.filter(({ title }) => title !== '')] } };
}

/** Reads the rest of a list, and lets other work run between its items. Refuses one that is over the limits. */
export async function readRest(skimmed: Reading): Promise<Reading> {
  const { meaning, language } = skimmed;
  if (meaning.intent !== 'todo.add' || !meaning.unread) return skimmed;
  const tooLarge = (): Refusal => new Refusal(messages(language ?? 'en').problem.listTooLarge);
  if (meaning.drafts.length + meaning.unread.length > MAX_LIST_ITEMS) throw tooLarge();
  const rest: TodoDraft[] = [];
  let tags = meaning.drafts.flatMap((draft) => draft.tags).length;
  for (const read of meaning.unread) {
    await giveWay();
    const draft = read();
    rest.push(draft);
    tags += draft.tags.length;
    if (tags > MAX_LIST_TAGS) throw tooLarge();
  }
  return completed(skimmed, rest);
}

function readAtOnce(skimmed: Reading): Reading {
  const { meaning } = skimmed;
  const rest = meaning.intent === 'todo.add' ? meaning.unread?.map((read) => read()) : undefined;
  return completed(skimmed, rest ?? []);
}

/** With no pause, however long a list is. The running bot skims, and then calls `readRest`. */
export function readMessage(text: string, context: ReadingContext): Reading {
  return readAtOnce(skimMessage(text, context));
}

export function readTodoCommand(text: string, context: ReadingContext): Reading {
  return readAtOnce(skimTodoCommand(text, context));
}

/** The text as one to-do, whatever it looks like. */
export function readDraft(wireText: string, context: ReadingContext): TodoDraft {
  const text = withChannelTags(wireText);
  const { first, rest } = splitFirstLine(text);
  return draftWithEdgeMarks(oneDraft(fold(first), rest, calendarOf(context)), text);
}

/**
 * Compiles the patterns, which messages would otherwise wait for. It pauses after each sample, so they can go first, and
 * awaits `mayGoOn` before each piece of work.
 */
export async function warmUp(signal?: AbortSignal, mayGoOn?: () => Promise<void>): Promise<void> {
  const context: ReadingContext = { now: new Date(), zone: 'Europe/Berlin', locale: 'en-US' };
  // V8 compiles a pattern again for text beyond Latin-1, such as a mention.
  for (const sample of [...SAMPLES, ...SAMPLES.map((text) => `${text} <@U0>`)]) {
    await sleep(WARM_UP_PAUSE_MS);
    if (signal?.aborted) return;
    await compilePatterns(mayGoOn);
    await mayGoOn?.();
    readMessage(sample, context);
    readTodoCommand(sample, context);
  }
}

const ASKS_FOR_TODO =
  /^(?:please )?add\b|\b(?:to-?dos?|remind(?:ers?)?|tasks?|list|remember to|forget to)\b|待办|待辦|提醒|添加|记得|清单/i;

/** "Summarise the docs folder" is a to-do when jotted down. Scheduled, it is Errand's job unless it asks for a to-do. */
export function skimScheduled(text: string, context: ReadingContext): Reading {
  const reading = skimMessage(text, context);
  const isGuess = reading.meaning.intent === 'todo.add' && !ASKS_FOR_TODO.test(text);
  return isGuess ? { ...reading, meaning: { intent: 'unknown', smallTalk: null } } : reading;
}
