import { z } from 'zod';
import { wholeNumber } from './shapes.ts';

export function pageQuery(cursor: z.ZodType<string>) {
  return z.strictObject({
    limit: wholeNumber(1, 100).default(20),
    cursor: cursor.optional().describe('The `next` of the page before'),
  });
}

export const numericCursor = z.string().regex(/^\d{1,18}$/, 'Give the "next" of the page before');

export function pageSchema<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), next: z.string().nullable().describe('Null on the last page') });
}

/** `rows` were read with a limit one higher, which tells whether another page follows. */
export function pageOf<Row>(
  rows: Row[],
  limit: number,
  cursorOf: (row: Row) => string,
): { items: Row[]; next: string | null } {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next: last !== undefined && rows.length > limit ? cursorOf(last) : null };
}
