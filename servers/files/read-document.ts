import { readFile, stat } from 'node:fs/promises';
import { type Document, withDocument } from '../../src/lib/documents/read-bytes.ts';
import { ToolRefusal } from '../../src/lib/errors.ts';

type Use<Result> = (document: Document) => Promise<Result>;

export type ReadDocument = <Result>(real: string, use: Use<Result>) => Promise<Result>;

export async function readDocument<Result>(real: string, maxMegabytes: number, use: Use<Result>): Promise<Result> {
  const info = await stat(real);
  // Opening a pipe or a device could wait for ever.
  if (!info.isFile())
    throw new ToolRefusal('not_text', `it is ${info.isDirectory() ? 'a folder' : 'no ordinary file'}`);
  if (info.size > maxMegabytes * 1_000_000) {
    throw new ToolRefusal('too_large', `it is over the limit of ${maxMegabytes} MB (files.maxMegabytes)`);
  }
  return withDocument({ name: real, size: info.size, load: () => readFile(real) }, use);
}
