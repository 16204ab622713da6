import type { Calendar, Day } from './calendar.ts';
import type { RepeatRule } from './repeat/rule.ts';

export interface WrittenDate {
  year?: number;
  month?: number;
  day: number;
  /** Set on each reading of a date such as 3/4, for the locale to choose by. */
  order?: 'day-first' | 'month-first';
}

export interface Clock {
  hour: number;
  minute: number;
  second?: number;
  /** Said with am or pm, or in 24-hour style; otherwise "3" may be 15:00. */
  settled: boolean;
  /** "Ten to one" is 12:50, in the half of the day that "one" is in. */
  minutesBefore?: number;
}

export type DayPart =
  'small hours' | 'early morning' | 'morning' | 'late morning' | 'noon' | 'afternoon' | 'evening' | 'night';

export interface Offset {
  months?: number;
  days?: number;
  workingDays?: number;
  seconds?: number;
  /** "The second Monday after" is two of weekday 1. */
  weekdays?: number;
  weekday?: number;
}

/** What a phrase says, before it is held against a calendar. Neighbouring phrases pool their facts. */
export interface Facts {
  /** Every way to read a written date. None means that it is impossible. */
  dates?: WrittenDate[];
  /** A day known by name: "tomorrow", "the end of the month". */
  day?: (calendar: Calendar) => Day | null;
  /** A day that comes once a year, such as a holiday. */
  yearly?: (year: number) => Day | null;
  weekday?: number;
  /** The first of seven days, as in "the second week of May". A weekday picks one of them. */
  weekFrom?: (calendar: Calendar) => Day | null;
  /** A month named apart from its day: "in May, on the 5th". */
  month?: number;
  /** Counted from this week, this month and this year. */
  weeksAhead?: number;
  monthsAhead?: number;
  yearsAhead?: number;
  year?: number;
  clock?: Clock;
  /** "At 9 and 17", for a repeat. */
  laterClocks?: Clock[];
  part?: DayPart;
  /** From the other facts, or else from now. */
  offset?: Offset;
  /** The offset counts from a weekday, as in "a week from Friday", and does not lead to it, as in "Friday in a week". */
  anchored?: boolean;
  zone?: string;
  repeat?: RepeatRule | 'unsupported';
}

/** What a parser found. A weak finding, such as "sat" or "morning", counts only beside another. */
export interface Finding extends Facts {
  weak?: boolean;
}

export function namesDay(facts: Facts): boolean {
  const { dates, day, yearly, weekday, weekFrom, weeksAhead, monthsAhead, offset } = facts;
  return [dates, day, yearly, weekday, weekFrom, weeksAhead, monthsAhead, offset].some((fact) => fact !== undefined);
}

export function namesTime({ clock, part, offset }: Facts): boolean {
  return clock !== undefined || part !== undefined || offset?.seconds !== undefined;
}

/** Null when both speak of the same thing, and so are two times rather than one. */
export function pool(first: Facts, second: Facts): Facts | null {
  // "Every 2 hours from 9 to 5" and "on weekdays" are one rule.
  const rules = [first.repeat, second.repeat].filter((rule) => typeof rule === 'object');
  const [hours, days] = [rules.find((rule) => rule.hours)?.hours, rules.find((rule) => rule.days && !rule.hours)];
  if (hours && days) return pool({ ...first, repeat: { ...days, hours } }, { ...second, repeat: undefined });
  const keys = Object.keys(second) as (keyof Facts)[];
  const said = keys.filter((key) => second[key] !== undefined);
  if (said.some((key) => first[key] !== undefined && first[key] !== second[key])) return null;
  return { ...first, ...Object.fromEntries(said.map((key) => [key, second[key]])) };
}

export function daysAhead(days: number): Facts {
  return { day: ({ today }) => today + days };
}

export function at(hour: number, minute = 0, second = 0): Facts {
  return { clock: { hour, minute, second, settled: true } };
}

export const END_OF_DAY = at(23, 59, 59);
export const END_OF_WORK = at(17);

export type Unit = 'second' | 'minute' | 'hour' | 'day' | 'working day' | 'week' | 'month' | 'year';

export function offsetOf(amount: number, unit: Unit): Offset {
  switch (unit) {
    case 'second':
      return { seconds: Math.round(amount) };
    case 'minute':
      return offsetOf(amount * 60, 'second');
    case 'hour':
      return offsetOf(amount * 60, 'minute');
    case 'day':
      return Number.isInteger(amount) ? { days: amount } : offsetOf(amount * 24, 'hour');
    case 'working day':
      return { workingDays: Math.ceil(amount) };
    case 'week':
      return { days: Math.round(amount * 7) };
    case 'month':
      return { months: Math.trunc(amount), days: Math.round((amount % 1) * 30) };
    case 'year':
      return offsetOf(amount * 12, 'month');
  }
}

export function sumOffsets(offsets: Offset[], sign = 1): Offset {
  const sum: Offset = {};
  for (const offset of offsets) {
    for (const key of Object.keys(offset) as (keyof Offset)[]) sum[key] = (sum[key] ?? 0) + sign * (offset[key] ?? 0);
  }
  return sum;
}

/** "Every 3 days" as a rule. */
export function repeatEvery(amount: number, unit: Unit): RepeatRule | 'unsupported' {
  if (unit === 'second') return repeatEvery(amount / 60, 'minute');
  if (unit === 'minute') return repeatEvery(amount / 60, 'hour');
  if (unit === 'year' && !Number.isInteger(amount)) return repeatEvery(amount * 12, 'month');
  if (unit === 'working day' || !Number.isInteger(amount) || amount < 1) return 'unsupported';
  const frequencies = { hour: 'HOURLY', day: 'DAILY', week: 'WEEKLY', month: 'MONTHLY', year: 'YEARLY' } as const;
  return { frequency: frequencies[unit], interval: amount };
}
