import { hasTime, inZone, wallClock } from './due.ts';
import type { ReadingContext } from './reading.ts';
import { readLeadingTime } from './time-alone.ts';

const UNTIL = /^(?:(until|till|til|to|到|至|直到)|(for))\s*/i;

/** An end that a text begins with: "until Friday 5pm …", "for 2 hours …". A day alone means its end. */
export function readUntil(
  text: string,
  context: ReadingContext,
): { until: Date | null; rest: string } | { unreadable: true } {
  const [opening, until, span] = UNTIL.exec(text) ?? [];
  if (!opening || (/^[a-z]+$/i.test(opening) && opening.length < text.length)) return { until: null, rest: text };
  const found = readLeadingTime(`${span ? 'in ' : ''}${text.slice(opening.length)}`, context);
  // "for the migration" and "to stop deploys" are reasons.
  if (!found) return span || until?.toLowerCase() === 'to' ? { until: null, rest: text } : { unreadable: true };
  const { due, recurrence } = found.timing;
  if (!due || recurrence) return { unreadable: true };
  const start = inZone(due, context.zone);
  const end = hasTime(due)
    ? start
    : span
      ? inZone(`${due}T${wallClock(context.now.toISOString(), context.zone).slice(11)}`, context.zone)
      : start.endOf('day').startOf('minute');
  return end.toJSDate() > context.now ? { until: end.toJSDate(), rest: found.rest } : { unreadable: true };
}
