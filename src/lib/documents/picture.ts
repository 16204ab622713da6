export interface Picture {
  /** Null for a format other than PNG, JPEG, GIF and WebP. */
  mediaType: string | null;
  /** In pixels. 0 if the header is damaged. */
  longestSide: number;
}

const PNG = '\x89PNG\r\n\x1a\n';
/** HEIC and AVIF, and TIFF in both byte orders. */
const OTHER = /^.{4}ftyp(?:hei[cx]|mif1|avif)|^II\*\0|^MM\0\*/s;

/** What a picture's header says of it. Null if the bytes are no picture. */
export function pictureOf(bytes: Buffer): Picture | null {
  const start = bytes.toString('latin1', 0, 16);
  const picture = (format: string, sides: () => number[]): Picture => {
    try {
      return { mediaType: `image/${format}`, longestSide: Math.max(...sides()) };
    } catch {
      // The header ends early.
      return { mediaType: `image/${format}`, longestSide: 0 };
    }
  };
  if (start.startsWith(PNG)) return picture('png', () => [bytes.readUInt32BE(16), bytes.readUInt32BE(20)]);
  if (start.startsWith('\xff\xd8\xff')) return picture('jpeg', () => jpegSides(bytes));
  if (/^GIF8[79]a/.test(start)) return picture('gif', () => [bytes.readUInt16LE(6), bytes.readUInt16LE(8)]);
  if (/^RIFF.{4}WEBP/s.test(start)) return picture('webp', () => webpSides(bytes, start.slice(12)));
  return OTHER.test(start) ? { mediaType: null, longestSide: 0 } : null;
}

/** The size is in the first "start of frame" segment, whose markers are C0 to CF but for C4, C8 and CC. */
function jpegSides(bytes: Buffer): number[] {
  for (let at = 2; bytes[at] === 0xff; ) {
    const marker = bytes.readUInt8(at + 1);
    if (marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker)) {
      return [bytes.readUInt16BE(at + 5), bytes.readUInt16BE(at + 7)];
    }
    at += marker === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2);
  }
  return [0];
}

function webpSides(bytes: Buffer, chunk: string): number[] {
  if (chunk === 'VP8X') return [bytes.readUIntLE(24, 3) + 1, bytes.readUIntLE(27, 3) + 1];
  if (chunk !== 'VP8L') return [bytes.readUInt16LE(26) & 0x3fff, bytes.readUInt16LE(28) & 0x3fff];
  const bits = bytes.readUInt32LE(21);
  return [(bits & 0x3fff) + 1, ((bits >> 14) & 0x3fff) + 1];
}
