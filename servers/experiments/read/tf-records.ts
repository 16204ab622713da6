import { giveWay } from '../../../src/lib/async/give-way.ts';

/** A length of eight bytes, and its checksum. The record's own checksum follows the record. */
const HEADER_BYTES = 12;
const CHECKSUM_BYTES = 4;
/** A longer record is a graph, a video or a picture, and is skipped without being held. */
const MAX_RECORD_BYTES = 16_000_000;
const RECORDS_AT_ONCE = 500;

const CRC32C = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0x82f63b78 : crc >>> 1;
  return crc;
});

/** TFRecord's masked CRC-32C. */
export function checksum(bytes: Uint8Array, start: number, end: number): number {
  let crc = -1;
  for (let at = start; at < end; at++) crc = (CRC32C[(crc ^ (bytes[at] as number)) & 0xff] as number) ^ (crc >>> 8);
  crc = ~crc;
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
}

/**
 * Gives `take` each record of a TFRecord file. Returns the offset of the first damage, or null. A last record that is
 * cut off is no damage: it may still be being written.
 */
export async function eachRecord(
  chunks: AsyncIterator<Uint8Array>,
  take: (bytes: Buffer, start: number, end: number) => void,
): Promise<number | null> {
  let held: Uint8Array[] = [];
  let [heldBytes, needed, toSkip, offset, records] = [0, HEADER_BYTES, 0, 0, 0];
  let damage: number | null = null;
  for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
    const skipped = Math.min(toSkip, next.value.length);
    toSkip -= skipped;
    offset += skipped;
    if (skipped < next.value.length) held.push(next.value.subarray(skipped));
    heldBytes += next.value.length - skipped;
    if (heldBytes < needed) continue;

    const bytes = Buffer.concat(held);
    let at = 0;
    for (needed = HEADER_BYTES; at + HEADER_BYTES <= bytes.length; ) {
      // Without a sound length, the next record cannot be found.
      if (checksum(bytes, at, at + 8) !== bytes.readUInt32LE(at + 8)) return damage ?? offset + at;
      const length = bytes.readUInt32LE(at) + bytes.readUInt32LE(at + 4) * 2 ** 32;
      const end = at + HEADER_BYTES + length;
      if (end + CHECKSUM_BYTES > bytes.length) {
        if (length <= MAX_RECORD_BYTES) needed = end + CHECKSUM_BYTES - at;
        else [toSkip, at] = [end + CHECKSUM_BYTES - bytes.length, bytes.length];
        break;
      }
      if (checksum(bytes, at + HEADER_BYTES, end) === bytes.readUInt32LE(end)) take(bytes, at + HEADER_BYTES, end);
      else damage ??= offset + at;
      at = end + CHECKSUM_BYTES;
      if (++records % RECORDS_AT_ONCE === 0) await giveWay();
    }
    [held, heldBytes, offset] = [[bytes.subarray(at)], bytes.length - at, offset + at];
    await giveWay();
  }
  return damage;
}
