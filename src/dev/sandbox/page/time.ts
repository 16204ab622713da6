import type { Person } from '../model.ts';

const STYLES = {
  time: { timeStyle: 'short' },
  day: { dateStyle: 'full' },
  date: { dateStyle: 'medium' },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

// Making a formatter costs far more than using one, and every message needs two.
const formatters = new Map<string, Intl.DateTimeFormat>();

/** A moment in the person's own zone and locale. */
export function formatTime(seconds: number | string, style: keyof typeof STYLES, { locale, tz }: Person): string {
  const key = [style, locale, tz].join();
  const formatter = formatters.get(key) ?? new Intl.DateTimeFormat(locale, { ...STYLES[style], timeZone: tz });
  formatters.set(key, formatter);
  const date = new Date(Number(seconds) * 1000);
  return Number.isNaN(date.getTime()) ? '' : formatter.format(date);
}
