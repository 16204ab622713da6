import type { Line } from '../../../lib/markdown/text.ts';
import { UNIT, withUnit } from './figures.ts';
import { is, type Term, type TermReader } from './terms.ts';
import { plainLine, type Word, wordsIn } from './words.ts';

const TABLE_RULE = /^\|? ?:?-+:? ?(?:\|[ :|-]*)$/;
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s/;
const NUMBERING_COLUMN = /^\s*(?:#|no\.?|序号|编号)\s*$/i;
const UNIT_OF_COLUMN = new RegExp(`\\( ?(${UNIT}) ?\\)|%`);
/** Each figure is read against its whole sentence, so a longer one is read in parts. */
const MAX_WORDS = 250;
const MAX_LABEL_TERMS = 60;

/** A sentence, or a table's cell, with all that says what its figures measure. */
export interface Statement {
  /** From `start` on they are its own. Before that come a cell's labels, or the sentence that named the run. */
  terms: Term[];
  start: number;
  /** The runs and metrics of the headings and the lead-in above it, nearest first. */
  above: Term[][];
}

type Placed = Word & { line: number };

/** Null after a step that gave none, so that the caller may let others run. */
export function* statementsOf(lines: Line[], reader: TermReader): Generator<Statement | null> {
  const headings: Term[][] = [];
  let leadIn: { terms: Term[]; indent: number } | null = null;
  let header: Column[] | null = null;
  let pending: Placed[] = [];
  let earlier: Term[] = [];

  for (const [index, line] of lines.entries()) {
    yield null;
    const { text, heading, code, number } = line;
    const plain = plainLine(text);
    if (code || !plain.includes('|')) header = null;
    if (!text.trim() || isRule(line)) continue;
    const indent = LIST_ITEM.test(text) ? text.search(/\S/) : code || plain.includes('|') ? 0 : -1;
    if (leadIn && indent <= leadIn.indent) leadIn = null;
    if (heading) headings.length = heading.level;
    const above = [leadIn?.terms, ...headings.toReversed()].filter((terms) => terms !== undefined);

    if (header) {
      yield* cellsIn(plain, number, header, above, reader);
      continue;
    }
    if (!code && isRule(lines[index + 1])) {
      header = [];
      for (const cell of cellsOf(plain)) {
        const terms = yield* readCell(cell, number, above, reader);
        header.push({
          terms,
          unit: UNIT_OF_COLUMN.exec(cell)?.findLast(Boolean),
          numbers: NUMBERING_COLUMN.test(cell),
        });
        yield { terms, start: 0, above };
      }
      continue;
    }

    let last: Term[] = [];
    const sentence = (): Statement => {
      last = reader.read(pending);
      pending = [];
      const namesRun = last.some((term) => is(term, 'run', 'baseline'));
      const before = namesRun ? [] : earlier;
      if (namesRun) earlier = [...last, { role: 'end', key: '.', line: number }];
      return { terms: [...before, ...last], start: before.length, above };
    };
    for (const word of wordsIn(plain.replace(/^\s*[-+] /, ''))) {
      if (!/^[.;!?。]$/.test(word.key)) pending.push({ ...word, line: number });
      else if (pending.length > 0) yield sentence();
      if (pending.length === MAX_WORDS) yield sentence();
    }
    if (isWrapped(line, lines[index + 1])) continue;
    if (pending.length > 0) yield sentence();
    earlier = [];

    const named = last.filter((term, at) => is(term, 'run', 'baseline', 'metric') && !is(last[at - 1], 'against'));
    // The title is of the whole document, whichever run it names.
    if (heading && heading.level > 1) headings[heading.level] = named;
    const leadsIn =
      is(last.at(-1), 'colon') || (named.length > 0 && last.every(({ role }) => role !== 'verb' && role !== 'figure'));
    if (!heading && !code && leadsIn && (named.length > 0 || !leadIn)) leadIn = { terms: named, indent };
  }
}

interface Column {
  terms: Term[];
  unit: string | undefined;
  /** It numbers the rows. */
  numbers: boolean;
}

function* cellsIn(row: string, line: number, header: Column[], above: Term[][], reader: TermReader) {
  const cells: Term[][] = [];
  for (const [at, cell] of cellsOf(row).entries()) {
    cells.push(header[at]?.numbers && /^\s*\d{1,3}\s*$/.test(cell) ? [] : yield* readCell(cell, line, above, reader));
  }
  const wordy = cells.filter((terms) => terms.length > 0 && !terms.some((term) => is(term, 'figure')));
  // The first names the row. A later one with other words is a remark.
  const labels = wordy
    .filter((terms, at) => at === 0 || terms.length < 3 || !terms.some((term) => is(term, 'word')))
    .flat()
    .slice(0, MAX_LABEL_TERMS);
  for (const [at, terms] of cells.entries()) {
    if (!terms.some((term) => is(term, 'figure'))) continue;
    const column = header[at];
    const colon: Term = { role: 'colon', key: '|', line };
    const before = [...labels, ...(column?.terms.slice(0, MAX_LABEL_TERMS) ?? []), colon];
    const own = terms.map((term) =>
      term.figure?.unit === 'plain' ? { ...term, figure: withUnit(term.figure, column?.unit) } : term,
    );
    const isUnit = ({ key }: Term): boolean => key === column?.unit?.toLowerCase();
    const kept = before.filter((term) => !isUnit(term));
    yield { terms: [...kept, ...own], start: kept.length, above };
  }
}

/** Gives the terms of the cell's first words. Any further ones are statements without labels. */
function* readCell(
  cell: string,
  line: number,
  above: Term[][],
  reader: TermReader,
): Generator<Statement | null, Term[]> {
  const parts: Placed[][] = [[]];
  for (const word of wordsIn(cell)) {
    if (parts.at(-1)?.push({ ...word, line }) !== MAX_WORDS) continue;
    parts.push([]);
    yield null;
  }
  for (const part of parts.slice(1)) yield { terms: reader.read(part), start: 0, above };
  yield null;
  return reader.read(parts[0] ?? []);
}

function isRule(line: Line | undefined): boolean {
  return line !== undefined && !line.code && TABLE_RULE.test(line.text.trim().replace(/\s+/g, ' '));
}

/** Whether the sentence goes on in the next line. People also end a sentence with a line break alone. */
function isWrapped(line: Line, next: Line | undefined): boolean {
  if (!next?.text.trim() || line.code || line.heading || next.code || next.heading) return false;
  if (LIST_ITEM.test(next.text) || next.text.includes('|')) return false;
  return (
    /^\s*\p{Ll}/u.test(next.text) ||
    /(?:[,，]|\b(?:of|is|was|by|to|than|and|from))$/.test(line.text.trimEnd().slice(-6))
  );
}

function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\|/, '')
    .split(/(?<!\\)\|/);
}
