import { SetupError } from '../errors.ts';
import { isRecord } from '../record.ts';
import { daysBetween, readDay } from './days.ts';

export interface Entry {
  /** How a message names it. */
  label: string;
  name: string;
  days: string[];
  fields: Map<string, unknown>;
}

const RANGE_MARK = /\s*(?:\.\.|~|～|–|至|到)\s*|\s+(?:to|-)\s+/;

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

/** Keys match in any case and with any separator. An unknown one is refused, since a misspelt `to` would drop days. */
export function fieldsOf(record: Record<string, unknown>, known: string[], where: string): Map<string, unknown> {
  const plain = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '');
  const fields = new Map<string, unknown>();
  for (const [written, value] of Object.entries(record)) {
    if (written.startsWith('$')) continue;
    const key = known.find((candidate) => plain(candidate) === plain(written));
    if (!key) throw new SetupError(`${where} has the unknown key "${written}". Use ${known.join(', ')}.`);
    if (fields.has(key)) throw new SetupError(`${where} has "${key}" twice. Keep one.`);
    fields.set(key, value);
  }
  return fields;
}

/** Each item is a date, a range such as `2027-10-01..2027-10-07`, or a map with `date`, or `from` and `to`. */
export function readEntries(section: string, items: unknown, moreKeys: string[] = []): Entry[] {
  return listOf(items).map((item, index) => {
    const place = `${section} entry ${index + 1}`;
    const fields = fieldsOf(isRecord(item) ? item : { date: item }, ['name', 'date', 'from', 'to', ...moreKeys], place);
    const name = String(fields.get('name') ?? '')
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim();
    const label = name ? `${place} (${name})` : place;
    return { label, name, days: daysOf(fields, label), fields };
  });
}

function daysOf(fields: Map<string, unknown>, label: string): string[] {
  const range = (first: unknown, last: unknown): string[] =>
    daysBetween(readDay(first, label), readDay(last, label), label);
  if (fields.has('from') || fields.has('to')) {
    if (fields.has('from') && fields.has('to') && !fields.has('date'))
      return range(fields.get('from'), fields.get('to'));
    throw new SetupError(`${label} is neither one day nor a range. Give either "date", or both "from" and "to".`);
  }
  const date = fields.get('date');
  const ends = typeof date === 'string' ? date.split(RANGE_MARK) : [];
  return ends.length === 2 ? range(ends[0], ends[1]) : [readDay(date, label)];
}
