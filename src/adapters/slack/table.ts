import type { KnownBlock, TableBlock } from '@slack/types';
import { MESSAGE_WEIGHT, type Piece } from './pages.ts';
import { type Passage, preformatted, type Run, richBlocks, section, textOf, textRuns, weightOf } from './rich-text.ts';

const MAX_ROWS = 100;
const MAX_COLUMNS = 20;
/** The characters that fit across a thread of 360 px. A wider line wraps, and the columns fall apart. */
const THREAD_WIDTH = 46;
/** A cell that wraps at its spaces can still be read at this width. */
const WRAPPED_WIDTH = 16;
const MAX_NAMES_SHARE = 10;
const GAP = '  ';
const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303F\uFF01-\uFF60]/gu;
const BREAK = /[\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;

export type Alignment = 'left' | 'center' | 'right' | null;
type Row = Run[][];

/** The first row is the header. */
export function tablePieces(given: Row[], alignments: Alignment[] = []): Piece[] {
  const columns = given.reduce((most, row) => Math.max(most, row.length), 0);
  if (columns === 0) return [];
  const rows = given.map((row) => Array.from({ length: columns }, (_, column) => row[column] ?? []));
  const asText = (): KnownBlock[] => richBlocks(aligned(rows, alignments) ?? records(rows));
  if (rows.length > MAX_ROWS || columns > MAX_COLUMNS || !fitsThread(rows)) return asText();
  const table: TableBlock = {
    type: 'table',
    rows: rows.map((row, index) => row.map((runs) => cell(index === 0 ? runs.map(bold) : runs))),
    column_settings: Array.from({ length: columns }, (_, at) => ({
      align: alignments[at] ?? 'left',
      is_wrapped: true,
    })),
  };
  return weightOf(table) > MESSAGE_WEIGHT ? asText() : [{ type: 'either', table, asText }];
}

function bold(run: Run): Run {
  return { ...run, style: { ...run.style, bold: true } };
}

function cell(runs: Run[]): TableBlock['rows'][number][number] {
  const plain = runs.every((run) => run.type === 'text' && !run.style);
  return plain ? { type: 'raw_text', text: textOf(runs) || ' ' } : { type: 'rich_text', elements: [section(runs)] };
}

function widthOf(text: string): number {
  return [...text.replace(/\p{M}/gu, '').replace(WIDE, '..')].length;
}

/** Whether the columns can stand side by side with no word or number broken. */
function fitsThread([header = [], ...body]: Row[]): boolean {
  const longestWord = (text: string): number =>
    text.split(BREAK).reduce((most, word) => Math.max(most, widthOf(word)), 0);
  const needed = (text: string): number => Math.max(longestWord(text), Math.min(widthOf(text), WRAPPED_WIDTH));
  const widths = header.map((name, at) =>
    body.reduce((most, row) => Math.max(most, needed(textOf(row[at] ?? []))), longestWord(textOf(name))),
  );
  return widths.length === 1 || widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) <= THREAD_WIDTH;
}

/** Columns in a fixed-width font, or null where that would lose a link or wrap. */
function aligned(rows: Row[], alignments: Alignment[]): Passage[] | null {
  if (rows.flat(2).some((run) => run.type !== 'text' || run.text.includes('\n'))) return null;
  const [header = [], ...body] = rows.map((row) => row.map(textOf));
  const widths = header.map((name, at) =>
    body.reduce((most, row) => Math.max(most, widthOf(row[at] ?? '')), widthOf(name)),
  );
  if (widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) > THREAD_WIDTH) return null;
  const pad = (text: string, at: number): string => {
    const space = ' '.repeat((widths[at] ?? 0) - widthOf(text));
    return alignments[at] === 'right' ? space + text : text + space;
  };
  const lines = [header, widths.map((width) => '-'.repeat(width)), ...body];
  return [preformatted(lines.map((line) => line.map(pad).join(GAP).trimEnd()).join('\n'))];
}

/** A list item for each row, with every value after its column's name. */
function records([header = [], ...body]: Row[]): Passage[] {
  // Names as long as a paragraph would make a small table fill thousands of messages. They come once, as a row.
  const repeatsNames =
    body.length > 0 && weightOf(header) * body.length <= MAX_NAMES_SHARE * weightOf(body) + MESSAGE_WEIGHT;
  const named = (runs: Run[], at: number): Run[] => {
    // A dash only fills a gap in a grid.
    if (repeatsNames && textOf(runs) === '–') return [];
    const name = repeatsNames ? (header[at] ?? []) : [];
    return runs.length > 0 && name.length > 0 ? [...name.map(bold), ...textRuns(': '), ...runs] : runs;
  };
  const item = (row: Row, indent: number, from = 0): Passage[] => {
    const values = row
      .map(named)
      .slice(from)
      .filter((runs) => runs.length > 0);
    const runs = values.flatMap((value, index) => (index > 0 ? [...textRuns('  ·  '), ...value] : value));
    return runs.length > 0 ? [{ type: 'rich_text_list', style: 'bullet', indent, elements: [section(runs)] }] : [];
  };
  // A blank first cell stands for the one above it, so such rows are listed under that.
  const isGrouped = repeatsNames && body[0]?.[0]?.length && body.some(([first]) => first?.length === 0);
  if (isGrouped) return body.flatMap((row) => [...item(row.slice(0, 1), 0), ...item(row, 1, 1)]);
  return (repeatsNames ? body : [header, ...body]).flatMap((row) => item(row, 0));
}
