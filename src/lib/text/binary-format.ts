export type BinaryFormat = 'spreadsheet' | 'zip' | 'pdf' | 'other';

/** What a file is if it is not text, so that a refusal can say what to do. `text` is its start, decoded. */
export function binaryFormatOf(given: Uint8Array, text: string): BinaryFormat | null {
  const bytes = Buffer.from(given.buffer, given.byteOffset, given.byteLength);
  const start = bytes.toString('latin1', 0, 5);
  if (start.startsWith('PK\x03\x04')) {
    return ['xl/workbook', 'opendocument.spreadsheet', '.iwa'].some((name) => bytes.includes(name))
      ? 'spreadsheet'
      : 'zip';
  }
  if (start.startsWith('\xd0\xcf\x11\xe0')) return 'spreadsheet';
  if (start === '%PDF-') return 'pdf';
  // A stray NUL, as some databases leave after a value, does not make a file binary.
  const sample = text.slice(0, 4096);
  const controls = sample.match(/[^\P{Cc}\t\r\n]/gu)?.length ?? 0;
  return controls > Math.max(2, sample.length / 20) ? 'other' : null;
}
