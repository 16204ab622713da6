import type { Attributes, MarkupReader } from './markup.ts';

/** What a document's text refers to by id. */
export interface Definitions {
  links: Map<string, string>;
  /** The first number of each level of each list. A level with bullets has none. */
  starts: Map<string, Map<number, number>>;
  listOfStyle: Map<string, string>;
}

/** Deleted and moved text, earlier formats, a second copy of a drawing, phonetic guides, and the stops of tabs. */
const LEFT_OUT = new Set(['del', 'moveFrom', 'pPrChange', 'Fallback', 'rt', 'tabs']);
const SIGNS = new Map(Object.entries({ tab: '\t', br: '\n', cr: '\n', noBreakHyphen: '‑' }));
const FIELD_LINK = /^\s*HYPERLINK\s+"([^"]+)"/;
const MAX_FIELD_LENGTH = 2000;
const CELL_GAP = '   ';
const MAX_PADDED_WIDTH = 40;
/** A table's columns are lined up among as many rows as hold this much. */
const MAX_TABLE_WEIGHT = 100_000;

export function local(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

/** Word's prefix is `w`, but a file may choose another. */
export function wordAttribute(attributes: Attributes, name: string): string | undefined {
  return attributes[`w:${name}`] ?? Object.entries(attributes).find(([key]) => local(key) === name)?.[1];
}

/** Word has nine. */
export function levelOf(value = ''): number {
  return /^[0-8]$/.test(value) ? Number(value) : 0;
}

/** Writes one part of a Word document as plain text. */
export class DocxText implements MarkupReader {
  readonly #definitions: Definitions;
  readonly #counts = new Map<string, number[]>();
  #ready = '';
  #leftOut = 0;
  #inside = '';
  /** The paragraph's place in a list, until its first text is written. */
  #item: { list: string; level: number } | null = null;
  #paragraph: 'empty' | 'plain' | 'item' = 'empty';
  #afterItem = false;
  #field = '';
  #link: { url: string; label: string } | null = null;
  #tableDepth = 0;
  #rows: string[][] = [];
  #tableWeight = 0;

  constructor(definitions: Definitions) {
    this.#definitions = definitions;
  }

  open(tag: string, attributes: Attributes): void {
    const name = local(tag);
    if (this.#leftOut > 0 || LEFT_OUT.has(name)) this.#leftOut += 1;
    else {
      this.#inside = name;
      this.#begin(name, (key) => wordAttribute(attributes, key) ?? '');
    }
  }

  text(text: string): void {
    if (this.#leftOut > 0) return;
    if (this.#inside === 't') this.#write(text);
    else if (this.#inside === 'instrText') this.#field = (this.#field + text).slice(0, MAX_FIELD_LENGTH);
  }

  close(tag: string): void {
    if (this.#leftOut > 0) return void this.#leftOut--;
    const name = local(tag);
    this.#inside = '';
    if (name === 'hyperlink') this.#endLink();
    else if (name === 'p') this.#endParagraph();
    else if (name === 'tr' && this.#tableDepth === 1 && this.#tableWeight > MAX_TABLE_WEIGHT / 2) this.#writeRows('\n');
    else if (name === 'tbl' && --this.#tableDepth === 0) this.#writeRows('\n\n');
  }

  take(): string {
    if (this.#tableWeight > MAX_TABLE_WEIGHT) {
      // One row is this long, so it goes on where it was cut.
      this.#writeRows('');
      this.#rows = [['']];
    }
    const ready = this.#ready;
    this.#ready = '';
    return ready;
  }

  #begin(name: string, attribute: (key: string) => string): void {
    switch (name) {
      case 'pStyle':
        this.#joinList(this.#definitions.listOfStyle.get(attribute('val')));
        break;
      case 'numId':
        this.#joinList(attribute('val'));
        break;
      case 'ilvl':
        this.#item = { list: this.#item?.list ?? '', level: levelOf(attribute('val')) };
        break;
      case 'hyperlink':
        this.#beginLink(this.#definitions.links.get(attribute('id')));
        break;
      case 'fldChar':
        if (attribute('fldCharType') === 'separate') this.#beginLink(FIELD_LINK.exec(this.#field)?.[1]);
        else if (attribute('fldCharType') === 'end') this.#endLink();
        this.#field = '';
        break;
      case 'footnoteReference':
      case 'endnoteReference':
      case 'footnote':
      case 'endnote':
        // A note of another type is a line that Word draws above the notes.
        if (/^(?:normal)?$/.test(attribute('type'))) this.#write(noteMark(name, attribute('id')));
        break;
      case 'tbl':
        this.#tableDepth += 1;
        break;
      case 'tr':
      case 'tc':
        if (this.#tableDepth === 1 && name === 'tr') this.#rows.push([]);
        else if (this.#tableDepth === 1) this.#rows.at(-1)?.push('');
        this.#tableWeight += MAX_PADDED_WIDTH;
        break;
      default:
        if (SIGNS.has(name)) this.#write(SIGNS.get(name) ?? '');
    }
  }

  #joinList(list: string | undefined): void {
    if (list !== undefined) this.#item = { list, level: this.#item?.level ?? 0 };
  }

  #beginLink(url: string | undefined): void {
    if (url) this.#link = { url: url.slice(0, MAX_FIELD_LENGTH), label: '' };
  }

  #endLink(): void {
    const link = this.#link;
    this.#link = null;
    if (link?.label && link.label !== link.url) this.#write(` [${link.url}]`);
  }

  #write(text: string): void {
    if (this.#link && this.#link.label.length <= MAX_FIELD_LENGTH) this.#link.label += text;
    if (this.#paragraph === 'empty') {
      const mark = this.#listMark();
      this.#paragraph = mark ? 'item' : 'plain';
      this.#append(mark || (this.#afterItem ? '\n' : ''));
    }
    this.#append(text);
  }

  #append(text: string): void {
    const row = this.#rows.at(-1);
    if (!row?.length) this.#ready += text;
    else {
      row[row.length - 1] += text;
      this.#tableWeight += text.length;
    }
  }

  #listMark(): string {
    const { list = '', level = 0 } = this.#item ?? {};
    const starts = this.#definitions.starts.get(list);
    if (!starts) return '';
    const counts = (this.#counts.get(list) ?? []).slice(0, level + 1);
    const before = counts[level];
    counts[level] = before === undefined ? (starts.get(level) ?? 1) : before + 1;
    this.#counts.set(list, counts);
    return `${'  '.repeat(level)}${starts.has(level) ? `${counts[level]}.` : '*'} `;
  }

  #endParagraph(): void {
    if (this.#paragraph !== 'empty') {
      this.#afterItem = this.#paragraph === 'item';
      this.#append(this.#afterItem ? '\n' : '\n\n');
    }
    this.#paragraph = 'empty';
    this.#item = null;
  }

  #writeRows(ending: string): void {
    const rows = this.#rows.map((row) => row.map((cell) => cell.replace(/\s+/g, ' ').trim()));
    const widths: number[] = [];
    for (const row of rows) {
      for (const [at, { length }] of row.entries())
        widths[at] = Math.min(Math.max(widths[at] ?? 0, length), MAX_PADDED_WIDTH);
    }
    const lines = rows.map((row) =>
      row
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join(CELL_GAP)
        .trimEnd(),
    );
    this.#ready += lines.join('\n') + (rows.length > 0 ? ending : '\n');
    this.#rows = [];
    this.#tableWeight = 0;
  }
}

function noteMark(element: string, id: string): string {
  return `[^${element.startsWith('end') ? 'e' : ''}${id}]`;
}
