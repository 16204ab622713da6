import type { ImportCell } from '../wording/import-problems.en.ts';
import type { Columns, Field } from './columns.ts';
import type { CsvRecord } from './records.ts';

/** Outlook's date for "none" is 1 January 4501. */
const PLACEHOLDER =
  /^([-–—/?？]+|#?n\/?a|nan|nat|null|nil|none|never|no date|tbd|0\/0\/00|0?1[/.]0?1[/.]4501|4501[-/]0?1[-/]0?1|\\n|无|無|暂无|待定)$/i;

/** One row of the file, addressed by field. */
export class Row {
  readonly number: number;
  readonly #cells: string[];
  readonly #header: string[];
  readonly #positions: Columns['positions'];

  constructor(record: CsvRecord, header: string[], positions: Columns['positions']) {
    this.number = record.row;
    this.#cells = record.cells;
    this.#header = header;
    this.#positions = positions;
  }

  /** The text as written; several columns of one field are joined. */
  text(field: Field): ImportCell {
    const positions = this.#positions.get(field) ?? [];
    const values = positions.map((index) => this.#cells[index]).filter(Boolean);
    return { row: this.number, column: this.#header[positions[0] ?? -1] ?? '', value: values.join('\n\n') };
  }

  /** For cells that are not free text: null when empty, or when it holds a stand-in such as "N/A". */
  filled(field: Field): ImportCell | null {
    const cell = this.text(field);
    return cell.value && !PLACEHOLDER.test(cell.value) ? cell : null;
  }

  /** Puts a field into the form that the readers know. */
  replace(field: Field, value: string): void {
    for (const [nth, index] of (this.#positions.get(field) ?? []).entries())
      this.#cells[index] = nth === 0 ? value : '';
  }

  /** The first cell that is read and that holds this. */
  find(value: RegExp): ImportCell | undefined {
    const index = [...this.#positions.values()].flat().find((at) => value.test(this.#cells[at] ?? ''));
    if (index === undefined) return undefined;
    return { row: this.number, column: this.#header[index] ?? '', value: this.#cells[index] ?? '' };
  }

  /** The first value to the right of the last column. */
  leftOver(): string | undefined {
    return this.#cells.slice(this.#header.length).find(Boolean);
  }
}
