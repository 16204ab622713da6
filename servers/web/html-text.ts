import { type Attributes, type MarkupReader, readMarkup } from '../../src/lib/documents/markup.ts';
import type { Pieces } from '../../src/lib/documents/pieces.ts';

const FURNITURE = new Set(['title', 'script', 'style', 'nav', 'svg', 'template', 'select']);
const PARAGRAPH = /^(?:p|h[1-6]|pre|blockquote|table|hr|dl)$/;
const LINE =
  /^(?:div|tr|li|dt|dd|caption|section|article|aside|main|header|footer|form|figure|figcaption|details|summary)$/;
const MAX_TITLE_LENGTH = 500;
const MAX_INDENT = 8;

/** Writes a page as plain text, with its links, lists and the rows of its tables. */
export class HtmlText implements MarkupReader {
  readonly #url: string;
  #title: string | null = null;
  #ready = '';
  #begun = false;
  /** What is owed before the next text: line breaks, then a list's mark or the gap between two cells or words. */
  #breaks = 0;
  #gap = '';
  #leftOut = 0;
  #inTitle = false;
  #preformatted = 0;
  #link: URL | null = null;
  #cells = 0;
  /** The next number of each open list, or null for bullets. */
  readonly #lists: (number | null)[] = [];

  constructor(url: string) {
    this.#url = url;
  }

  /** Known once the page has been read. */
  get title(): string | null {
    return this.#title?.replace(/\s+/g, ' ').trim() || null;
  }

  read(html: Pieces): Pieces {
    return readMarkup(html, this);
  }

  open(name: string, attributes: Attributes): void {
    this.#inTitle = name === 'title' && this.#title === null && this.#leftOut === 0;
    if (this.#leftOut > 0 || FURNITURE.has(name) || 'hidden' in attributes) return void this.#leftOut++;
    this.#breakAt(name);
    if (name === 'br') this.#breaks = Math.min(this.#breaks + 1, 2);
    else if (name === 'pre') this.#preformatted += 1;
    else if (name === 'a') this.#link = this.#targetOf(attributes.href ?? '#');
    else if (name === 'tr') this.#cells = 0;
    else if (name === 'ul' || name === 'ol') this.#lists.push(name === 'ol' ? Number(attributes.start) || 1 : null);
    else if (name === 'li') this.#beginItem();
    // Aligned columns would fill the pages with spaces wherever a table is used for layout.
    else if ((name === 'td' || name === 'th') && this.#cells++ > 0) this.#gap = `${this.#gap.slice(-200).trimEnd()} | `;
  }

  text(text: string): void {
    if (this.#inTitle) this.#title = ((this.#title ?? '') + text).slice(0, MAX_TITLE_LENGTH);
    if (this.#leftOut > 0) return;
    if (this.#preformatted > 0) this.#write(text.replaceAll('\r', ''));
    else this.#writeWords(text.replace(/[ \t\r\n\f]+/g, ' '));
  }

  #writeWords(words: string): void {
    if (words.startsWith(' ') && this.#breaks === 0) this.#gap ||= ' ';
    if (words === ' ') return;
    this.#write(words.replace(/^ | $/g, ''));
    if (words.endsWith(' ')) this.#gap = ' ';
  }

  close(name: string): void {
    this.#inTitle = false;
    if (this.#leftOut > 0) return void this.#leftOut--;
    if (name === 'pre') this.#preformatted -= 1;
    else if (name === 'ul' || name === 'ol') this.#lists.pop();
    else if (name === 'a' && this.#link) {
      this.#gap ||= this.#breaks === 0 ? ' ' : '';
      this.#write(`[${this.#link.href}]`);
      this.#link = null;
    } else if (name === 'li' || name === 'tr') this.#gap = '';
    this.#breakAt(name);
  }

  take(): string {
    const ready = this.#ready;
    this.#ready = '';
    return ready;
  }

  #targetOf(href: string): URL | null {
    const target = href.startsWith('#') ? null : URL.parse(href, this.#url);
    return target?.protocol.startsWith('http') ? target : null;
  }

  #breakAt(name: string): void {
    const isList = name === 'ul' || name === 'ol';
    const breaks = PARAGRAPH.test(name) || (isList && this.#lists.length === 0) ? 2 : Number(isList || LINE.test(name));
    // A paragraph that opens a list's item stays beside its mark.
    if (!/[*.] $/.test(this.#gap.slice(-2))) this.#breaks = Math.max(this.#breaks, breaks);
  }

  #beginItem(): void {
    const depth = Math.max(0, this.#lists.length - 1);
    const number = this.#lists[depth] ?? null;
    if (number !== null) this.#lists[depth] = number + 1;
    this.#gap = `${'  '.repeat(Math.min(depth, MAX_INDENT))}${number === null ? '*' : `${number}.`} `;
  }

  #write(text: string): void {
    const startsLine = this.#breaks > 0 || !this.#begun;
    const gap = startsLine && this.#gap === ' ' ? '' : this.#gap;
    this.#ready += '\n'.repeat(this.#begun ? this.#breaks : 0) + gap + text;
    [this.#begun, this.#breaks, this.#gap] = [true, 0, ''];
  }
}
