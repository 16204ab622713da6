import { mapGivingWay } from '../../../lib/async/give-way.ts';
import { NOT_CALCULATED } from '../../../lib/documents/sheet-cells.ts';
import { decodeText } from '../../../lib/text/decode-text.ts';
import { type App, findColumns, headerScore } from './columns.ts';
import { MAX_IMPORT_ROWS } from './limits.ts';
import { Unreadable } from './problems.ts';
import { type CsvRecord, MAX_COLUMNS, parseRecords } from './records.ts';
import { Row } from './row.ts';

export interface Table {
  app: App | null;
  /** Its name, in a workbook that has several. */
  sheet?: string;
  hasFormulas?: boolean;
  rows: Row[];
  /** Columns that hold something and are not read. One without a header goes by its position. */
  ignoredColumns: string[];
}

/** A tab comes first, so that a list of one column keeps the commas in its titles. */
const DELIMITERS = ['\t', ',', ';', '|', '，', '；'];
export const HEADER_SEARCH_ROWS = 50;
const HEADER_SEARCH_LENGTH = 65_536;
/** Bounds the work on a file of mostly empty rows. */
const MAX_SHEET_ROWS = 5 * MAX_IMPORT_ROWS;

export async function readCsvTable(bytes: Uint8Array): Promise<Table> {
  const { text, damaged } = readText(bytes);
  const { delimiter, header } = await findHeader(text);
  const { records, rowCount, brokenRow } = await parseRecords(text, delimiter, MAX_SHEET_ROWS + 1);
  if (brokenRow !== null) throw new Unreadable({ kind: 'unclosed_quote', row: brokenRow });

  const body = records.filter(({ row }) => row > header.row);
  const table = tableOf(header, body);
  if (rowCount > MAX_SHEET_ROWS || table.rows.length > MAX_IMPORT_ROWS)
    throw new Unreadable({ kind: 'too_many_rows', limit: MAX_IMPORT_ROWS });
  const garbled = damaged && body.find(({ cells }) => cells.some((cell) => cell.includes('\uFFFD')));
  if (garbled) throw new Unreadable({ kind: 'bad_encoding', row: garbled.row });
  return table;
}

export function tableOf(header: CsvRecord, below: CsvRecord[]): Table {
  // Joined files repeat the header.
  const repeatsHeader = ({ cells }: CsvRecord): boolean =>
    cells.length > 1 && header.cells.every((name, index) => name === (cells[index] ?? ''));
  const body = below.filter((record) => !repeatsHeader(record));
  if (isFooter(body.at(-1))) body.pop();

  const { app, positions } = findColumns(header.cells, header.row);
  const read = new Set([...positions.values()].flat());
  const isFilled = (index: number): boolean => body.some(({ cells }) => cells[index]);
  return {
    app,
    rows: body.map((record) => new Row(record, header.cells, positions)),
    ignoredColumns: header.cells.flatMap((name, index) =>
      !read.has(index) && isFilled(index) ? [name || `(${index + 1})`] : [],
    ),
  };
}

/** A row of totals, or the end of a code block that was copied with the list. */
function isFooter(record: CsvRecord | undefined): boolean {
  const [first = '', ...rest] = record?.cells.filter(Boolean) ?? [];
  return (
    /^(```|(grand )?totals?[:：]?|(合计|总计|合計|總計)[:：]?)$/i.test(first) &&
    rest.every((cell) => cell === NOT_CALCULATED || /^[\d.,]+%?$/.test(cell))
  );
}

function readText(bytes: Uint8Array): { text: string; damaged: boolean } {
  const decoded = decodeText(bytes);
  if (decoded.kind === 'binary') throw new Unreadable({ kind: 'not_csv', format: decoded.format });
  if (/^\s*BEGIN:VCALENDAR/i.test(decoded.text)) throw new Unreadable({ kind: 'not_csv', format: 'calendar' });
  if (/^\s*(<(!doctype|html|\?xml)|\[?\s{0,20}\{\s*")/i.test(decoded.text.trimStart())) {
    throw new Unreadable({ kind: 'not_csv', format: 'other' });
  }
  // Excel hides a first line of "sep=;", so it does not count as a row.
  const text = decoded.text.replace(/\r{0,2}\n|\r/g, '\n').replace(/^"?sep=."?\n/i, '');
  return { text: withoutEmptyEnd(text), damaged: decoded.damaged };
}

/** A sheet whose columns were formatted to the bottom is saved with thousands of empty rows. */
function withoutEmptyEnd(text: string): string {
  let end = text.length;
  while (end > 0 && ',;\t \n'.includes(text.charAt(end - 1))) end -= 1;
  const lineEnd = text.indexOf('\n', end);
  return lineEnd < 0 ? text : text.slice(0, lineEnd);
}

/** The separator and the row that together give the most known column names. */
async function findHeader(text: string): Promise<{ delimiter: string; header: CsvRecord }> {
  const top = text.slice(0, HEADER_SEARCH_LENGTH);
  const rows: { delimiter: string; header: CsvRecord }[] = [];
  for (const delimiter of DELIMITERS) {
    const { records } = await parseRecords(top, delimiter, HEADER_SEARCH_ROWS);
    rows.push(...records.map(({ row, cells }) => ({ delimiter, header: { row, cells: cells.slice(0, MAX_COLUMNS) } })));
  }
  const candidates = await mapGivingWay(rows, (found) => ({ ...found, score: headerScore(found.header.cells) }));
  const [best] = candidates.toSorted((a, b) => b.score - a.score);
  if (!best) throw new Unreadable(text.includes('"') ? { kind: 'unclosed_quote', row: 1 } : { kind: 'no_todos' });
  if (best.score > 0) return best;
  throw new Unreadable({ kind: 'no_header', row: best.header.row, value: best.header.cells.join(', ') });
}
