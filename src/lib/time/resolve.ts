import { type Calendar, type Day, dayFrom, formatDay, presentIn } from './calendar.ts';
import type { Due } from './due.ts';
import { type DayPart, type Facts, namesDay, namesTime } from './facts.ts';
import type { Timing } from './reading.ts';
import { DAY, HOUR, isPossible, laterIn, timesOf } from './resolve-clock.ts';
import { resolveDays } from './resolve-day.ts';
import { DAY_MS, dueAt, instantOf, MINUTE_MS } from './wall-clock.ts';

export function noTiming(): Timing {
  return { due: null, recurrence: null, options: [], problem: null, stated: { day: false, time: false } };
}

/** What was said, and in what words. */
export interface Said {
  facts: Facts;
  words: string;
  leaning?: DayPart;
}

const [EVENING, LATE] = [17 * HOUR, 22 * HOUR];
const [FIRST_DAY, LAST_DAY] = [dayFrom(1900, 1, 1), dayFrom(2200, 1, 1)];

/** CST is also China's time, and IST Ireland's and Israel's: there, the person means their own clock. */
const SHARED_ABBREVIATIONS: Record<string, RegExp> = {
  'America/Chicago': /^Asia\/(?:Shanghai|Taipei|Macau|Chongqing)$/,
  'Asia/Kolkata': /^(?:Europe\/Dublin|Asia\/Jerusalem)$/,
};

export function zoneOf({ facts, words }: Said, calendar: Calendar): string {
  const isOwn = /\b[ci]st\b/i.test(words) && SHARED_ABBREVIATIONS[facts.zone ?? '']?.test(calendar.zone);
  return (!isOwn && facts.zone) || calendar.zone;
}

export function momentOf(day: Day, seconds: number, zone: string): number {
  return instantOf(day * DAY_MS + seconds * 1000, zone);
}

/** "At 3", said at 15:00:20, is still now. */
function isAhead(instant: number, { now }: Calendar): boolean {
  return instant >= now - (now % MINUTE_MS);
}

export function isPast(due: Due, calendar: Calendar): boolean {
  return due.length > 10 ? !isAhead(Date.parse(due), calendar) : due < formatDay(calendar.today);
}

function momentOnDay(day: Day, said: Said, calendar: Calendar): number {
  const { facts } = said;
  const zone = zoneOf(said, calendar);
  const shift = (facts.offset?.seconds ?? 0) * 1000;
  const times = timesOf(facts, said.leaning);
  // Said in the small hours, "tonight at 3" is in the night that is under way.
  const isThisNight = (seconds: number): boolean => day === calendar.today && seconds - DAY > calendar.seconds;
  const moments = times.map((seconds) => momentOf(day, isThisNight(seconds) ? seconds - DAY : seconds, zone) + shift);
  const ahead = moments.find((moment) => isAhead(moment, calendar));
  if (ahead !== undefined) return ahead;
  const later = day === calendar.today && facts.part && !facts.clock && laterIn(facts.part, calendar.seconds);
  if (later) return momentOf(day, later, calendar.zone);
  // On a Friday afternoon, "Friday at 9am" is next week's.
  const isBareWeekday = facts.weekday !== undefined && !namesDay({ ...facts, weekday: undefined });
  return isBareWeekday ? momentOf(day + 7, times[0] ?? 0, zone) + shift : (moments[0] ?? calendar.now);
}

function nextMoment(said: Said, calendar: Calendar): number {
  const zone = zoneOf(said, calendar);
  const today = zone === calendar.zone ? calendar.today : presentIn(calendar.now, zone).today;
  const [first, second = 0] = timesOf(said.facts, said.leaning);
  // Until the evening, "at 11" is tomorrow morning rather than late tonight.
  if (first !== undefined && second >= LATE && calendar.seconds < EVENING) {
    return (
      momentOf(isAhead(momentOf(today, first, zone), calendar) ? today : today + 1, first, zone) +
      (said.facts.offset?.seconds ?? 0) * 1000
    );
  }
  // "Midnight", said in the very minute of it, is now and not a day away.
  for (let day = first === DAY ? today - 1 : today; ; day += 1) {
    const moment = momentOnDay(day, said, calendar);
    if (isAhead(moment, calendar) || day > today) return moment;
  }
}

function duesOf(said: Said, calendar: Calendar): Due[] {
  const { facts } = said;
  const { clock, laterClocks = [], offset } = facts;
  if (laterClocks.length > 0) {
    return [clock, ...laterClocks].flatMap((each) =>
      duesOf(
        {
          ...said,
          facts: { ...facts, clock: each, part: each?.settled ? undefined : facts.part, laterClocks: undefined },
        },
        calendar,
      ),
    );
  }
  if (clock && !isPossible(clock)) return [];
  const hasTimeOfDay = clock !== undefined || facts.part !== undefined;
  const onlyShiftsClock = hasTimeOfDay && offset?.seconds !== undefined && !namesDay({ ...facts, offset: undefined });
  const days = onlyShiftsClock
    ? undefined
    : resolveDays(facts, calendar)?.filter((day) => day >= FIRST_DAY && day < LAST_DAY);
  if (!days) return hasTimeOfDay ? [dueAt(nextMoment(said, calendar), calendar.zone)] : [];
  return days.map((day) => {
    if (hasTimeOfDay) return dueAt(momentOnDay(day, said, calendar), calendar.zone);
    if (offset?.seconds === undefined) return formatDay(day);
    const from = day === calendar.today ? calendar.now : momentOf(day, calendar.seconds, calendar.zone);
    return dueAt(from + offset.seconds * 1000, calendar.zone);
  });
}

export function timingOf(dues: Due[], { facts, words }: Said, calendar: Calendar): Timing {
  const timing = { ...noTiming(), stated: { day: namesDay(facts), time: namesTime(facts) } };
  const [due, ...others] = [...new Set(dues)];
  if (due === undefined) return { ...timing, problem: { kind: 'impossible', words } };
  if (others.length > 0) return { ...timing, options: [due, ...others].sort() };
  return { ...timing, due, problem: isPast(due, calendar) ? { kind: 'past', words } : null };
}

/** The timing of something that happens once. */
export function resolveOnce(said: Said, calendar: Calendar): Timing {
  return timingOf(duesOf(said, calendar), said, calendar);
}
