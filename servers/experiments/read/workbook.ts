import { stringify } from 'csv-stringify/sync';
import { openWorkbook, type Sheet, WorkbookError } from '../../../src/lib/documents/read-xlsx.ts';
import { NOT_CALCULATED } from '../../../src/lib/documents/sheet-cells.ts';
import { type ReadProblem, WORKBOOK_LIMITS } from '../contract/experiment.ts';
import { type Found, type RunData, Unreadable } from '../run.ts';
import { layoutOf, readCsv } from './csv.ts';
import { Rows } from './rows.ts';
import type { Bytes } from './text.ts';

const { megabytes: MAX_MEGABYTES, unpackedMegabytes: MAX_UNPACKED_MEGABYTES } = WORKBOOK_LIMITS;
const MAX_RUNS = 2000;
const HEAD_ROWS = 60;
const PIECE_LENGTH = 8192;

/** Each visible sheet is read as its CSV would be. Among several, a sheet names the runs in it. */
export async function readWorkbook(source: string, bytes: Bytes): Promise<Found<RunData>> {
  try {
    const sheets = await openWorkbook(await whole(bytes), MAX_UNPACKED_MEGABYTES * 2 ** 20);
    const read: { sheet: string; runs: RunData[] }[] = [];
    const problems: ReadProblem[] = [];
    for (const sheet of sheets) {
      const report = (code: ReadProblem['code'], detail = ''): void =>
        void problems.push({ source: sheets.length > 1 ? `${source} (${sheet.name})` : source, code, detail });
      const runs = await readSheet(sheet, report);
      if (runs.length > 0) read.push({ sheet: sheet.name, runs });
      if (read.reduce((sum, { runs }) => sum + runs.length, 0) > MAX_RUNS)
        throw new Unreadable('too_many', String(MAX_RUNS));
    }
    if (read.length + problems.length === 0) throw new Unreadable('empty');
    return { runs: named(read), problems };
  } catch (error) {
    if (!(error instanceof WorkbookError)) throw error;
    if (error.kind === 'too_large') throw new Unreadable('large_workbook', String(MAX_UNPACKED_MEGABYTES));
    throw new Unreadable(error.kind === 'other_format' ? 'spreadsheet' : `${error.kind}_workbook`);
  }
}

async function whole(bytes: Bytes): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > MAX_MEGABYTES * 2 ** 20) throw new Unreadable('too_large', String(MAX_MEGABYTES));
    chunks.push(chunk);
  }
  if (size === 0) throw new Unreadable('empty');
  return Buffer.concat(chunks);
}

function named(read: { sheet: string; runs: RunData[] }[]): RunData[] {
  if (read.length === 1) return read[0]?.runs ?? [];
  const names = read.flatMap(({ runs }) => [...new Set(runs.map(({ name }) => name))]);
  return read.flatMap(({ sheet, runs }) =>
    runs.map((run) => {
      if (run.name === null) return { ...run, name: sheet };
      const isShared = names.indexOf(run.name) !== names.lastIndexOf(run.name);
      return isShared ? { ...run, name: `${sheet}/${run.name}` } : run;
    }),
  );
}

async function readSheet(
  sheet: Sheet,
  report: (code: ReadProblem['code'], detail?: string) => void,
): Promise<RunData[]> {
  if (sheet.isHidden) {
    report('hidden_sheet');
    return [];
  }
  const arriving = sheet.rows()[Symbol.asyncIterator]();
  try {
    const top = [];
    for (let next = await arriving.next(); !next.done; next = await arriving.next()) {
      if (top.push(next.value) === HEAD_ROWS) break;
    }
    if (top.length === 0) return [];

    // A cell further right than any of these has no heading.
    const width = Math.max(...top.map(({ cells }) => cells.length));
    let last = 0;
    let uncalculated: number | undefined;
    const lineOf = ({ row, cells }: { row: number; cells: string[] }): string => {
      if (cells.includes(NOT_CALCULATED)) uncalculated ??= row;
      const gap = '\n'.repeat(Math.max(0, row - last - 1));
      last = Math.max(last, row);
      return gap + stringify([Array.from({ length: width }, (_, at) => cells[at]?.replace(NOT_CALCULATED, '') ?? '')]);
    };
    const head = top.map(lineOf).join('');
    async function* text(): AsyncGenerator<string> {
      let piece = head;
      for (let next = await arriving.next(); !next.done; next = await arriving.next()) {
        piece += lineOf(next.value);
        if (piece.length < PIECE_LENGTH) continue;
        yield piece;
        piece = '';
      }
      if (piece) yield piece;
    }

    const rows = new Rows();
    const layout = await layoutOf(head);
    if (layout) await readCsv(text(), { ...layout, delimiter: ',', decimalComma: false }, rows);
    const runs = rows.build('table');
    if (uncalculated) report('not_calculated', String(uncalculated));
    if (rows.badValue) report('bad_value', rows.badValue);
    if (runs.length === 0 && !uncalculated && !rows.badValue) report('no_metrics');
    return runs;
  } finally {
    await arriving.return?.();
  }
}
