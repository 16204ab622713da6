import { type Due, dayOf, deadlineOf, hasTime } from '../../src/lib/time/due.ts';
import { latestOccurrence, nextOccurrence, type Series } from '../../src/lib/time/recurrence.ts';
import type { StoredTodo } from './contract/list.ts';
import { leadMinutes, timedSeries, usualReminder } from './reminder.ts';

export function seriesOf({ recurrence, seriesStart }: StoredTodo, zone: string): Series | null {
  return recurrence === null || seriesStart === null ? null : { rule: recurrence, start: seriesStart, zone };
}

/** The current occurrence as a to-do of its own. Archiving stays with the series. */
export function occurrenceOf(todo: StoredTodo): StoredTodo {
  return { ...todo, recurrence: null, seriesStart: null, paused: false, alsoArchive: false, fromSeries: todo.number };
}

/** The series past its current occurrence and any missed ones; null if there is no further one. */
export function movedOn(todo: StoredTodo, zone: string, now: Date): StoredTodo | null {
  const series = seriesOf(todo, zone);
  if (!series || todo.due === null) return null;
  const due = nextOccurrence(series, new Date(Math.max(deadlineOf(todo.due, zone).getTime(), now.getTime())));
  return due === null ? null : { ...todo, due, snoozedUntil: null };
}

export function resumed(todo: StoredTodo, zone: string, now: Date): StoredTodo {
  const series = timedSeries(todo, zone);
  if (!todo.paused || !series || todo.due === null || deadlineOf(todo.due, zone) > now)
    return { ...todo, paused: false };
  const next = nextOccurrence(series, now);
  return { ...todo, paused: false, due: next === null ? todo.due : inFormOf(todo.due, next, zone) };
}

/** The series at the latest occurrence whose reminder is due; null if it is there already. */
export function caughtUp(todo: StoredTodo, zone: string, now: Date): StoredTodo | null {
  const series = seriesOf(todo, zone);
  if (!series || todo.due === null || todo.paused) return null;
  const due = latestOccurrence(series, new Date(now.getTime() + leadMinutes(todo) * 60_000));
  if (due === null || deadlineOf(due, zone) <= deadlineOf(todo.due, zone)) return null;
  return { ...todo, due, remindAt: usualReminder(todo, due, zone) };
}

function inFormOf(model: Due, moment: Due, zone: string): Due {
  return hasTime(model) ? moment : dayOf(moment, zone);
}
