const FREQUENCIES = ['HOURLY', 'DAILY', 'WEEKLY', 'MONTHLY', 'YEARLY'] as const;
export type Frequency = (typeof FREQUENCIES)[number];

const WEEKDAY_CODES = ['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU'];

export interface RuleDay {
  /** Monday is 1. */
  weekday: number;
  /** Which one of the month or year; -1 is the last. */
  nth?: number;
}

/** The parts of an RRULE that Errand writes or puts into words. */
export interface RepeatRule {
  frequency: Frequency;
  interval?: number;
  months?: number[];
  monthDays?: number[];
  days?: RuleDay[];
  hours?: number[];
  positions?: number[];
  count?: number;
  /** As written: `20261231`, `20261231T090000` or `20261231T090000Z`. */
  until?: string;
}

function numbers(least: number, most: number, limit = 400): (value: string) => boolean {
  return (value) => {
    const items = value.split(',');
    const fits = (item: number): boolean => item >= least && item <= most && (item !== 0 || least === 0);
    return items.length <= limit && items.every((item) => /^[+-]?\d{1,4}$/.test(item) && fits(Number(item)));
  };
}

function isUntil(value: string): boolean {
  if (!/^\d{8}(?:T(?:[01]\d|2[0-3])[0-5]\d[0-5]\dZ?)?$/.test(value)) return false;
  const day = untilDay(value);
  return new Date(day).toJSON()?.startsWith(day) ?? false;
}

const MAX_COUNT = 1000;
const MAX_INTERVAL = 1000;

const CHECKS = new Map<string, (value: string) => boolean>([
  ['FREQ', (value) => FREQUENCIES.some((frequency) => frequency === value)],
  ['INTERVAL', numbers(1, MAX_INTERVAL, 1)],
  ['COUNT', numbers(1, MAX_COUNT, 1)],
  ['UNTIL', isUntil],
  ['WKST', (value) => WEEKDAY_CODES.includes(value)],
  ['BYDAY', (value) => value.split(',').every((day) => /^(?:[+-]?[1-5]\d?)?(?:MO|TU|WE|TH|FR|SA|SU)$/.test(day))],
  ['BYMONTH', numbers(1, 12)],
  ['BYMONTHDAY', numbers(-31, 31)],
  ['BYYEARDAY', numbers(-366, 366)],
  ['BYWEEKNO', numbers(-53, 53)],
  ['BYSETPOS', numbers(-366, 366)],
  ['BYHOUR', numbers(0, 23)],
  // A second minute or second would make the rule fire more than once an hour.
  ['BYMINUTE', numbers(0, 59, 1)],
  ['BYSECOND', numbers(0, 59, 1)],
]);

/** `20261231T090000Z` gives `2026-12-31`. */
export function untilDay(until: string): string {
  return `${until.slice(0, 4)}-${until.slice(4, 6)}-${until.slice(6, 8)}`;
}

export function withoutParts(rule: string, ...names: string[]): string {
  return rule
    .toUpperCase()
    .split(';')
    .filter((part) => !names.some((name) => part.startsWith(`${name}=`)))
    .join(';');
}

/** Null when the text is no RRULE, or one that comes more often than hourly. */
export function parseRule(text: string): RepeatRule | null {
  const parts = new Map<string, string>();
  for (const part of text.toUpperCase().split(';')) {
    const [name = '', value = '', extra] = part.split('=');
    if (extra !== undefined || parts.has(name) || !CHECKS.get(name)?.(value)) return null;
    parts.set(name, value);
  }
  const frequency = FREQUENCIES.find((known) => known === parts.get('FREQ'));
  if (!frequency || (parts.has('COUNT') && parts.has('UNTIL'))) return null;
  const list = (name: string): number[] | undefined => parts.get(name)?.split(',').map(Number);
  return {
    frequency,
    interval: list('INTERVAL')?.[0],
    months: list('BYMONTH'),
    monthDays: list('BYMONTHDAY'),
    days: parts.get('BYDAY')?.split(',').map(parseDay),
    hours: list('BYHOUR'),
    positions: list('BYSETPOS'),
    count: list('COUNT')?.[0],
    until: parts.get('UNTIL'),
  };
}

function parseDay(code: string): RuleDay {
  return { weekday: WEEKDAY_CODES.indexOf(code.slice(-2)) + 1, nth: Number(code.slice(0, -2)) || undefined };
}

export function formatRule(rule: RepeatRule): string {
  const parts = {
    FREQ: rule.frequency,
    INTERVAL: rule.interval === 1 ? undefined : rule.interval,
    BYMONTH: rule.months,
    BYMONTHDAY: rule.monthDays,
    BYDAY: rule.days?.map(({ weekday, nth }) => `${nth ?? ''}${WEEKDAY_CODES[weekday - 1]}`),
    BYHOUR: rule.hours,
    BYSETPOS: rule.positions,
    COUNT: rule.count,
    UNTIL: rule.until,
  };
  return Object.entries(parts)
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`))
    .join(';');
}

export function onWeekdays(weekdays: number[]): RuleDay[] {
  return [...new Set(weekdays)].sort().map((weekday) => ({ weekday }));
}

export const WORKING_WEEK: RuleDay[] = onWeekdays([1, 2, 3, 4, 5]);
export const WEEKEND: RuleDay[] = onWeekdays([6, 7]);

export function areSameDays(days: RuleDay[] | undefined, others: RuleDay[]): boolean {
  const isAmong = (other: RuleDay): boolean => days?.some((day) => !day.nth && day.weekday === other.weekday) ?? false;
  return days?.length === others.length && others.every(isAmong);
}

/** A monthly day that short months lack falls on their last day, where a plain RRULE would skip those months. */
export function onMonthDay(day: number): Pick<RepeatRule, 'monthDays' | 'positions'> {
  if (day === 31) return { monthDays: [-1] };
  if (day <= 28) return { monthDays: [day] };
  return { monthDays: [28, 29, 30].filter((candidate) => candidate <= day), positions: [-1] };
}

/** The days of the month as a person would name them: the inverse of `onMonthDay`. */
export function spokenMonthDays({ monthDays = [], positions }: RepeatRule): number[] {
  return positions?.[0] === -1 ? monthDays.slice(-1) : monthDays;
}
