import type { DateTime } from 'luxon';
import type { Language } from '../../lib/text/language.ts';
import { type Due, hasTime, inZone, today } from '../../lib/time/due.ts';
import { messages } from './index.ts';

export interface Viewpoint {
  zone: string;
  language: Language;
  now: Date;
}

/** Never "tomorrow": a message is still there the day after. */
export function formatDue(due: Due, { zone, language, now }: Viewpoint): string {
  const time = inZone(due, zone);
  const year = time.year === Number(today(now, zone).slice(0, 4)) ? null : time.year;
  const day = messages(language).date.day({ weekday: time.weekday, month: time.month, day: time.day, year });
  return hasTime(due) ? `${day} ${clockTime(time)}` : day;
}

/** For a message that people in other zones read too. */
export function formatMoment(moment: string, viewpoint: Viewpoint): string {
  return `${formatDue(moment, viewpoint)} (${inZone(moment, viewpoint.zone).toFormat('ZZZZ', { locale: 'en-US' })})`;
}

export function formatClock(due: Due, zone: string): string {
  return clockTime(inZone(due, zone));
}

function clockTime({ hour, minute }: DateTime): string {
  return `${String(hour).padStart(2, '0')}:${String(minute).padStart(2, '0')}`;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.max(1, ms)} ms`;
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}

export function shorten(text: string, limit: number): string {
  return text.length <= limit
    ? text
    : `${text
        .slice(0, limit - 1)
        .toWellFormed()
        .replace(/\uFFFD$/, '')}…`;
}
