import type { ImportCell } from '../wording/import-problems.en.ts';
import { Unreadable } from './problems.ts';

export type Vocabulary<Value> = [value: Value, words: RegExp][];

export function wordOf(text: string): string {
  return text
    .slice(0, 80)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_!-]|\uFE0F|priority|优先级|[.,]0+$|[.。]$/g, '');
}

export function lookUp<Value>(vocabulary: Vocabulary<Value>, text: string): Value | undefined {
  const find = (word: string): Value | undefined => vocabulary.find(([, words]) => words.test(word))?.[0];
  // Boards put a picture beside the word: "Done ✅".
  return find(wordOf(text)) ?? find(wordOf(text).replace(/\p{Extended_Pictographic}/gu, ''));
}

export function isTicked(cell: ImportCell | null): boolean {
  return cell !== null && /^(y|yes|t|true|wahr|vrai|verdadero|on|1|[x✓✔✅☑√]|是|真|开)$/u.test(wordOf(cell.value));
}

/** Errand's tags are single words in lower case. */
export function toTag(name: string): string {
  return name
    .normalize('NFKC')
    .trim()
    .replace(/^[#@]+/, '')
    .toLowerCase()
    .replace(/\s+/g, '-');
}

export function splitTags(text: string): string[] {
  return text.split(/[,;|，；、\n]|\s(?=[#@])/);
}

export function readLink(cell: ImportCell | null): string | null {
  if (!cell) return null;
  const link = /^www\./i.test(cell.value) ? `https://${cell.value}` : cell.value;
  if (/^https?:\/\/[^\s<>]+$/i.test(link) && URL.canParse(link)) return link;
  throw new Unreadable({ kind: 'bad_link', ...cell });
}

export function withinLimit(cell: ImportCell, limit: number): string {
  if (cell.value.length > limit) throw new Unreadable({ kind: 'too_long', ...cell, limit });
  return cell.value;
}
