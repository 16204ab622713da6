// Redaction knows a secret or a phone number only once it is whole, so the end of a growing text has to wait.
import { unfinishedSecretAt } from './secrets.ts';

/** Chinese and Japanese have no spaces, so each of their characters ends a word. */
const ENDS_WORD = /[\s\u3000-\u30ff\u4e00-\u9fff\uff0c\uff01\uff1f]/;
/** Phone, card and account numbers are written in groups. */
const IN_NUMBER = /[\dA-Z ()+.-]/;
const ENDS_SENTENCE = /[\n。！？]|[.!?]\s/g;
/** Keeps the time linear. A text that needs more cuts than this shows later, when it has gone on. */
const MAX_CUTS = 20;
const KEY_BEGINS = /-----BEGIN (?![A-Z ]*-----)|-----BEGIN [A-Z ]*PRIVATE KEY/g;

/** The start of the text that no continuation can make part of a secret or of personal data. */
export function settledText(text: string, unit: 'word' | 'sentence' = 'word'): string {
  let settled = text;
  // Each cut can land inside something else that must be whole.
  for (let cuts = 0; cuts < MAX_CUTS; cuts++) {
    const before = settled.length;
    if (unit === 'sentence') settled = wholeSentences(settled);
    settled = withoutOpenKey(withoutOpenNumber(wholeWords(settled)));
    settled = settled.slice(0, unfinishedSecretAt(settled));
    if (settled.length === before) return settled;
  }
  return '';
}

function wholeSentences(text: string): string {
  const last = [...text.matchAll(ENDS_SENTENCE)].at(-1);
  return last ? text.slice(0, last.index + last[0].length) : '';
}

function wholeWords(text: string): string {
  let end = text.length;
  while (end > 0 && !ENDS_WORD.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function withoutOpenNumber(text: string): string {
  let start = text.length;
  while (start > 0 && IN_NUMBER.test(text.charAt(start - 1))) start--;
  const digit = text.slice(start).search(/\d/);
  return digit < 0 ? text : text.slice(0, start + digit);
}

function withoutOpenKey(text: string): string {
  const begins = [...text.matchAll(KEY_BEGINS)].at(-1)?.index;
  return begins === undefined || /-----END [A-Z ]{0,50}-----/.test(text.slice(begins)) ? text : text.slice(0, begins);
}
