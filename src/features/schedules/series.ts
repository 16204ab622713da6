import { type Due, hasTime, inZone, wallClock } from '../../lib/time/due.ts';
import { nextOccurrence } from '../../lib/time/recurrence.ts';
import type { ScheduleSeries } from './schedule.ts';

const DEFAULT_TIME = 'T09:00:00';

export function seriesFrom(due: Due, rule: string | null, zone: string, now: Date): ScheduleSeries {
  // It is on the person's clock already. Converting it would turn a skipped 02:30 into 03:30.
  const start = hasTime(due) ? due.slice(0, 19) : due + DEFAULT_TIME;
  if (rule === null)
    return {
      rule,
      start: inZone(hasTime(due) ? due : start, zone)
        .toJSDate()
        .toISOString(),
      zone,
    };
  if (inZone(start, zone).toJSDate() > now) return { rule, start, zone };
  // A start that has passed would use up one of "3 times".
  const next = nextOccurrence({ rule: rule.replace(/;COUNT=\d+/, ''), start, zone }, now);
  return { rule, start: next && rule.includes('COUNT=') ? wallClock(next, zone) : start, zone };
}

export function nextRun({ rule, start, zone }: ScheduleSeries, after: Date): Date | null {
  const next = rule === null ? start : nextOccurrence({ rule, start, zone }, after);
  return next !== null && new Date(next) > after ? new Date(next) : null;
}
