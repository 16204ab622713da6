import { Readable } from 'node:stream';
import { CsvError, type Options, parse } from 'csv-parse';
import { parse as parseWhole } from 'csv-parse/sync';
import { giveWay } from '../../../src/lib/async/give-way.ts';
import { figureOf } from '../figures.ts';
import { Unreadable } from '../run.ts';
import { columnOf } from './columns.ts';
import { isOpen, stackedHeadings, twinColumns } from './headings.ts';
import type { Row, Rows } from './rows.ts';

const DELIMITERS = [',', '\t', ';', '|', '，'];
const SAMPLE_ROWS = 60;
const SAMPLE_LENGTH = 300_000;
const OPTIONS: Options = {
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
  record_delimiter: ['\r\n', '\n', '\r'],
  max_record_size: 5_000_000,
};
/** FuxiCTR's results have no header: each cell starts with its own label. */
const LABELLED = /^\[(\w+)\]\s*(.*)$/s;

export interface Layout {
  delimiter: string;
  /** Its index among the rows; null when the cells are labelled. */
  header: number | null;
  /** Set where the header has several rows, of which `header` is the last. */
  headings?: string[];
  decimalComma: boolean;
}

/** Null when the text is no table that has headings. */
export async function layoutOf(head: string): Promise<Layout | null> {
  const layouts: (Layout & { score: number })[] = [];
  for (const delimiter of DELIMITERS) {
    await giveWay();
    layouts.push(scoredLayout(sample(head, delimiter), delimiter));
  }
  return layouts.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0] ?? null;
}

function scoredLayout(rows: string[][], delimiter: string): Layout & { score: number } {
  if (rows.some((row) => row.some((cell) => /^\[(?:exp_id|val|test)\] /.test(cell)) && row.length > 3)) {
    return { delimiter, header: null, decimalComma: false, score: Number.MAX_VALUE };
  }
  const scores = rows.map((row, index) => headerScore(row, rows.slice(index + 1)));
  const score = Math.max(0, ...scores);
  const { header, headings } = wholeHeader(rows, scores.indexOf(score));
  const cells = rows.slice(header + 1).flat();
  const count = (pattern: RegExp): number => cells.filter((cell) => pattern.test(cell)).length;
  const [commas, points] = [count(/^-?(?:0,\d+|[\d.]+,(?:\d{1,2}|\d{4,}))(?:e.*|%)?$/i), count(/^-?\d+\.\d/)];
  const decimalComma = commas > 0 || (points === 0 && delimiter === ';');
  return { delimiter, header, headings, decimalComma, score };
}

/** The row that looks most like a header may be the upper or the lower of two. */
function wholeHeader(rows: string[][], best: number): { header: number; headings?: string[] } {
  const isWords = (row: string[] | undefined): row is string[] => row !== undefined && !row.some(isNumber);
  for (const top of isOpen(rows[best] ?? []) ? [best - 1, best] : [best - 1]) {
    const [upper, lower, next] = [rows[top], rows[top + 1], rows[top + 2]];
    const headings = isWords(upper) && isWords(lower) ? stackedHeadings(upper, lower) : null;
    if (!headings) continue;
    // pandas names its index in a third row.
    if (!isWords(next) || next.some((cell, at) => cell && headings[at])) return { header: top + 1, headings };
    return { header: top + 2, headings: headings.map((heading, at) => heading || (next[at] ?? '')) };
  }
  return { header: best };
}

function isNumber(cell: string): boolean {
  return figureOf(plainNumber(cell, cell.includes(','))) !== null;
}

function sample(head: string, delimiter: string): string[][] {
  const options = { ...OPTIONS, delimiter, to: SAMPLE_ROWS, skip_records_with_error: true };
  return (parseWhole(head.slice(0, SAMPLE_LENGTH), options) as string[][]).map((row) => row.map(tidy));
}

/** Titles and notes above the table have fewer cells than its header, and fewer names that mean something. */
function headerScore(row: string[], below: string[][]): number {
  const headings = row.filter((cell) => cell !== '');
  if (headings.length === 0 || headings.some(isNumber) || /^#\s|^sep=/.test(row[0] ?? '')) return 0;
  if (!below.some((cells) => cells.length <= row.length + 1 && cells.some(isNumber))) return 0;
  const known = headings.map(columnOf).filter(({ role, holds }) => role !== null || holds === 'metric');
  return headings.length === 1 && known.length === 0 ? 0 : known.length * 10 + headings.length;
}

function tidy(cell: string): string {
  return cell.replace(/[\u200B\uFEFF]/g, '').trim();
}

/** A number as a spreadsheet or a person wrote it, with the same digits in plain form. Other text is left alone. */
function plainNumber(cell: string, decimalComma: boolean): string {
  if (/^-?\d+$/.test(cell) || (!decimalComma && /^-?\d+\.\d+$/.test(cell))) return cell;
  const bare = cell
    .normalize('NFKC')
    .replace(/^'|^="|"$|^tensor\(|\s*(?:±|\+\/-).*$/g, '')
    .replace(/^\((.*)\)$|^([\d.,]+)-$/, '-$1$2')
    .replace(/^[−–]/, '-')
    .replace(/\)$|(?<=\d)[ '’](?=\d{3}|%)/g, '');
  const grouped = decimalComma ? /^-?[1-9]\d{0,2}(?:\.\d{3})+(?:,|$)/ : /^-?[1-9]\d{0,2}(?:,\d{3})+(?:\.|$)/;
  const plain = (grouped.test(bare) ? bare.replaceAll(decimalComma ? '.' : ',', '') : bare).replace(',', '.');
  return figureOf(plain) === null ? cell : plain;
}

export async function readCsv(chunks: AsyncIterable<string>, layout: Layout, rows: Rows): Promise<void> {
  const { delimiter, header, decimalComma } = layout;
  const source = Readable.from(chunks);
  let endsInNewline = false;
  source.on('data', (chunk: string) => {
    endsInNewline = /[\r\n]/.test(chunk.slice(-1));
  });
  const parser = source.pipe(parse({ ...OPTIONS, delimiter }));
  source.on('error', (error) => parser.destroy(error));
  let headings: string[] = [];
  let twins: [number, number][] = [];
  let line = 0;
  let cutShort: { row: Row; line: number } | null = null;
  try {
    for await (const record of parser as AsyncIterable<string[]>) {
      const cells = record.map(tidy);
      line++;
      if (header === null) rows.add(labelledRow(cells), line);
      else if (line === header + 1) {
        headings = layout.headings ?? cells;
        twins = twinColumns(headings);
      } else if (line > header && cells.some(Boolean) && !/^#\s/.test(cells[0] ?? '')) {
        if (cells.every((cell, index) => cell === (headings[index] ?? ''))) continue;
        if (cells.slice(headings.length).some(Boolean)) throw new Unreadable('bad_csv', String(line));
        const clash = twins.find(([a, b]) => cells[a] && cells[b] && cells[a] !== cells[b]);
        if (clash) throw new Unreadable('repeated_heading', headings[clash[0]]?.slice(0, 100));
        const row: Row = cells.map((cell, index) => [headings[index] ?? '', plainNumber(cell, decimalComma)]);
        if (cutShort) rows.add(cutShort.row, cutShort.line);
        cutShort = cells.length < headings.length ? { row, line } : null;
        if (!cutShort) rows.add(row, line);
      }
    }
    // The last row may be half written, so its last cell is not to be trusted as a number.
    if (cutShort) rows.add(endsInNewline ? cutShort.row : cutShort.row.slice(0, -1), cutShort.line);
  } catch (error) {
    throw error instanceof CsvError ? new Unreadable('bad_csv', String(line + 1)) : error;
  }
}

function labelledRow(cells: string[]): Row {
  return cells.flatMap((cell): Row => {
    const [, label, text = ''] = LABELLED.exec(cell) ?? [];
    if (!label) return [];
    if (!/^(?:train|val|test)$/.test(label)) return [[label === 'exp_id' ? label : `params.${label}`, text]];
    const pairs = text.split(' - ').map((pair) => pair.split(/:\s*/));
    return pairs.flatMap(([name, value]): Row => (value ? [[`${label}_${name}`, value]] : []));
  });
}
