import { storableText } from '../../../src/core/database/json.ts';

/** Folded here and not in SQL, where the outcome would depend on the database's locale. */
export function searchable(text: string): string {
  return storableText(text).normalize('NFKC').toLowerCase();
}
