import { shorten } from '../../index.ts';
import { escapeMarkdown } from '../../lib/markdown/text.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';

export const NONE = '–';

/** Words from outside, as one line of a document. Secrets go first, since a cut or escaped one is not found. */
export function plain(text: string, limit = 600): string {
  return escapeMarkdown(shorten(hideSecrets(text), limit));
}

export function paragraphs(...texts: (string | null | undefined | false)[]): string {
  return texts.filter(Boolean).join('\n\n');
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** A column with nothing in it is left out. */
export function table(header: string[], rows: (string | null | undefined)[][]): string {
  if (rows.length === 0) return '';
  const used = header.flatMap((_heading, at) => (rows.some((row) => row[at]) ? at : []));
  // Escaping a cell's leading sign would change nothing that a reader sees, and clutter the text that they edit.
  const cell = (text: string | null | undefined): string => plain(text || NONE, 200).replace(/^\\(?=[+-])/, '');
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const [top = '', ...body] = [header, ...rows].map((row) => line(used.map((at) => cell(row[at]))));
  return [top, line(used.map(() => '---')), ...body].join('\n');
}

export function codeBlock(text: string): string {
  const longest = Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}
