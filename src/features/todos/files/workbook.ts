import { openWorkbook, type Sheet, WorkbookError } from '../../../lib/documents/read-xlsx.ts';
import { findColumns, headerScore } from './columns.ts';
import { MAX_IMPORT_BYTES, MAX_IMPORT_ROWS, MAX_UNPACKED_BYTES } from './limits.ts';
import type { Notes } from './notes.ts';
import { onSheet, Unreadable } from './problems.ts';
import { type CsvRecord, cleanCell, MAX_COLUMNS } from './records.ts';
import { HEADER_SEARCH_ROWS, type Table, tableOf } from './table.ts';

/** A header with two known names. With one, such as "Name", a sheet may as well list people. */
const CLEARLY_A_LIST = 4;

interface Candidate {
  sheet: Sheet;
  header: CsvRecord | undefined;
  score: number;
}

/** A table for each visible sheet that holds a list. */
export async function readWorkbookTables(bytes: Uint8Array, notes: Notes): Promise<Table[]> {
  try {
    return await readTables(await openWorkbook(bytes, MAX_UNPACKED_BYTES), notes);
  } catch (error) {
    if (!(error instanceof WorkbookError)) throw error;
    if (error.kind === 'other_format') throw new Unreadable({ kind: 'not_csv', format: 'spreadsheet' });
    if (error.kind === 'too_large') throw new Unreadable({ kind: 'large_workbook', limitBytes: MAX_UNPACKED_BYTES });
    throw new Unreadable({ kind: `${error.kind}_workbook` });
  }
}

async function readTables(sheets: Sheet[], notes: Notes): Promise<Table[]> {
  const candidates: Candidate[] = [];
  for (const sheet of sheets) candidates.push(await findHeader(sheet));
  const best = Math.max(0, ...candidates.map(({ score }) => score));
  if (best === 0) {
    const first = candidates.find(({ header }) => header)?.header;
    throw new Unreadable(
      first ? { kind: 'no_header', row: first.row, value: first.cells.join(', ') } : { kind: 'no_todos' },
    );
  }

  const tables: Table[] = [];
  const left = { rows: MAX_IMPORT_ROWS, characters: MAX_IMPORT_BYTES };
  for (const { sheet, header, score } of candidates) {
    if (header && score >= Math.min(best, CLEARLY_A_LIST)) {
      const name = sheets.length > 1 ? sheet.name : undefined;
      const table = await readSheet(sheet, header, left).catch((error: unknown) => {
        throw error instanceof Unreadable ? new Unreadable(onSheet(error.problem, name)) : error;
      });
      tables.push({ ...table, sheet: name, hasFormulas: true });
    } else if (header || sheet.isHidden) notes.add('sheets_left', { column: '', value: sheet.name });
  }
  return tables;
}

/** With a score of 0, `header` is the first row. */
async function findHeader(sheet: Sheet): Promise<Candidate> {
  let best: Candidate = { sheet, header: undefined, score: 0 };
  if (sheet.isHidden) return best;
  for await (const found of sheet.rows()) {
    const header = recordOf(found);
    const score = headerScore(header.cells);
    if (!best.header || score > best.score) best = { sheet, header, score };
    if (found.row >= HEADER_SEARCH_ROWS) break;
  }
  return best;
}

async function readSheet(sheet: Sheet, header: CsvRecord, left: { rows: number; characters: number }): Promise<Table> {
  const [link = -1] = findColumns(header.cells, header.row).positions.get('link') ?? [];
  const records: CsvRecord[] = [];
  for await (const found of sheet.rows()) {
    const record = recordOf(found);
    if (record.row <= header.row || !record.cells.some(Boolean)) continue;
    const address = found.linkAt(link);
    if (address && record.cells[link]) record.cells[link] = address;
    left.characters -= record.cells.reduce((sum, cell) => sum + cell.length, 0);
    if (left.characters < 0) throw new Unreadable({ kind: 'too_large', limitBytes: MAX_IMPORT_BYTES });
    // One more row may be the totals.
    if (records.push(record) > left.rows + 1) break;
  }
  // Unlike a CSV's, a cell to the right of the header is no sign of a stray separator.
  const width = Math.max(header.cells.length, ...records.map(({ cells }) => cells.length));
  const table = tableOf(
    { ...header, cells: Array.from({ length: width }, (_, at) => header.cells[at] ?? '') },
    records,
  );
  left.rows -= table.rows.length;
  if (left.rows < 0 || records.length > left.rows + table.rows.length + 1)
    throw new Unreadable({ kind: 'too_many_rows', limit: MAX_IMPORT_ROWS });
  return table;
}

function recordOf({ row, cells }: CsvRecord): CsvRecord {
  const beyond = cells.slice(MAX_COLUMNS).find(Boolean);
  return {
    row,
    cells: [...cells.slice(0, MAX_COLUMNS), ...(beyond ? [beyond] : [])].map((cell) => cell && cleanCell(cell)),
  };
}
