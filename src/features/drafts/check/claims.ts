import type { Line } from '../../../lib/markdown/text.ts';
import { figuresIn, plainLine } from './figures.ts';

const SENTENCE_END = /[;。!?]|\.(?=\s)/;
const TABLE_RULE = /^\|? ?:?-+:? ?\|[ :|-]*$/;
/** A row's labels and its column's heading are read again for each cell. */
const MAX_LABELS_LENGTH = 1000;

/** Figures, with the text that says what they measure: a sentence, or a table's cell with its headers. */
export interface Claim {
  text: string;
  headers: string | null;
}

/** Null for a line with no digit. */
export function* claimsOf(lines: Line[]): Generator<[Line, Claim[] | null]> {
  let header: string[] | null = null;
  for (const [index, line] of lines.entries()) {
    const plain = plainLine(line.text);
    if (!plain.includes('|')) header = null;
    if (TABLE_RULE.test(plain.trim().replace(/\s+/g, ' '))) header = cellsOf(plainLine(lines[index - 1]?.text ?? ''));
    if (!/\d/.test(plain)) yield [line, null];
    else yield [line, header ? claimsOfRow(cellsOf(plain), header) : claimsOfProse(plain)];
  }
}

function claimsOfProse(plain: string): Claim[] {
  return plain.split(SENTENCE_END).map((text) => ({ text, headers: null }));
}

function claimsOfRow(cells: string[], header: string[]): Claim[] {
  const wordy = cells.slice(0, MAX_LABELS_LENGTH).filter((cell) => figuresIn(cell).length === 0);
  const labels = wordy.join(' | ').slice(0, MAX_LABELS_LENGTH);
  return cells.map((text, column) => ({
    text,
    headers: `${labels} | ${header[column]?.slice(0, MAX_LABELS_LENGTH) ?? ''}`,
  }));
}

function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\|/, '')
    .split(/(?<!\\)\|/);
}
