import { type NumberKind, numberText } from './cell-formats.ts';
import { local } from './docx-text.ts';
import type { Attributes, MarkupReader } from './markup.ts';

/** Stands for a formula that a program wrote, and that no spreadsheet has worked out since. */
export const NOT_CALCULATED = '#NOT_CALCULATED';
const MAX_COLUMNS = 16_384;
const MAX_ROWS = 1_048_576;

export interface SheetRow {
  /** As the spreadsheet numbers it. */
  row: number;
  cells: string[];
}

/** What a sheet's cells refer to. */
export interface CellDefinitions {
  strings: string[];
  kinds: NumberKind[];
  is1904: boolean;
  /** The file asks to be calculated when it is opened, so a formula's 0 is only a filler. */
  isStale: boolean;
}

/** `C5` is row 5, column 2. */
export function placeOf(reference: string): { row: number; column: number } {
  const [, letters, row] = /^([A-Z]{1,3})(\d{1,7})$/.exec(reference) ?? [];
  if (!letters) throw new Error(`${reference.slice(0, 20)} is not a cell`);
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
  return { row: Number(row), column };
}

/** Gathers the runs of one string, without the phonetic guides of Japanese. */
export class StringText {
  #text = '';
  #inText = false;
  #inGuide = false;

  enter(name: string, isOpen: boolean): void {
    if (name === 't') this.#inText = isOpen;
    else if (name === 'rPh') this.#inGuide = isOpen;
  }

  add(text: string): void {
    if (this.#inText && !this.#inGuide) this.#text += text;
  }

  take(): string {
    const text = unescaped(this.#text);
    this.#text = '';
    return text;
  }
}

/** A character that XML cannot hold is written as `_x000D_`. */
function unescaped(text: string): string {
  return text
    .replace(/_x([\da-f]{4})_/gi, (_whole, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\r{1,2}\n?/g, '\n');
}

/** Turns a sheet's XML into rows of text. Empty rows are left out. */
export class SheetCells implements MarkupReader {
  /** The caller takes them away as they come. */
  readonly rows: SheetRow[] = [];
  readonly #definitions: CellDefinitions;
  readonly #inline = new StringText();
  #row = 0;
  #cells: string[] = [];
  #column = -1;
  #cell: Attributes = {};
  #value = '';
  #inValue = false;
  #isFormula = false;

  constructor(definitions: CellDefinitions) {
    this.#definitions = definitions;
  }

  open(tag: string, attributes: Attributes): void {
    const name = local(tag);
    if (name === 'c') {
      this.#column = attributes.r ? placeOf(attributes.r).column : this.#column + 1;
      if (this.#column >= MAX_COLUMNS) throw new Error('a row has too many cells');
      [this.#cell, this.#value, this.#isFormula] = [attributes, '', false];
    } else if (name === 'v') this.#inValue = true;
    else if (name === 'f') this.#isFormula = true;
    else if (name === 'row') {
      [this.#row, this.#cells, this.#column] = [Number(attributes.r ?? this.#row + 1), [], -1];
    } else this.#inline.enter(name, true);
  }

  text(text: string): void {
    if (this.#inValue) this.#value += text;
    else this.#inline.add(text);
  }

  close(tag: string): void {
    const name = local(tag);
    if (name === 'v') this.#inValue = false;
    else if (name === 'c') {
      const text = this.#cellText();
      if (text) this.#cells[this.#column] = text;
    } else if (name === 'row' && this.#cells.length > 0) {
      if (!(this.#row >= 1 && this.#row <= MAX_ROWS)) throw new Error('a row has an impossible number');
      this.rows.push({ row: this.#row, cells: this.#cells });
    } else this.#inline.enter(name, false);
  }

  #cellText(): string {
    const { strings, kinds, is1904, isStale } = this.#definitions;
    const { t: type = 'n', s: style = '0' } = this.#cell;
    const value = this.#value.trim();
    const inline = this.#inline.take();
    if (this.#isFormula && type === 'n' && (value === '' || (isStale && value === '0'))) return NOT_CALCULATED;
    if (value === '') return inline;
    if (type === 's') {
      const text = strings[Number(value)];
      if (text === undefined) throw new Error('a cell names a text that is missing');
      return text;
    }
    if (type === 'b') return /^(1|true)$/.test(value) ? 'TRUE' : 'FALSE';
    if (type !== 'n' || !Number.isFinite(Number(value))) return unescaped(value);
    return numberText(Number(value), kinds[Number(style)] ?? 'number', is1904);
  }
}
