import type { NewTimer } from '../../src/core/types/timer.ts';
import { addDays, inZone, toDue, today } from '../../src/lib/time/due.ts';
import type { DigestSettings } from './contract/list.ts';
import { WEEKDAYS } from './rule-days.ts';

export const DEFAULT_DIGEST: DigestSettings = {
  enabled: true,
  time: '09:00',
  days: [1, 2, 3, 4, 5, 6, 7],
  pausedUntil: null,
};

/** The first digest after `now`, and how they go on from there. */
export function nextDigest(digest: DigestSettings, zone: string, now: Date): Pick<NewTimer, 'dueAt' | 'repeat'> | null {
  if (!digest.enabled) return null;
  const rule = `FREQ=WEEKLY;BYDAY=${WEEKDAYS.filter((_day, index) => digest.days.includes(index + 1)).join(',')}`;
  const currentDay = today(now, zone);
  const firstDay = digest.pausedUntil && digest.pausedUntil > currentDay ? digest.pausedUntil : currentDay;
  for (let ahead = 0; ahead <= 7; ahead += 1) {
    const start = `${addDays(firstDay, ahead)}T${digest.time}:00`;
    const time = inZone(start, zone);
    if (digest.days.includes(time.weekday) && time.toJSDate() > now) {
      return { dueAt: toDue(time), repeat: { rule, start, zone, leadMinutes: 0 } };
    }
  }
  return null;
}
