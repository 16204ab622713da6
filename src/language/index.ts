import { setTimeout as sleep } from 'node:timers/promises';
import type { Meaning, Reading, ReadingContext, Timing, TodoDraft } from '../domain/reading.ts';
import { draftWithEdgeMarks, withEdgeMarks } from './draft/edge-marks.ts';
import { oneDraft, splitFirstLine } from './draft/lines.ts';
import { meaningOfCommand } from './intent/command.ts';
import { meaningOfMessage } from './intent/message.ts';
import { SAMPLES } from './samples.ts';
import { type Folded, fold } from './text/fold.ts';
import { languageOf } from './text/language.ts';
import { type Calendar, calendarOf } from './time/calendar.ts';
import { readTimeAlone } from './time/time-alone.ts';
import { findTiming } from './time/timing.ts';

export { isNearDuplicate, titleKeywords } from './duplicates.ts';
export { decodeSlackText } from './text/slack.ts';

type Interpreter = (line: Folded, more: string, calendar: Calendar, followUp: boolean) => Meaning;

function timingIn(meaning: Meaning): Timing | undefined {
  if (meaning.intent === 'todo.add') return meaning.drafts[0]?.timing;
  if (meaning.intent === 'todo.snooze') return meaning.until;
  return meaning.intent === 'todo.edit' ? meaning.changes.timing : undefined;
}

/** Enough of a text to tell its language by. */
const LANGUAGE_SAMPLE = 400;
const WARM_UP_PAUSE_MS = 100;

function read(text: string, context: ReadingContext, interpret: Interpreter): Reading {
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

/** A DM, a mention or `/errand TEXT`, as Slack delivers it but without the bot's own mention. */
export function readMessage(text: string, context: ReadingContext): Reading {
  return read(text, context, meaningOfMessage);
}

/** What follows `/todo`. Text that is no subcommand is a new to-do. */
export function readTodoCommand(text: string, context: ReadingContext): Reading {
  return read(text, context, meaningOfCommand);
}

/** A text that is only a time: an answer to a question, a form field, a CSV cell. */
export function readTiming(text: string, context: ReadingContext): Timing {
  return readTimeAlone(fold(text), calendarOf(context)).timing;
}

/** The text as one to-do, whatever it looks like. */
export function readDraft(text: string, context: ReadingContext): TodoDraft {
  const { first, rest } = splitFirstLine(text);
  return draftWithEdgeMarks(oneDraft(fold(first), rest, calendarOf(context)), text);
}

/** Compiles the patterns, which messages would otherwise wait for. It pauses after each sample, so they can go first. */
export async function warmUp(signal?: AbortSignal): Promise<void> {
  const context: ReadingContext = { now: new Date(), zone: 'Europe/Berlin', locale: 'en-US' };
  // V8 compiles a pattern again for text beyond Latin-1, such as a mention.
  for (const sample of [...SAMPLES, ...SAMPLES.map((text) => `${text} <@U0>`)]) {
    await sleep(WARM_UP_PAUSE_MS);
    if (signal?.aborted) return;
    readMessage(sample, context);
    readTodoCommand(sample, context);
  }
}
