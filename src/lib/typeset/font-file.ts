// Reads just enough of a font file to tell which characters it has. A system can have gigabytes of fonts.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** The shaper holds a whole file in memory. */
const MAX_FILE_BYTES = 32 * 2 ** 20;
const REGULAR_WEIGHT = 400;

export interface FontFile {
  path: string;
  /** The first and the last code point of each range that it has, in order. */
  ranges: Uint32Array;
  /** It has rules for joining and reordering letters. */
  shapes: boolean;
  /** Its glyphs are pictures, as for emoji. */
  hasPictures: boolean;
  /** 0 for an upright font of regular weight. */
  unusualness: number;
}

/** The first font of a collection. Null for a file that is unreadable, damaged or too large. */
export function readFontFile(path: string): FontFile | null {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    return fstatSync(file).size <= MAX_FILE_BYTES ? describe(path, file) : null;
  } catch {
    return null;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function describe(path: string, file: number): FontFile | null {
  const read = (from: number, length: number): Buffer => {
    const bytes = Buffer.alloc(Math.min(length, MAX_FILE_BYTES));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, from));
  };
  const start = read(0, 4).toString('latin1') === 'ttcf' ? read(12, 4).readUInt32BE() : 0;
  const directory = read(start + 12, read(start + 4, 2).readUInt16BE() * 16);
  const tables = new Map<string, [from: number, length: number]>();
  for (let at = 0; at < directory.length; at += 16)
    tables.set(directory.toString('latin1', at, at + 4), [
      directory.readUInt32BE(at + 8),
      directory.readUInt32BE(at + 12),
    ]);
  const [cmap, style] = [tables.get('cmap'), tables.get('OS/2')];
  if (!cmap) return null;
  const look = style && read(style[0], 64);
  return {
    path,
    ranges: Uint32Array.from(rangesOf(read(...cmap))),
    shapes: tables.has('GSUB'),
    hasPictures: tables.has('CBDT') || tables.has('sbix'),
    unusualness: look ? Math.abs(look.readUInt16BE(4) - REGULAR_WEIGHT) + (look.readUInt16BE(62) & 1) * 1000 : 0,
  };
}

/** From the Unicode map of format 12, or else that of format 4, which ends at U+FFFF. */
function rangesOf(cmap: Buffer): number[] {
  const maps = Array.from({ length: cmap.readUInt16BE(2) }, (_, index) => 4 + index * 8)
    .filter((at) => cmap.readUInt16BE(at) === 0 || (cmap.readUInt16BE(at) === 3 && cmap.readUInt16BE(at + 2) > 0))
    .map((at) => cmap.subarray(cmap.readUInt32BE(at + 4)));
  const ranges: number[] = [];
  const full = maps.find((map) => map.readUInt16BE(0) === 12);
  const basic = maps.find((map) => map.readUInt16BE(0) === 4);
  if (full) {
    for (let at = 16; at < 16 + full.readUInt32BE(12) * 12; at += 12)
      ranges.push(full.readUInt32BE(at), full.readUInt32BE(at + 4));
  } else if (basic) {
    const bytes = basic.readUInt16BE(6);
    for (let at = 14; at < 14 + bytes; at += 2) ranges.push(basic.readUInt16BE(at + bytes + 2), basic.readUInt16BE(at));
  }
  return ranges;
}

export function hasCharacter({ ranges }: FontFile, code: number): boolean {
  let [low, high] = [0, ranges.length / 2];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ranges[2 * middle + 1] ?? 0) < code) low = middle + 1;
    else high = middle;
  }
  return (ranges[2 * low] ?? Number.POSITIVE_INFINITY) <= code;
}
