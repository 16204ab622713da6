import type { Meaning, TodoDraft } from '../../../../src/features/todos/language/reading.ts';
import { wallClock } from '../../../../src/lib/time/due.ts';
import type { ReadingContext, Timing } from '../../../../src/lib/time/reading.ts';

/** Wednesday 4 March 2026, 10:15 in Berlin. */
export const context: ReadingContext = { now: new Date('2026-03-04T10:15:00+01:00'), zone: 'Europe/Berlin' };

/** A timing in one line: `2026-03-05 10:00`, `A or B`, `impossible`, with any rule after it. */
export function brief({ due, options, problem, recurrence }: Timing, zone = context.zone): string {
  const days = (due ? [due] : options).map((day) => wallClock(day, zone).slice(0, 16).replace('T', ' '));
  return [days.join(' or '), problem?.kind, recurrence].filter(Boolean).join(' ');
}

export function draftsIn(meaning: Meaning): TodoDraft[] {
  if (meaning.intent !== 'todo.add') throw new Error(`Expected todo.add, not ${meaning.intent}.`);
  return meaning.drafts;
}

/** Rows of cells from lines such as `tomorrow | 2026-03-05`. */
export function table(text: string): string[][] {
  return text
    .trim()
    .split('\n')
    .map((line) => line.split('|').map((cell) => cell.trim()));
}

export const ids = (...numbers: number[]) => ({ kind: 'numbers', numbers });
export const named = (words: string) => ({ kind: 'words', words });
export const inSight = { kind: 'context' };
