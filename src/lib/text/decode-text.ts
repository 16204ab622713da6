import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { type BinaryFormat, binaryFormatOf } from './binary-format.ts';

export type DecodedText =
  /** In a damaged text, U+FFFD stands for the bytes that could not be read. */
  { kind: 'text'; text: string; damaged: boolean } | { kind: 'binary'; format: BinaryFormat };

/** Left to choose among all that it knows, jschardet takes short Western texts for DOS code pages or UTF-7. */
const includeEncodings =
  'ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be gb18030 big5 cp932 euc-jp cp949 cp1252'.split(' ');

/** jschardet looks at the first 200,000 bytes, so a file of any size takes about as long. */
export function encodingOf(bytes: Uint8Array): string {
  const { encoding } = chardet.detect(bytes, { includeEncodings, noMatchEncoding: 'utf-8' });
  // It names no encoding for a log in colour, ASCII may go on as UTF-8, and iconv does not know the name UTF-8-SIG.
  return encoding === null || encoding === 'ascii' || encoding === 'UTF-8-SIG' ? 'utf-8' : encoding;
}

/** Reads bytes in whichever encoding an editor or a spreadsheet saved them. */
export function decodeText(bytes: Uint8Array, encoding = encodingOf(bytes)): DecodedText {
  const text = iconv.decode(bytes, encoding);
  const format = binaryFormatOf(bytes, text);
  if (format) return { kind: 'binary', format };
  return { kind: 'text', text: withoutMarks(text), damaged: text.includes('\uFFFD') };
}

/** Joined files carry more than one byte-order mark, and DOS tools end a file with Ctrl-Z. */
export function withoutMarks(text: string): string {
  const clean = text.replace(/^\uFEFF+|\0/gm, '');
  return clean.endsWith('\x1a') ? clean.slice(0, -1) : clean;
}
