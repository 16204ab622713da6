import type { PortableTodo } from '../../../../servers/todos/contract/todo.ts';
import { type Due, hasTime, inZone, isValidZone, toDue, wallClock } from '../../../lib/time/due.ts';
import type { ReadingContext, Timing } from '../../../lib/time/reading.ts';
import { isValidRule } from '../../../lib/time/recurrence.ts';
import { readTiming } from '../../../lib/time/time-alone.ts';
import type { ImportCell } from '../wording/import-problems.en.ts';
import { Unreadable } from './problems.ts';

export type Schedule = Pick<PortableTodo, 'due' | 'recurrence'>;

export const MAX_SCHEDULE_LENGTH = 200;
const ZONE_NAME = /\b[A-Z][a-z]+(\/[A-Z][\w-]+)+$/;
const NO_REPEAT = /^(no?|false|0|once|does not repeat|否|不重复|不重複)$/i;
const SPEAKS_OF_REPEAT = /\bevery\b|\beach\b|每/i;

/** A due date in words, such as "tomorrow at 9" or "every Monday". A zone in the cell outranks the row's. */
export function readDueWords(cell: ImportCell, rowZone: string, context: ReadingContext): Schedule {
  if (cell.value.length > MAX_SCHEDULE_LENGTH) throw new Unreadable({ kind: 'bad_date', ...cell });
  const named = ZONE_NAME.exec(cell.value)?.[0];
  const zone = named && isValidZone(named) ? named : rowZone;
  const timing = timingOf(cell, { ...context, zone });
  if (timing.options.length > 0) {
    const readings = timing.options.map((option) => wallClock(option, zone).slice(0, 16).replace('T', ' '));
    throw new Unreadable({ kind: 'ambiguous_date', ...cell, readings });
  }
  if (timing.recurrence || timing.problem?.kind === 'unsupported' || SPEAKS_OF_REPEAT.test(cell.value)) {
    return seriesOf(cell, zone === context.zone ? timing : timingOf(cell, context));
  }
  // The reader picks what it knows out of a sentence, so a cell that it read only in part must not pass.
  const year = /\b(19|20)\d\d\b/.exec(cell.value)?.[0] ?? '';
  if (!timing.due?.startsWith(year) || !timing.stated.day) throw new Unreadable({ kind: 'bad_date', ...cell });
  return { due: hasTime(timing.due) ? toDue(inZone(timing.due, context.zone)) : timing.due, recurrence: null };
}

/** A cell of the repeat column: an RRULE or words. */
export function readRepeat(cell: ImportCell, due: Due | null, context: ReadingContext): Schedule {
  if (cell.value.length > MAX_SCHEDULE_LENGTH) throw new Unreadable({ kind: 'bad_repeat', ...cell });
  if (NO_REPEAT.test(cell.value)) return { due, recurrence: null };
  if (/FREQ=/i.test(cell.value)) {
    const recurrence = cell.value.toUpperCase().replace(/^RRULE:|\s|;$/g, '');
    if (!isValidRule(recurrence)) throw new Unreadable({ kind: 'bad_repeat', ...cell });
    if (!due) throw new Unreadable({ kind: 'needs_date', ...cell });
    return { due, recurrence };
  }
  // "Weekly" means on the weekday of the due date, not of the import.
  const now = due ? inZone(due, context.zone).startOf('day').toJSDate() : context.now;
  const series = seriesOf(cell, timingOf(cell, { ...context, now }));
  if (!due) return series;
  if (hasTime(due) || !hasTime(series.due)) return { ...series, due };
  return { ...series, due: toDue(inZone(due + wallClock(series.due, context.zone).slice(10), context.zone)) };
}

function seriesOf(cell: ImportCell, { due, recurrence }: Timing): { due: Due; recurrence: string } {
  if (!due || !recurrence) throw new Unreadable({ kind: 'bad_repeat', ...cell });
  return { due, recurrence };
}

function timingOf(cell: ImportCell, context: ReadingContext): Timing {
  // Todoist's "every!" counts from completion and "ev" is its short form; both become a plain repeat.
  return readTiming(cell.value.replace(/^(every!|ev!?) /i, 'every '), context);
}
