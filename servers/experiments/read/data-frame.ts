import { columnOf } from './columns.ts';
import { isList, isObject, type Json, LongList, textOf } from './json-values.ts';

/** The rows of a table that pandas saved by columns, which is its default, or split. Null for any other JSON. */
export function frameRecords(document: Json): Json[] | LongList | null {
  if (!isObject(document)) return null;
  const { columns, data } = document;
  if (Array.isArray(columns) && isList(data) && isTable(data)) {
    return new LongList(function* () {
      for (const row of data) {
        if (Array.isArray(row)) yield Object.fromEntries(columns.map((name, at) => [textOf(name), row[at] ?? null]));
      }
    });
  }
  const names = Object.keys(document);
  const cells = Object.values(document);
  if (!names.some((name) => columnOf(name).holds === 'metric') || !cells.every(isObject)) return null;
  const index = Object.keys(cells[0] ?? {});
  if (index.length === 0 || !index.every((key) => /^\d+$/.test(key))) return null;
  return index.map((key) => Object.fromEntries(names.map((name, column) => [name, cells[column]?.[key] ?? null])));
}

function isTable(rows: Iterable<Json>): boolean {
  for (const row of rows) if (!Array.isArray(row)) return false;
  return true;
}
