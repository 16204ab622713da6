import { DateTime } from 'luxon';

export const WEEKDAYS = ['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU'];

type Parts = Map<string, string>;

/** The rule with the day and time of one occurrence replaced by those of another. Both are wall-clock times. */
export function moveRule(rule: string, from: string, to: string): string {
  const parts = partsOf(rule);
  const [old, next] = [calendar(from), calendar(to)];
  if (parts.has('BYSETPOS') || /\d/.test(parts.get('BYDAY') ?? '')) {
    if (!old.hasSame(next, 'day')) moveNthWeekday(parts, old, next);
  } else {
    swap(parts, 'BYDAY', [weekdayOf(old)], weekdayOf(next));
  }
  swap(parts, 'BYMONTHDAY', [old.day, daysFromEnd(old)], next.day, [daysFromEnd(next)]);
  swap(parts, 'BYMONTH', [old.month], next.month);
  swap(parts, 'BYYEARDAY', [old.ordinal], next.ordinal);
  swap(parts, 'BYWEEKNO', [old.weekNumber], next.weekNumber);
  if (to.includes('T')) {
    swap(parts, 'BYHOUR', [old.hour], next.hour);
    swap(parts, 'BYMINUTE', [old.minute], next.minute);
  }
  return ruleOf(parts);
}

/** The rule as it reads in a zone where the day `from` is the day `to`. */
export function shiftRule(rule: string, from: string, to: string): string {
  if (from === to) return rule;
  const parts = partsOf(rule);
  const days = parts.get('BYDAY');
  if (days === undefined || /\d/.test(days) || parts.has('BYSETPOS')) {
    // The day before the first is the last, whatever the month's length.
    if (parts.get('BYMONTHDAY') === '1' && to < from && !parts.has('BYMONTH'))
      return ruleOf(parts.set('BYMONTHDAY', '-1'));
    return moveRule(rule, from, to);
  }
  const shift = calendar(to).weekday - calendar(from).weekday + 7;
  const shifted = days.split(',').map((day) => WEEKDAYS[(WEEKDAYS.indexOf(day) + shift) % 7]);
  return ruleOf(parts.set('BYDAY', shifted.join(',')));
}

function moveNthWeekday(parts: Parts, old: DateTime, next: DateTime): void {
  // Not every month has a fifth Friday, so that one is taken as the last.
  const nth = (day: DateTime): string => `${day.day > 28 ? -1 : Math.ceil(day.day / 7)}${weekdayOf(day)}`;
  const fromEnd = (day: DateTime): string => `${Math.floor(daysFromEnd(day) / 7)}${weekdayOf(day)}`;
  if (parts.delete('BYSETPOS')) parts.set('BYDAY', nth(next));
  else swap(parts, 'BYDAY', [nth(old), fromEnd(old)], nth(next), [fromEnd(next)]);
}

/** In a part's list of values, replaces any spelling of the old one, unless the new one is there in some spelling. */
function swap<Value>(parts: Parts, name: string, old: Value[], next: Value, nextSpellings: Value[] = []): void {
  const values = parts.get(name)?.replaceAll('+', '').split(',');
  if (!values || [next, ...nextSpellings].some((value) => values.includes(String(value)))) return;
  const kept = values.length > 1 ? values.filter((value) => !old.map(String).includes(value)) : [];
  parts.set(name, [...kept, next].join(','));
}

function calendar(wallClock: string): DateTime {
  return DateTime.fromISO(wallClock, { zone: 'utc' });
}

function weekdayOf(day: DateTime): string {
  return WEEKDAYS[day.weekday - 1] ?? '';
}

/** -1 on the last day of a month. */
function daysFromEnd(day: DateTime): number {
  return day.day - day.endOf('month').day - 1;
}

function partsOf(rule: string): Parts {
  const parts = rule.toUpperCase().split(';').filter(Boolean);
  return new Map(parts.map((part) => part.split('=') as [string, string]));
}

function ruleOf(parts: Parts): string {
  return [...parts].map((part) => part.join('=')).join(';');
}
