import { DateTime } from 'luxon';
import { zoneNamed } from './zone.ts';

export function hasTime(due: Due): boolean {
  return due.length > 10;
}

export function isValidZone(zone: string): boolean {
  return zoneNamed(zone).isValid;
}

/** The due time on the person's clock; a whole day gives its start. */
export function inZone(due: Due, zone: string): DateTime {
  return DateTime.fromISO(due, { zone: zoneNamed(zone) });
}

// Not `toFormat`, which parses its pattern on each call.
function pad(value: number, width = 2): string {
  return String(value).padStart(width, '0');
}

export function toDue(time: DateTime): Due {
  const clock = [time.hour, time.minute, time.second].map((part) => pad(part)).join(':');
  return `${toDay(time)}T${clock}${time.zone.formatOffset(time.toMillis(), 'short')}`;
}

export function toDay(time: DateTime): string {
  return `${pad(time.year, 4)}-${pad(time.month)}-${pad(time.day)}`;
}

export function dayOf(due: Due, zone: string): string {
  return hasTime(due) ? toDay(inZone(due, zone)) : due;
}

export function today(now: Date, zone: string): string {
  return toDay(DateTime.fromJSDate(now, { zone: zoneNamed(zone) }));
}

export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);
}

/** The local date, or date and time, with no offset. */
export function wallClock(due: Due, zone: string): string {
  return hasTime(due) ? toDue(inZone(due, zone)).slice(0, 19) : due;
}

/** The last moment at which it is not overdue. */
export function deadlineOf(due: Due, zone: string): Date {
  return hasTime(due) ? new Date(due) : inZone(due, zone).endOf('day').toJSDate();
}

/** A whole day, `2026-12-26`, or a moment with its offset, `2026-12-26T10:00:00+08:00`. */
export type Due = string;
