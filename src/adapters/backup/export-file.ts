import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, existsSync, realpathSync, rmSync, statSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { PassThrough, pipeline as pipe } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { messageOf, SetupError } from '../../lib/errors.ts';
import type { Header, OnProgress } from './format.ts';
import { damaged, readExport } from './read-export.ts';

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

/** The file's bytes, unpacked if it is gzipped, whatever its name. */
export async function* bytesOf(path: string): AsyncGenerator<Uint8Array> {
  if (!existsSync(path)) throw new SetupError('There is no such file.');
  if (!statSync(path).isFile()) throw new SetupError('It is a folder, a pipe or a device. Name a file.');
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(2), 0, 2, 0).finally(() => file.close());
  if (!buffer.equals(GZIP_MAGIC)) return yield* createReadStream(path);
  try {
    // An error of either stream reaches the reader of the last.
    yield* pipe(createReadStream(path), createGunzip(), () => {});
  } catch (error) {
    throw damaged(`it cannot be unpacked (${messageOf(error)})`);
  }
}

/** The export takes the place of `path` only once it is whole, checked and on disk. Only its owner can read it. */
export async function saveExport(
  path: string,
  bytes: AsyncIterable<Uint8Array>,
  onProgress: OnProgress,
): Promise<Header> {
  const target = existsSync(path) ? realpathSync(path) : path;
  if (existsSync(target) && !statSync(target).isFile()) {
    throw new SetupError('It is a folder, a pipe or a device. Name a file.');
  }
  const draft = `${target}.${randomBytes(4).toString('hex')}.part`;
  const packer = path.endsWith('.gz') ? createGzip() : new PassThrough();
  const file = await open(draft, 'wx', 0o600).catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(`Its folder is missing or cannot be written to (${error.code}).`);
  });
  const removeDraft = (): void => rmSync(draft, { force: true });
  process.once('exit', removeDraft);
  const saved = pipeline(packer, file.createWriteStream({ flush: true }));
  // A full disk fails the next write, which reports it.
  saved.catch(() => {});
  async function* saving(): AsyncGenerator<Uint8Array> {
    for await (const chunk of bytes) {
      if (!packer.write(chunk)) await (packer.destroyed ? saved : once(packer, 'drain'));
      yield chunk;
    }
  }
  try {
    const header = await readExport(saving(), onProgress);
    packer.end();
    await saved;
    await rename(draft, target);
    return header;
  } finally {
    packer.destroy();
    process.off('exit', removeDraft);
    removeDraft();
  }
}
