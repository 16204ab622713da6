import { finished } from 'node:stream/promises';
import { CsvError, parse } from 'csv-parse';
import { giveWay } from '../../../lib/async/give-way.ts';
import { unguardFormulas } from './formula-guard.ts';

export interface CsvRecord {
  /** As a spreadsheet numbers it: empty rows count, line breaks inside a cell do not. */
  row: number;
  cells: string[];
}

export interface ParsedRecords {
  /** Without empty rows. */
  records: CsvRecord[];
  rowCount: number;
  /** The row at which a misplaced quote stopped the reading. */
  brokenRow: number | null;
}

/** A value further right is reported as left over. */
export const MAX_COLUMNS = 256;
const PIECE_BYTES = 2048;
const CONTROL_CODE = /[^\P{Cc}\t\n](\[[\d;]*m)?/gu;

/** Reads the first `limit` rows. Lines of `text` end in a line feed. */
export async function parseRecords(text: string, delimiter: string, limit: number): Promise<ParsedRecords> {
  const bytes = Buffer.from(text);
  const strict = await parseWith(bytes, delimiter, limit, false);
  if (strict.brokenRow === null) return strict;

  // People type quotes that the standard forbids, as in: 27" monitor.
  const relaxed = await parseWith(bytes, delimiter, limit, true);
  // A quote left open runs on to the next one and would swallow the rows between.
  const runaway = relaxed.records.find(({ row, cells }) => row >= Number(strict.brokenRow) && cells.some(isRunaway));
  return runaway ? { ...relaxed, brokenRow: runaway.row } : relaxed;
}

function isRunaway(cell: string): boolean {
  return cell.startsWith('"') && cell.includes('\n');
}

async function parseWith(
  bytes: Buffer,
  delimiter: string,
  limit: number,
  relaxQuotes: boolean,
): Promise<ParsedRecords> {
  const records: CsvRecord[] = [];
  let row = 0;
  const parser = parse({
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: relaxQuotes,
    // The rest of a row is one cell, however many separators it has.
    ignore_last_delimiters: MAX_COLUMNS + 1,
    ltrim: true,
    rtrim: !relaxQuotes,
    on_record: (given: string[]): null => {
      if (row === limit) return null;
      row += 1;
      const cells = given.map((cell, at) => (at === MAX_COLUMNS ? firstValue(cell, delimiter) : cell));
      if (cells.some((cell) => cell.trim())) records.push({ row, cells: cells.map((cell) => cell && cleanCell(cell)) });
      return null;
    },
  });
  const failure = finished(parser.resume()).catch((error: unknown) => error);
  for (let at = 0; at < bytes.length && row < limit && !parser.errored; at += PIECE_BYTES) {
    await giveWay();
    await new Promise((written) => parser.write(bytes.subarray(at, at + PIECE_BYTES), written));
  }
  const isCut = row === limit;
  parser.end();
  const error = await failure;
  if (error && !(error instanceof CsvError)) throw error;
  return { records, rowCount: row, brokenRow: error && !isCut ? row + 1 : null };
}

function firstValue(rest: string, delimiter: string): string {
  return new RegExp(`[^\\s"${delimiter}][^"${delimiter}]*`).exec(rest)?.[0] ?? '';
}

/** Text pasted from a terminal or a web page brings colour codes and no-break spaces. */
export function cleanCell(cell: string): string {
  const text = cell.replace(CONTROL_CODE, '').replaceAll('\u00a0', ' ');
  return unguardFormulas(text.trim());
}
