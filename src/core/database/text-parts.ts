import { newId } from '../../lib/ids.ts';
import type { Attachment } from '../types/chat.ts';
import type { TextParts } from '../types/text-parts.ts';
import type { Db } from './schema.ts';

/** A statement takes many times its own size in memory, here and in the database. Base64 can be cut at this length. */
export const PART_LENGTH = 256_000;

/** The parts go when their task does. */
export interface PartsOwner {
  db: Db;
  taskId: string;
  createdAt: Date;
}

/** Stores a long text, a statement for each part. */
export async function storeParts({ db, taskId, createdAt }: PartsOwner, text: string): Promise<TextParts> {
  const id = newId();
  let count = 0;
  for (let start = 0; start < text.length; count++) {
    // A cut never falls between the two halves of an emoji.
    const end = start + PART_LENGTH + Number(/[\uDC00-\uDFFF]/.test(text.charAt(start + PART_LENGTH)));
    await db
      .insertInto('textParts')
      .values({ id: `${id}.${count}`, taskId, text: text.slice(start, end), createdAt })
      .execute();
    start = end;
  }
  return { id, count };
}

/** It ends early if retention has taken the parts. */
export async function* readParts(db: Db, { id, count }: TextParts): AsyncGenerator<string> {
  for (let index = 0; index < count; index++) {
    const part = await db.selectFrom('textParts').select('text').where('id', '=', `${id}.${index}`).executeTakeFirst();
    if (!part) return;
    yield part.text;
  }
}

/** What a message's row holds of a file: all of it, or where it is. */
export async function storeAttachment(owner: PartsOwner, file: Attachment): Promise<Attachment> {
  const { name, base64 } = file;
  if (base64.length <= PART_LENGTH) return file;
  // A server may have wrapped its base64 into lines, and each part must decode alone.
  const unbroken = base64.replace(/\s+/g, '');
  const stored = { ...(await storeParts(owner, unbroken)), bytes: Buffer.byteLength(unbroken, 'base64') };
  return { name, base64: '', stored };
}

export async function attachmentBytes(db: Db, { name, base64, stored }: Attachment): Promise<Buffer> {
  if (!stored) return Buffer.from(base64, 'base64');
  const bytes = Buffer.alloc(stored.bytes);
  let filled = 0;
  for await (const part of readParts(db, stored)) filled += bytes.write(part, filled, 'base64');
  if (filled < stored.bytes) throw new Error(`The file ${name} is no longer stored.`);
  return bytes;
}
