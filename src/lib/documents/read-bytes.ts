import iconv from 'iconv-lite';
import { giveWay } from '../async/give-way.ts';
import { inThread, OverBudget } from '../async/in-thread.ts';
import { free, inTurn } from '../async/large-work.ts';
import { messageOf, ToolRefusal } from '../errors.ts';
import { binaryFormatOf } from '../text/binary-format.ts';
import { encodingOf, withoutMarks } from '../text/decode-text.ts';
import type { PdfJob, PdfText } from './pdf-worker.ts';
import type { Pieces } from './pieces.ts';

/** A smaller file is read without waiting for a turn, unless it is a PDF. */
const SMALL_BYTES = 1_000_000;
const PIECE_BYTES = 32_768;
const OLD_OFFICE = Buffer.from('d0cf11e0', 'hex');
const ESCAPE = '\x1b';
const COLOUR = new RegExp(`${ESCAPE}\\[[\\d;]*[mK]`, 'g');
/** The end of a piece that the next may go on with: a line break, a colour code, or a letter that awaits its accent. */
const UNFINISHED = new RegExp(`(?:\\r{1,9}\\n?|${ESCAPE}[[\\d;]{0,30}[mK]?|\\P{M}\\p{M}{0,9})$`, 'u');

export interface Document {
  format: 'text' | 'pdf' | 'docx';
  pieces: Pieces;
  /** Known once the pieces have been read. */
  warning(): string | null;
}

export interface DocumentSource {
  name: string;
  size: number;
  /** Nothing else may use these bytes: they are freed afterwards. */
  load(): Promise<Uint8Array>;
}

/** The format is told from the content, since names mislead. The document is gone once `use` has ended. */
export function withDocument<Result>(
  { name, size, load }: DocumentSource,
  use: (document: Document) => Promise<Result>,
): Promise<Result> {
  const isLarge = size > SMALL_BYTES;
  const read = async (): Promise<Result> => {
    const loaded = await load();
    const bytes = Buffer.from(loaded.buffer, loaded.byteOffset, loaded.length);
    try {
      const format = documentFormatOf(bytes, name);
      if (!format) return await use(readText(bytes));
      if (format === 'docx') return await use(converted(format, (await import('./read-docx.ts')).readDocx(bytes)));
      const pages = await (isLarge ? readPdf(bytes) : inTurn(size, () => readPdf(bytes)));
      return await use(converted(format, paragraphsOf(pages)));
    } finally {
      free(bytes);
    }
  };
  return isLarge ? inTurn(size, read) : read();
}

function documentFormatOf(bytes: Buffer, name: string): 'pdf' | 'docx' | null {
  const header = bytes.subarray(0, 1024).indexOf('%PDF-');
  if (header === 0 || (header > 0 && /\.pdf$/i.test(name))) return 'pdf';
  if (bytes.subarray(0, 4).equals(OLD_OFFICE)) {
    throw bytes.includes('EncryptedPackage', 0, 'utf16le')
      ? new ToolRefusal('unreadable', 'the document is encrypted. Save a copy without the password')
      : new ToolRefusal('unreadable', 'it is in an old Office format. Save it as DOCX, PDF or CSV');
  }
  const isZip = bytes.toString('latin1', 0, 4) === 'PK\x03\x04';
  return isZip && (bytes.includes('word/document') || /\.docx$/i.test(name)) ? 'docx' : null;
}

async function readPdf(bytes: Buffer): Promise<string[]> {
  const read = await inThread<PdfJob, PdfText>('pdf-worker', import.meta.url, { bytes }).catch((error: unknown) => {
    if (error instanceof OverBudget) throw new ToolRefusal('too_large', `${error.message} to read. Split the PDF`);
    throw new ToolRefusal('unreadable', `the PDF file is damaged (${messageOf(error)})`);
  });
  if (read === 'encrypted')
    throw new ToolRefusal('unreadable', 'the PDF is encrypted. Save a copy without the password');
  return read;
}

async function* paragraphsOf(pages: string[]): Pieces {
  for (const page of pages) {
    await giveWay();
    yield `${page}\n\n`;
  }
}

/** Without white space at either end. */
function converted(format: 'pdf' | 'docx', given: Pieces): Document {
  let isEmpty = true;
  async function* trimmed(): Pieces {
    let gap = '';
    for await (const piece of given) {
      const text = (isEmpty ? piece.trimStart() : piece).trimEnd();
      if (!text) continue;
      isEmpty = false;
      yield gap + text;
      gap = piece.slice(piece.trimEnd().length);
    }
  }
  const warning = (): string | null =>
    isEmpty ? 'The document has no text. It may be a scan; pictures are not read.' : null;
  return { format, pieces: trimmed(), warning };
}

/** A terminal's colour codes would make a log pass for a binary file. */
function withoutColours(text: string): string {
  return text.replace(COLOUR, '');
}

function readText(bytes: Buffer): Document {
  const encoding = encodingOf(bytes);
  const format = binaryFormatOf(bytes, withoutColours(iconv.decode(bytes.subarray(0, PIECE_BYTES), encoding)));
  if (format === 'spreadsheet') throw new ToolRefusal('unreadable', 'it is a spreadsheet. Save it as CSV');
  if (format) throw new ToolRefusal('not_text', 'it is not text, PDF or DOCX');
  const decoder = iconv.getDecoder(encoding);
  let damaged = false;
  const tidy = (text: string): string => {
    damaged ||= text.includes('\uFFFD');
    return withoutMarks(withoutColours(text)).replace(/\r{0,9}\n|\r/g, '\n');
  };
  async function* pieces(): Pieces {
    let rest = '';
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      await giveWay();
      const text = rest + decoder.write(bytes.subarray(at, at + PIECE_BYTES));
      rest = UNFINISHED.exec(text.slice(-40))?.[0] ?? '';
      yield tidy(text.slice(0, text.length - rest.length));
    }
    yield tidy(rest + (decoder.end() ?? ''));
  }
  return {
    format: 'text',
    pieces: pieces(),
    warning: () => (damaged ? 'Some bytes are damaged, and show as \uFFFD.' : null),
  };
}
