import { DateTime } from 'luxon';
import { type Due, hasTime, inZone, toDue } from '../../src/lib/time/due.ts';
import { nextOccurrence, type Series } from '../../src/lib/time/recurrence.ts';
import { zoneNamed } from '../../src/lib/time/zone.ts';
import type { StoredTodo } from './contract/list.ts';

const WHOLE_DAY_TIME = 'T09:00:00';
const MINUTE_MS = 60_000;

export function isActive(todo: StoredTodo): boolean {
  return todo.status === 'open' && !todo.paused;
}

/** When something happens for this due date: at its time, or in the morning of a whole day. */
export function momentOf(due: Due, zone: string): Due {
  return hasTime(due) ? due : toDue(inZone(due + WHOLE_DAY_TIME, zone));
}

/** A to-do's series as moments, even where its occurrences are whole days. */
export function timedSeries({ recurrence, seriesStart }: StoredTodo, zone: string): Series | null {
  if (recurrence === null || seriesStart === null) return null;
  return { rule: recurrence, start: hasTime(seriesStart) ? seriesStart : seriesStart + WHOLE_DAY_TIME, zone };
}

export function leadMinutes(todo: StoredTodo): number {
  if (typeof todo.remindBefore === 'number') return todo.remindBefore;
  if (todo.due === null || !hasTime(todo.due) || todo.remindAtDue) return 0;
  return todo.priority === 'high' ? 30 : 10;
}

/** The same for two versions of a to-do exactly when the reminder set for one serves the other. */
export function reminderBasis(todo: StoredTodo, zone: string): string | null {
  if (!isActive(todo) || todo.due === null) return null;
  const when = hasTime(todo.due) ? Date.parse(todo.due) : [todo.due, zone];
  return JSON.stringify([when, leadMinutes(todo), timedSeries(todo, zone), todo.snoozedUntil]);
}

/** When the reminder for one due date comes if nothing is in its way. */
export function usualReminder(todo: StoredTodo, due: Due, zone: string): Due {
  return toDue(
    DateTime.fromMillis(Date.parse(momentOf(due, zone)) - leadMinutes(todo) * MINUTE_MS, { zone: zoneNamed(zone) }),
  );
}

/** The first regular reminder still to come. */
export function nextReminder(todo: StoredTodo, zone: string, now: Date): Due | null {
  if (!isActive(todo) || todo.due === null) return null;
  const snoozeEnd = todo.snoozedUntil === null ? 0 : Date.parse(todo.snoozedUntil);
  // A snooze stands in for every reminder up to its end.
  const earliest = snoozeEnd > now.getTime() ? snoozeEnd + leadMinutes(todo) * MINUTE_MS : now.getTime();
  const moment = firstMomentAfter(todo, todo.due, zone, new Date(earliest));
  if (moment === null || (!hasTime(todo.due) && leadMinutes(todo) === 0)) return moment;
  const usual = usualReminder(todo, moment, zone);
  return new Date(usual) > now ? usual : toDue(inZone(moment, zone));
}

function firstMomentAfter(todo: StoredTodo, due: Due, zone: string, after: Date): Due | null {
  const moment = momentOf(due, zone);
  if (new Date(moment) > after) return moment;
  const series = timedSeries(todo, zone);
  return series && nextOccurrence(series, after);
}
