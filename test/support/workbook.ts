import { readFileSync } from 'node:fs';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';

export function workbook(name: string): Buffer {
  return readFileSync(new URL(`../fixtures/workbooks/${name}.xlsx`, import.meta.url));
}

/** A real writer's workbook, with the XML of its parts changed. */
export function rewritten(name: string, changes: Record<string, (xml: string) => string>): Buffer {
  const parts = unzipSync(new Uint8Array(workbook(name)));
  for (const [path, change] of Object.entries(changes))
    parts[path] = strToU8(change(strFromU8(parts[path] ?? new Uint8Array())));
  return Buffer.from(zipSync(parts, { level: 1 }));
}

/** The archive claims that this part unpacks to `size` bytes. */
export function claiming(zip: Buffer, path: string, size: number): Buffer {
  const copy = Buffer.from(zip);
  copy.writeUInt32LE(size, copy.lastIndexOf(path) - 22);
  return copy;
}

export const OLD_WORKBOOK = Buffer.from('d0cf11e0a1b11ae1', 'hex');
export const ENCRYPTED_WORKBOOK = Buffer.concat([OLD_WORKBOOK, Buffer.from('EncryptedPackage', 'utf16le')]);
