import type { Schema } from './json-schema.ts';
import type { Period } from './periods.ts';

const ENDS: Record<string, string> = { from: 'to', start: 'end', since: 'until', after: 'before', begin: 'end' };
const TIME_WORDS = ['date', 'day', 'time', 'due', 'since', 'until', 'deadline', 'at'];

function wordsOf(name: string): string[] {
  return name.split(/[_-]|(?=[A-Z])/).map((word) => word.toLowerCase());
}

function isEnd(name: string): boolean {
  return wordsOf(name).some((word) => Object.values(ENDS).includes(word));
}

/** The property that closes the range which `name` opens: `dueTo` for `dueFrom`. */
export function endOf(name: string, properties: Record<string, Schema>): string | undefined {
  const words = wordsOf(name);
  const wanted = words.map((word) => (Object.hasOwn(ENDS, word) ? ENDS[word] : word)).join();
  return wanted === words.join() ? undefined : Object.keys(properties).find((key) => wordsOf(key).join() === wanted);
}

export function takesTime(options: Schema[], name: string): boolean {
  const words = wordsOf(name);
  const bounds = isEnd(name) || words.some((word) => Object.hasOwn(ENDS, word));
  return options.some(({ format, description = '' }) => {
    if (format) return format === 'date' || format === 'date-time';
    return (
      /ISO.?8601|YYYY-MM-DD/i.test(description) ||
      TIME_WORDS.includes(words.at(-1) ?? '') ||
      (bounds && /\bdate\b/i.test(`${words.join(' ')} ${description}`))
    );
  });
}

/** The period's start or end, as the field's name asks, in the form that its schema asks. */
export function written({ start, end }: Period, name: string, options: Schema[]): string | null {
  const time = isEnd(name) ? end : start;
  const isMoment = start.equals(end);
  const formats = options.flatMap(({ format }) => format ?? []);
  const dayOnly =
    formats.length > 0
      ? !formats.includes('date-time')
      : options.some(({ description }) => /YYYY-MM-DD(?![T ]H)/i.test(description ?? ''));
  const asDay = dayOnly || (!isMoment && (formats.includes('date') || formats.length === 0));
  return asDay ? time.toISODate() : time.startOf('second').toUTC().toISO({ suppressMilliseconds: true });
}
