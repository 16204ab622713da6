import { type RawBuilder, sql } from 'kysely';

// PostgreSQL refuses NUL and lone surrogates, which JSON.stringify writes as these escapes, in keys as in values.
// An escaped backslash is matched too, so that the text after it is not taken for an escape.
const UNSTORABLE_ESCAPE = /\\(?:\\|u0000|ud[89a-f][\da-f]{2})/g;

export function storableText(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}

/** The JSON that is stored for a value. */
export function storableJson(value: unknown): string {
  return JSON.stringify(value).replace(UNSTORABLE_ESCAPE, (match) => (match === '\\\\' ? match : '\uFFFD'));
}

/** A jsonb parameter. It travels as text, which both drivers pass on untouched. */
export function json<T>(value: T): RawBuilder<T> {
  return sql<T>`${value === null || value === undefined ? null : storableJson(value)}::text::jsonb`;
}
