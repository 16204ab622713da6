import { Readable } from 'node:stream';
import { createInflateRaw } from 'node:zlib';
import iconv from 'iconv-lite';
import { encodingOf } from '../text/decode-text.ts';
import type { Pieces } from './pieces.ts';

const END_OF_DIRECTORY = Buffer.from('PK\x05\x06');
const DIRECTORY_ENTRY = Buffer.from('PK\x01\x02');
const STORED = 0;
const ZIP64 = 0xffffffff;
const PIECE_BYTES = 16_384;

export interface ZipEntry {
  /** As the archive states it. The entry is refused if it holds more. */
  size: number;
  /** Unpacked as it is read. */
  text(): Pieces;
}

/** The entries whose names `wanted` matches, by those names in lower case. It throws if the archive is damaged. */
export function zipEntries(zip: Buffer, wanted: RegExp): Map<string, ZipEntry> {
  const end = zip.lastIndexOf(END_OF_DIRECTORY);
  if (end < 0) throw new Error('it is cut short');
  const start = zip.readUInt32LE(end + 16);
  const entries = new Map<string, ZipEntry>();
  let at = start === ZIP64 ? Number(zip.readBigUInt64LE(zip.lastIndexOf('PK\x06\x06') + 48)) : start;
  for (let count = 0; zip.subarray(at, at + 4).equals(DIRECTORY_ENTRY); count++) {
    if (count > 0xffff) throw new Error('it has too many parts');
    const nameEnd = at + 46 + zip.readUInt16LE(at + 28);
    const extraEnd = nameEnd + zip.readUInt16LE(at + 30);
    const name = zip
      .toString('utf8', at + 46, nameEnd)
      .replaceAll('\\', '/')
      .toLowerCase();
    if (wanted.test(name)) entries.set(name, entryAt(zip, at, zip.subarray(nameEnd, extraEnd)));
    at = extraEnd + zip.readUInt16LE(at + 32);
  }
  return entries;
}

function entryAt(zip: Buffer, at: number, extra: Buffer): ZipEntry {
  const large = largeNumbers(extra);
  const [size = 0, packedSize = 0, header = 0] = [24, 20, 42]
    .map((field) => zip.readUInt32LE(at + field))
    .map((value) => (value === ZIP64 ? large.shift() : value));
  async function* text(): Pieces {
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    const packed = Readable.from(copiesOf(zip.subarray(start, start + packedSize)));
    const chunks = zip.readUInt16LE(at + 10) === STORED ? packed : packed.pipe(createInflateRaw());
    let decoder: ReturnType<typeof iconv.getDecoder> | undefined;
    let left = size;
    try {
      for await (const chunk of chunks as AsyncIterable<Buffer>) {
        left -= chunk.length;
        if (left < 0) throw new Error('a part is larger than it says');
        decoder ??= iconv.getDecoder(encodingOf(chunk));
        // Several chunks may come as one.
        for (const piece of copiesOf(chunk)) yield decoder.write(piece);
      }
    } finally {
      packed.destroy();
    }
  }
  return { size, text };
}

/** Copies, since zlib reads in another thread, and may still do so when the archive is freed. */
function* copiesOf(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield Buffer.from(bytes.subarray(at, at + PIECE_BYTES));
}

/** Some programs write sizes and places in the ZIP64 field, however small they are. */
function largeNumbers(extra: Buffer): number[] {
  for (let at = 0; at + 4 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    if (extra.readUInt16LE(at) !== 1) continue;
    const length = Math.min(3, Math.floor(extra.readUInt16LE(at + 2) / 8));
    return Array.from({ length }, (_, index) => Number(extra.readBigUInt64LE(at + 4 + index * 8)));
  }
  return [];
}
