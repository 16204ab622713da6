import { pictureOf } from '../../../lib/documents/picture.ts';
import { type Document, withDocument } from '../../../lib/documents/read-bytes.ts';
import { messageOf, ToolRefusal } from '../../../lib/errors.ts';
import type { Chat } from '../../types/chat.ts';
import type { Upload } from '../../types/request.ts';

const MAX_FILE_BYTES = 20_000_000;
const MAX_TEXT_LENGTH = 200_000;
/** The strictest provider's limits: for a picture 5 MB as base64 and 8,000 pixels a side, and for a PDF 100 pages. */
const MAX_PICTURE_BYTES = 3_750_000;
const MAX_PICTURE_SIDE = 8000;
const MAX_SCAN_PAGES = 100;
/** Two of these, as base64, still fit in a request of 20 MB. */
const MAX_SCAN_BYTES = 7_000_000;

const KEPT = { files: 50, characters: 32_000_000, ms: 10 * 60_000 };

export type AttachmentReading =
  | { kind: 'text'; text: string }
  | { kind: 'media'; mediaType: string; base64: string }
  | { kind: 'unreadable'; why: string };

/** By file id, the least lately used first. */
type Kept = Map<string, { reading: AttachmentReading; length: number; expiry: NodeJS.Timeout }>;
const keptFor = new WeakMap<Chat, Kept>();

/** A file as a model can take it. It never throws. The caller fences the text, and marks it as outside content. */
export async function readAttachment(chat: Chat, file: Upload): Promise<AttachmentReading> {
  const kept: Kept = keptFor.get(chat) ?? new Map();
  keptFor.set(chat, kept);
  try {
    const reading = kept.get(file.id)?.reading ?? (await read(chat, await chat.describeFile(file)));
    keep(kept, file.id, reading);
    return reading;
  } catch (error) {
    // It is not kept, since a failed download may work the next time.
    return { kind: 'unreadable', why: messageOf(error) };
  }
}

function keep(kept: Kept, id: string, reading: AttachmentReading): void {
  const forget = (key: string): void => {
    clearTimeout(kept.get(key)?.expiry);
    kept.delete(key);
  };
  forget(id);
  const length = reading.kind === 'media' ? reading.base64.length : reading.kind === 'text' ? reading.text.length : 0;
  kept.set(id, { reading, length, expiry: setTimeout(forget, KEPT.ms, id).unref() });
  let total = [...kept.values()].reduce((sum, one) => sum + one.length, 0);
  for (const [oldest, one] of kept) {
    if (kept.size <= KEPT.files && total <= KEPT.characters) break;
    total -= one.length;
    forget(oldest);
  }
}

function unreadable(why: string): AttachmentReading {
  return { kind: 'unreadable', why };
}

async function download(chat: Chat, file: Upload): Promise<Buffer | null> {
  const given = await chat.download(file, MAX_FILE_BYTES);
  const bytes = given && Buffer.from(given.buffer, given.byteOffset, given.length);
  // By its headers, Slack's login page can pass for an uploaded web page. By its size it cannot.
  const isOther = bytes && file.size > 0 && bytes.length !== file.size;
  if (isOther && /^\s*<(?:!doctype html|html)/i.test(bytes.toString('latin1', 0, 100))) {
    throw new Error('Slack gave its login page in place of the file. Check that the app has the scope files:read.');
  }
  return bytes;
}

async function read(chat: Chat, file: Upload): Promise<AttachmentReading> {
  const bytes = await download(chat, file);
  if (!bytes) return unreadable(`It is over the limit of ${MAX_FILE_BYTES / 1_000_000} MB.`);
  if (bytes.length === 0) return unreadable('It is empty.');
  const picture = asPicture(bytes);
  if (!picture) return asDocument(file.name, bytes);
  if (picture.kind === 'media' || !file.preview) return picture;
  const smaller = await download(chat, { ...file, url: file.preview, size: 0 });
  return (smaller && asPicture(smaller)) ?? picture;
}

function asPicture(bytes: Buffer): AttachmentReading | null {
  const picture = pictureOf(bytes);
  if (!picture) return null;
  const { mediaType, longestSide } = picture;
  if (!mediaType) return unreadable('Models do not take pictures of this format. Send it as PNG or JPEG.');
  if (longestSide === 0) return unreadable('The picture is damaged.');
  if (bytes.length > MAX_PICTURE_BYTES || longestSide > MAX_PICTURE_SIDE) {
    return unreadable('The picture is over 3.75 MB, or 8,000 pixels a side. Send a smaller one.');
  }
  return { kind: 'media', mediaType, base64: bytes.toString('base64') };
}

async function asDocument(name: string, bytes: Buffer): Promise<AttachmentReading> {
  try {
    // A copy, since the reader frees what it is given and a scan is needed afterwards.
    const source = { name, size: bytes.length, load: async () => new Uint8Array(bytes) };
    const { format, text } = await withDocument(source, startOf);
    if (text.trim() !== '') return { kind: 'text', text };
    return format === 'pdf' ? asScan(bytes) : unreadable('It has no text.');
  } catch (error) {
    if (!(error instanceof ToolRefusal)) throw error;
    const why = error.code === 'not_text' ? 'it is not text, a picture, PDF or DOCX' : error.message;
    return unreadable(`${why.charAt(0).toUpperCase()}${why.slice(1)}.`);
  }
}

async function startOf({ format, pieces, warning }: Document): Promise<{ format: Document['format']; text: string }> {
  let text = '';
  for await (const piece of pieces) {
    text += piece;
    if (text.length <= MAX_TEXT_LENGTH) continue;
    // At a line's end where there is one, so that no row or secret is left in half.
    const lineEnd = text.lastIndexOf('\n', MAX_TEXT_LENGTH);
    const start = text.slice(0, lineEnd > MAX_TEXT_LENGTH / 2 ? lineEnd : MAX_TEXT_LENGTH).toWellFormed();
    return { format, text: `${start}\n[cut: the rest of the file is left out]` };
  }
  const note = format === 'text' && warning();
  return { format, text: note ? `${text}\n[${note}]` : text };
}

function asScan(bytes: Buffer): AttachmentReading {
  // Pages in a compressed object stream are not counted, but scanners seldom write those.
  const pages = (): number => bytes.toString('latin1').match(/\/Type\s?\/Page\b/g)?.length ?? 0;
  if (bytes.length > MAX_SCAN_BYTES || pages() > MAX_SCAN_PAGES) {
    return unreadable('The PDF has no text, and as pictures it is over 7 MB or 100 pages. Send the pages that matter.');
  }
  return { kind: 'media', mediaType: 'application/pdf', base64: bytes.toString('base64') };
}
