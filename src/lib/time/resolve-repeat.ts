import { type Calendar, type Day, endOfMonth, fieldsOf, formatDay, weekdayOf } from './calendar.ts';
import { type Facts, namesTime } from './facts.ts';
import type { Timing } from './reading.ts';
import { isValidRule, nextOccurrence } from './recurrence.ts';
import { formatRule, onMonthDay, onWeekdays, type RepeatRule } from './repeat/rule.ts';
import { momentOf, noTiming, type Said, zoneOf } from './resolve.ts';
import { DAY, HOUR, isPossible, readingsOf, timesOf } from './resolve-clock.ts';
import { resolveDays } from './resolve-day.ts';
import { DAY_MS, formatWallTime, MINUTE_MS, wallTimeAt } from './wall-clock.ts';

/** Where a repeat begins and ends: "starting Monday", "until March 3", "10 times". */
export interface Bounds {
  first?: Day;
  last?: Day;
  count?: number;
}

function picksDays(rule: RepeatRule): boolean {
  return rule.days !== undefined || rule.monthDays !== undefined;
}

/** "Every month" and "on the 15th" are found apart; here the day becomes part of the rule. */
function withDay(rule: RepeatRule, facts: Facts, day: Day | undefined): RepeatRule {
  if (picksDays(rule)) return rule;
  const [date] = facts.dates ?? [];
  if (rule.frequency === 'WEEKLY' && facts.weekday) return { ...rule, days: onWeekdays([facts.weekday]) };
  if (day === undefined) return rule;
  const fields = fieldsOf(day);
  if (rule.frequency === 'YEARLY' && date?.month) return { ...rule, months: [fields.month], monthDays: [fields.day] };
  return rule.frequency === 'MONTHLY' && date ? { ...rule, ...onMonthDay(date.day) } : rule;
}

/** A rule runs on the person's clock, so a time in another zone, or after midnight, can fall on another weekday. */
function shiftDays(rule: RepeatRule, days: number): RepeatRule | null {
  if (days === 0 || !picksDays(rule)) return rule;
  if (rule.frequency !== 'WEEKLY') return null;
  return { ...rule, days: onWeekdays((rule.days ?? []).map(({ weekday }) => weekdayOf(weekday - 4 + days))) };
}

function withHours(rule: RepeatRule, said: Said, time: number): RepeatRule | null {
  const later = said.facts.laterClocks?.map((clock) => readingsOf(clock, undefined, said.leaning));
  // A list of hours cannot be moved to another zone's clock.
  if (!later) return rule.hours && said.facts.zone ? null : rule;
  const times = [time, ...later.map((readings) => readings.find((reading) => reading > time) ?? readings[0] ?? time)];
  // One rule has one minute for all its hours.
  if (said.facts.zone || times.some((other) => other % HOUR !== time % HOUR || other >= DAY)) return null;
  return { ...rule, hours: [...new Set(times.map((other) => Math.floor(other / HOUR)))].sort((a, b) => a - b) };
}

function firstOccurrence(rule: RepeatRule, start: string, calendar: Calendar): string | null {
  const { now, today, zone } = calendar;
  const after = start.length === 10 ? momentOf(today, 0, zone) - 1 : now - (now % MINUTE_MS) - 1;
  // "Every other Friday" begins on the coming Friday, whichever week that is in.
  const countsFromFirst = picksDays(rule) || rule.frequency === 'DAILY';
  const search = formatRule({ ...rule, interval: countsFromFirst ? 1 : rule.interval, count: undefined });
  return nextOccurrence({ rule: search, start, zone }, new Date(after));
}

export function resolveRepeat(said: Said, bounds: Bounds, calendar: Calendar): Timing {
  const { facts, words } = said;
  const stated = { day: true, time: namesTime(facts) };
  const refuse = (kind: 'impossible' | 'unsupported'): Timing => ({ ...noTiming(), stated, problem: { kind, words } });
  if (!facts.repeat || facts.repeat === 'unsupported') return refuse('unsupported');
  const days = resolveDays(facts, calendar);
  if (days?.length === 0 || (facts.clock && !isPossible(facts.clock))) return refuse('impossible');
  // A holiday that moves has no RRULE.
  if (facts.yearly && fieldsOf(facts.yearly(2030) ?? 0).day !== fieldsOf(facts.yearly(2031) ?? 0).day)
    return refuse('unsupported');
  if (days && days.length > 1) return { ...noTiming(), stated, options: days.map(formatDay) };

  const firstDay = bounds.first ?? days?.[0] ?? calendar.today;
  // "Every Monday in April" ends with April.
  const lastDay =
    bounds.last ?? (facts.month && facts.repeat.frequency !== 'YEARLY' ? endOfMonth(firstDay) : undefined);
  const until = lastDay === undefined ? undefined : formatDay(lastDay).replaceAll('-', '');
  let rule: RepeatRule | null = {
    ...withDay(facts.repeat, facts, days?.[0]),
    until,
    count: until ? undefined : bounds.count,
  };
  let start = formatDay(firstDay);
  const [time] = timesOf(facts, said.leaning);
  if (time !== undefined) {
    const wall = facts.zone
      ? wallTimeAt(momentOf(firstDay, time, zoneOf(said, calendar)), calendar.zone)
      : firstDay * DAY_MS + time * 1000;
    start = formatWallTime(wall);
    rule = shiftDays(rule, Math.floor(wall / DAY_MS) - firstDay);
    rule &&= withHours(rule, said, time);
  } else if (rule.frequency === 'HOURLY') {
    const seconds =
      firstDay > calendar.today ? 9 * HOUR : calendar.seconds - (calendar.seconds % 60) + (rule.interval ?? 1) * HOUR;
    start = formatWallTime(firstDay * DAY_MS + seconds * 1000);
    stated.time = true;
  }
  if (!rule || !isValidRule(formatRule(rule))) return refuse('unsupported');
  const due = firstOccurrence(rule, start, calendar);
  return due ? { ...noTiming(), stated, due, recurrence: formatRule(rule) } : refuse('impossible');
}
