import type { ReadingContext } from './reading.ts';
import { DAY_MS, formatWallTime, wallTimeAt } from './wall-clock.ts';

/** Days since 1970-01-01, in no zone. */
export type Day = number;

export type DateOrder = 'day-first' | 'month-first' | null;

/** The person's present, against which every phrase is resolved. */
export interface Calendar {
  now: number;
  zone: string;
  today: Day;
  /** Since local midnight. */
  seconds: number;
  order: DateOrder;
  isWorkingDay(day: Day): boolean;
}

export const FRIDAY = 5;
export const SATURDAY = 6;
export const SUNDAY = 7;

const orders = new Map<string, DateOrder>();

function orderOf(locale: string | undefined): DateOrder {
  if (!locale) return null;
  if (!orders.has(locale)) orders.set(locale, lookUpOrder(locale.replace('_', '-')));
  return orders.get(locale) ?? null;
}

function lookUpOrder(locale: string): DateOrder {
  try {
    // For a locale that it does not know, Intl would answer with the machine's own.
    if (Intl.DateTimeFormat.supportedLocalesOf(locale).length === 0) return null;
  } catch {
    return null;
  }
  const fields = new Intl.DateTimeFormat(locale).formatToParts(0).map(({ type }) => type);
  return fields.indexOf('day') < fields.indexOf('month') ? 'day-first' : 'month-first';
}

export function presentIn(now: number, zone: string): Pick<Calendar, 'today' | 'seconds'> {
  const wall = wallTimeAt(now, zone);
  const today = Math.floor(wall / DAY_MS);
  return { today, seconds: Math.floor((wall - today * DAY_MS) / 1000) };
}

export function calendarOf({ now, zone, locale, isWorkingDay }: ReadingContext): Calendar {
  // "In 999 business days" asks about each day, for each reading that is tried.
  const working: Record<Day, boolean> = {};
  return {
    now: now.getTime(),
    zone,
    ...presentIn(now.getTime(), zone),
    order: orderOf(locale),
    isWorkingDay(day) {
      working[day] ??= isWorkingDay ? isWorkingDay(formatDay(day)) : weekdayOf(day) <= FRIDAY;
      return working[day];
    },
  };
}

/** A month or day out of range rolls over: day 0 is the last of the month before. */
export function dayFrom(year: number, month: number, day: number): Day {
  return Date.UTC(year, month - 1, day) / DAY_MS;
}

export function existingDay(year: number, month: number, day: number): Day | null {
  const found = dayFrom(year, month, day);
  const fields = fieldsOf(found);
  return fields.month === month && fields.day === day ? found : null;
}

export function fieldsOf(day: Day): { year: number; month: number; day: number } {
  const date = new Date(day * DAY_MS);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

export function formatDay(day: Day): string {
  return formatWallTime(day * DAY_MS).slice(0, 10);
}

/** Monday is 1. */
export function weekdayOf(day: Day): number {
  return ((((day + 3) % 7) + 7) % 7) + 1;
}

export function onOrAfter(day: Day, weekday: number): Day {
  return day + ((weekday - weekdayOf(day) + 7) % 7);
}

/** Weeks run from Monday to Sunday. */
export function inWeekOf(day: Day, weekday: number): Day {
  return day - weekdayOf(day) + weekday;
}

export function startOfMonth(day: Day, monthsAhead = 0): Day {
  const { year, month } = fieldsOf(day);
  return dayFrom(year, month + monthsAhead, 1);
}

export function endOfMonth(day: Day, monthsAhead = 0): Day {
  return startOfMonth(day, monthsAhead + 1) - 1;
}

/** A month after 31 January is the end of February. */
export function addMonths(day: Day, months: number): Day {
  return Math.min(startOfMonth(day, months) + fieldsOf(day).day - 1, endOfMonth(day, months));
}

/** In the month of `day`; -1 is the last. Null when the month has no fifth one. */
export function nthWeekday(day: Day, weekday: number, nth: number): Day | null {
  if (nth < 0) return onOrAfter(endOfMonth(day) - 6, weekday);
  const found = onOrAfter(startOfMonth(day), weekday) + 7 * (nth - 1);
  return found <= endOfMonth(day) ? found : null;
}

/** Ends the search in a calendar that has no working day. */
const LONGEST_BREAK = 60;

export function addWorkingDays(calendar: Calendar, from: Day, count: number): Day {
  const step = Math.sign(count);
  let day = from;
  for (let left = Math.abs(count); left > 0; left -= 1) {
    const limit = day + step * LONGEST_BREAK;
    do day += step;
    while (day !== limit && !calendar.isWorkingDay(day));
  }
  return day;
}

/** The first day, from today on, that a yearly event falls on. */
export function comingYearly(today: Day, inYear: (year: number) => Day | null): Day | null {
  const { year } = fieldsOf(today);
  // Eight years is the longest wait for a 29 February.
  for (let ahead = 0; ahead <= 8; ahead += 1) {
    const day = inYear(year + ahead);
    if (day !== null && day >= today) return day;
  }
  return null;
}

/** The last day before today that a yearly event fell on. */
export function latestYearly(today: Day, inYear: (year: number) => Day | null): Day | null {
  const { year } = fieldsOf(today);
  const day = inYear(year);
  return day !== null && day < today ? day : inYear(year - 1);
}
