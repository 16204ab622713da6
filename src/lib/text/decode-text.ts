import { isAscii, isUtf8 } from 'node:buffer';
import { analyse } from 'chardet';

export type BinaryFormat = 'spreadsheet' | 'zip' | 'pdf' | 'other';

export type DecodedText =
  /** In a damaged text, U+FFFD stands for the bytes that could not be read. */
  { kind: 'text'; text: string; damaged: boolean } | { kind: 'binary'; format: BinaryFormat };

export type Encoding = { kind: 'text'; name: string } | { kind: 'binary'; format: BinaryFormat };

/** An encoding is told from so many bytes, however long the text is. */
const SAMPLE_BYTES = 65_536;

/** Reads bytes in whichever encoding an editor or a spreadsheet saved them. */
export function decodeText(bytes: Uint8Array): DecodedText {
  const encoding = encodingOf(bytes);
  if (encoding.kind === 'binary') return encoding;
  const exact = decodeExactly(bytes, encoding.name);
  const text = withoutMarks(exact ?? new TextDecoder(encoding.name).decode(bytes));
  return { kind: 'text', text, damaged: exact === null };
}

/** Joined files carry more than one byte-order mark, and DOS tools end a file with Ctrl-Z. */
export function withoutMarks(text: string): string {
  const clean = text.replace(/^\uFEFF+|\0/gm, '');
  return clean.endsWith('\x1a') ? clean.slice(0, -1) : clean;
}

/** `tidy` takes out of the text what would make it pass for binary. */
export function encodingOf(given: Uint8Array, tidy = (text: string): string => text): Encoding {
  const bytes = Buffer.from(given.buffer, given.byteOffset, given.byteLength);
  const format = binaryFormatOf(bytes);
  if (format) return { kind: 'binary', format };
  const name = unicodeEncodingOf(bytes) ?? guessedEncodingOf(telling(bytes));
  const opening = new TextDecoder(name).decode(bytes.subarray(0, 16_384));
  return isBinary(tidy(opening)) ? { kind: 'binary', format: 'other' } : { kind: 'text', name };
}

/** The whole of a short text. Of a long one, the first stretches that are not plain ASCII. */
function telling(bytes: Buffer): Buffer {
  if (bytes.length <= SAMPLE_BYTES) return bytes;
  const pieces: Buffer[] = [];
  for (let at = 0, size = 0; at < bytes.length && size < SAMPLE_BYTES; ) {
    // A line feed is never part of another character.
    const lineEnd = bytes.subarray(at + 256, at + SAMPLE_BYTES).indexOf('\n');
    const piece = bytes.subarray(at, lineEnd < 0 ? at + SAMPLE_BYTES : at + 257 + lineEnd);
    at += piece.length;
    if (isAscii(piece)) continue;
    pieces.push(piece);
    size += piece.length;
  }
  return Buffer.concat(pieces);
}

function binaryFormatOf(bytes: Buffer): BinaryFormat | null {
  const start = bytes.toString('latin1', 0, 5);
  if (start.startsWith('PK\x03\x04')) {
    return ['xl/workbook', 'opendocument.spreadsheet', '.iwa'].some((name) => bytes.includes(name))
      ? 'spreadsheet'
      : 'zip';
  }
  if (start.startsWith('\xd0\xcf\x11\xe0')) return 'spreadsheet';
  return start === '%PDF-' ? 'pdf' : null;
}

/** A stray NUL, as some databases leave after a value, does not make a file binary. */
function isBinary(text: string): boolean {
  const sample = text.slice(0, 4096);
  return count(sample, /[^\P{Cc}\t\r\n]/gu) > Math.max(2, sample.length / 20);
}

function unicodeEncodingOf(bytes: Buffer): string | null {
  const start = bytes.toString('latin1', 0, 3);
  if (start.startsWith('\xff\xfe')) return 'utf-16le';
  if (start.startsWith('\xfe\xff')) return 'utf-16be';
  return unmarkedUtf16Of(bytes) ?? (start === '\xef\xbb\xbf' || isUtf8(bytes) ? 'utf-8' : null);
}

function guessedEncodingOf(bytes: Buffer): string {
  // A few stray bytes in UTF-8 are damage to report. Read in another encoding, the whole text would be garbled.
  const lenient = new TextDecoder().decode(bytes);
  if (count(lenient, /[\x80-\uFFFC]/g) >= 2 * count(lenient, /\uFFFD/g)) return 'utf-8';
  return legacyEncodingOf(bytes.toString('latin1'), bytes);
}

/** In UTF-16 every ASCII character has a zero byte, always on the same side. */
function unmarkedUtf16Of(bytes: Uint8Array): string | null {
  const sample = bytes.subarray(0, 4096);
  const zerosAt = (side: number): number => sample.filter((byte, index) => byte === 0 && index % 2 === side).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.abs(even - odd) < Math.max(2, sample.length / 40)) return null;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

/** The byte pairs of each encoding's everyday characters. */
const COMMON_GBK = /^[\xa1-\xa3\xb0-\xf7][\xa1-\xfe]$/;
const COMMON_BIG5 = /^[\xa1-\xc6][\x40-\x7e\xa1-\xfe]$/;
/** Western text has a high byte here and there, or two inside a word; other scripts have long runs of them. */
const ACCENT = /(?<![\x80-\xff])[\x80-\xff](?![\x80-\xff])|(?<=[A-Za-z])[\x80-\xff]{2}(?=[a-z])/g;
const LATIN_ENCODING = /^(ISO-8859-[129]|windows-125[024])$/;

/** chardet needs more text than a short list has, so the shape of the bytes is weighed too. */
function legacyEncodingOf(raw: string, bytes: Uint8Array): string {
  const pairs = raw.match(/[\x80-\xff].?/gs) ?? [];
  const mostly = (common: RegExp): boolean => pairs.filter((pair) => common.test(pair)).length >= pairs.length * 0.8;
  // Half of Big5's second bytes are ASCII, so it can pass for accents.
  const isBig5 = mostly(COMMON_BIG5) && /[\x80-\xff]{2}/.test(raw);
  if (!isBig5 && count(raw, ACCENT) > pairs.length * 0.6) {
    return raw.includes('\r') && !raw.includes('\n') ? 'macintosh' : 'windows-1252';
  }

  const guesses = analyse(bytes).filter(
    ({ name }) =>
      !name.startsWith('UTF') &&
      !LATIN_ENCODING.test(name) &&
      decodeExactly(bytes, name, bytes.length < SAMPLE_BYTES) !== null,
  );
  const [best] = guesses;
  if (best && best.confidence >= 90) return best.name;
  if (mostly(COMMON_GBK)) return 'gb18030';
  return isBig5 ? 'big5' : (best?.name ?? 'windows-1252');
}

/** Null when the bytes are not valid in the encoding, or Node does not know it. A sample may end within a character. */
function decodeExactly(bytes: Uint8Array, encoding: string, whole = true): string | null {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Without `stream`, some Node releases read windows-1252 as Latin-1 and lose its curly quotes and euro sign.
    return decoder.decode(bytes, { stream: true }) + (whole ? decoder.decode() : '');
  } catch {
    return null;
  }
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
