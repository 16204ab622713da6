import ICAL from 'ical.js';
import { DateTime } from 'luxon';
import { SetupError } from '../errors.ts';
import { daysBetween, readDay } from './days.ts';

const LAST_YEAR = 2100;
const DAY_MS = 86_400_000;

/** The days of each occurrence of an event. `zone` places times that the feed gives in UTC. */
export function occurrencesOf(event: ICAL.Component, zone: string, label: string): string[][] {
  const start = timeOf(event, 'dtstart', zone, label);
  if (!start) throw new SetupError(`${label} has no start. Add a line such as DTSTART;VALUE=DATE:20270131.`);
  const duration = event.getFirstPropertyValue('duration');
  const end =
    timeOf(event, 'dtend', zone, label) ??
    start.plus({ seconds: duration instanceof ICAL.Duration ? duration.toSeconds() : 0 });
  // An end is exclusive, but many feeds give a one-day event the same start and end.
  const last = end.equals(start) ? start : end.minus({ seconds: 1 });
  return repeatShifts(event, label).map((days) =>
    daysBetween(String(start.plus({ days }).toISODate()), String(last.plus({ days }).toISODate()), label),
  );
}

/** The local clock time, held in UTC so that adding days is plain arithmetic. */
export function timeOf(event: ICAL.Component, property: string, zone: string, label: string): DateTime | null {
  // The written value, since ical.js would turn 30 February into 2 March.
  const written: unknown = event.getFirstProperty(property)?.toJSON()[3];
  if (typeof written !== 'string') return null;
  readDay(written.slice(0, 10), label);
  const time = DateTime.fromISO(written, { zone: written.endsWith('Z') ? zone : 'utc' });
  if (!time.isValid) throw new SetupError(`${label}: "${written}" is not a time. Write it as 20270131T090000.`);
  return time.setZone('utc', { keepLocalTime: true });
}

/** How many days after the first each occurrence falls. */
function repeatShifts(event: ICAL.Component, label: string): number[] {
  const rule = event.getFirstPropertyValue('rrule');
  if (!rule && !event.hasProperty('rdate')) return [0];
  // ical.js searches for ever when a daily rule matches no day.
  if (rule instanceof ICAL.Recur && !['YEARLY', 'MONTHLY', 'WEEKLY'].includes(rule.freq)) {
    throw new SetupError(`${label} repeats more often than weekly. Give it a start and an end instead.`);
  }
  const dtstart = event.getFirstPropertyValue('dtstart') as ICAL.Time;
  const dayNumber = (time: ICAL.Time): number => Date.UTC(time.year, time.month - 1, time.day) / DAY_MS;
  const expansion = new ICAL.RecurExpansion({ component: event, dtstart });
  const shifts = new Set<number>(rule ? [] : [0]);
  for (let next = expansion.next(); next && next.year <= LAST_YEAR; next = expansion.next()) {
    shifts.add(dayNumber(next) - dayNumber(dtstart));
  }
  return [...shifts];
}
