import { type Reader, Refusal, when } from '../../../index.ts';
import { addDays, type Due, dayOf, today, wallClock } from '../../../lib/time/due.ts';
import type { Timing } from '../../../lib/time/reading.ts';
import { latestOccurrence, withUntil } from '../../../lib/time/recurrence.ts';
import type { RepeatEnd } from '../../../lib/time/repeat/end.ts';
import { parseRule, untilDay, withoutParts } from '../../../lib/time/repeat/rule.ts';
import { messages } from '../wording/index.ts';
import type { Found } from './find.ts';

const FAR_AHEAD = new Date('2200-01-01');

function lastDayOf(rule: string | null): string | null {
  const until = rule && parseRule(rule)?.until;
  return until ? untilDay(until) : null;
}

/** "Make it weekly" names no day, though it is read as starting today. The to-do then keeps its own. */
export function keepingDay({ person, now }: Reader, { due }: Found, timing: Timing): Timing {
  const namesNoDay = /^FREQ=(?:WEEKLY|MONTHLY|YEARLY)(?!.*BY)/.test(timing.recurrence ?? '');
  const startsToday = timing.due !== null && dayOf(timing.due, person.zone) === today(now, person.zone);
  const isAhead = due !== null && dayOf(due, person.zone) > today(now, person.zone);
  if (!namesNoDay || !startsToday || !isAhead) return timing;
  return { ...timing, due: timing.stated.time ? timing.due : due, stated: { ...timing.stated, day: false } };
}

/** A new repeat that says nothing of an end keeps the old one's last day, if that is still to come. */
export function keepingEnd({ person }: Reader, todo: Found, rule: string, next: Due | null): string {
  const lastDay = lastDayOf(todo.recurrence);
  const holds = lastDay && next && lastDay >= dayOf(next, person.zone) && !/UNTIL|COUNT/.test(rule);
  return holds ? withUntil(rule, lastDay) : rule;
}

/** The rule with the end that was asked for. `next` is the first of "5 more times". */
export function withEnd(reader: Reader, rule: string | null, next: Due | null, { until, goesOn }: RepeatEnd): string {
  const { problem } = messages(reader.language);
  const { zone } = reader.person;
  if (!rule || !next) throw new Refusal(problem.not_repeating);
  const endless = withoutParts(rule, 'UNTIL', 'COUNT');
  if (goesOn === 'forever') return endless;
  if (goesOn && 'times' in goesOn) {
    // A last day, since a count would also take in the occurrences that are past.
    const counted = { rule: `${endless};COUNT=${goesOn.times}`, start: wallClock(next, zone), zone };
    const last = wallClock(latestOccurrence(counted, FAR_AHEAD) ?? next, zone);
    return withUntil(rule, rule.includes('HOURLY') ? last.replaceAll(':', '') : last.slice(0, 10));
  }
  const lastDay = until ?? addDays(lastDayOf(rule) ?? today(reader.now, zone), goesOn?.days ?? 0);
  if (lastDay < dayOf(next, zone)) throw new Refusal(problem.endsTooSoon(when(reader, next)));
  return withUntil(rule, lastDay);
}
