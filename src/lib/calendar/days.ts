import { DateTime } from 'luxon';
import { SetupError } from '../errors.ts';

const DAY_MS = 86_400_000;
const MAX_RANGE_DAYS = 366;
const YEAR_FIRST = /^(\d{4})(?:[-/.年](\d{1,2})[-/.月](\d{1,2})日?|(\d\d)(\d\d))(?:[T ]00:00(?::00(?:\.0+)?)?Z?)?$/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/;
const MONTH_NAME_FORMATS = ['d MMM yyyy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy'];

export function readDay(value: unknown, entry: string): string {
  if (value === undefined || value === null) throw new SetupError(`${entry} lacks a date. Add one such as 2027-01-31.`);
  const written = typeof value === 'object' ? JSON.stringify(value) : String(value);
  const [day, other] = new Set(readingsOf(written.normalize('NFKC').trim()).flatMap((it) => it.toISODate() ?? []));
  if (!day) throw new SetupError(`${entry}: "${written}" is not a real date. Write it as 2027-01-31.`);
  // A calendar belongs to nobody, so there is no locale to settle this.
  if (other) throw new SetupError(`${entry}: "${written}" could be ${day} or ${other}. Write it with the year first.`);
  return day;
}

function readingsOf(text: string): DateTime[] {
  const utc = (...parts: (string | undefined)[]): DateTime =>
    DateTime.utc(Number(parts[0]), Number(parts[1]), Number(parts[2]));
  const first = YEAR_FIRST.exec(text);
  if (first) return [utc(first[1], first[2] ?? first[4], first[3] ?? first[5])];
  const last = YEAR_LAST.exec(text);
  if (last) return [utc(last[3], last[1], last[2]), utc(last[3], last[2], last[1])];
  const words = text.replace(/[\s,-]+/g, ' ');
  return MONTH_NAME_FORMATS.map((format) => DateTime.fromFormat(words, format, { zone: 'utc', locale: 'en-US' }));
}

/** Both ends are included. */
export function daysBetween(first: string, last: string, entry: string): string[] {
  const start = Date.parse(first);
  const length = (Date.parse(last) - start) / DAY_MS + 1;
  if (length < 1)
    throw new SetupError(`${entry} ends on ${last}, before it starts on ${first}. Correct one of the two.`);
  if (length > MAX_RANGE_DAYS) {
    throw new SetupError(`${entry} lasts over a year, from ${first} to ${last}. Check the years, or split it.`);
  }
  return Array.from({ length }, (_, index) => new Date(start + index * DAY_MS).toISOString().slice(0, 10));
}
