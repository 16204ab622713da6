import { createReadStream, existsSync } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import { ELSEWHERE, type FileHeading, HOME_FOLDERS } from './format.ts';

const CHUNK_BYTES = 768 * 1024;

/** The lines for the data folder's files, and for those `published` to a folder outside it. */
export async function* fileLines(home: string, published: string[]): AsyncGenerator<string> {
  const inHome = (await Promise.all(HOME_FOLDERS.map((folder) => filesIn(home, folder)))).flat();
  const covered = new Set(inHome.map(({ place }) => place));
  const elsewhere = published
    .filter((place) => !covered.has(place))
    .map((place) => ({ file: `${ELSEWHERE}/${basename(place)}`, place }));
  for (const heading of [...inHome, ...elsewhere]) {
    // It may have been withdrawn since. A link is not followed, since it could lead to any file.
    if (!(await lstat(heading.place).catch(unlessGone))?.isFile()) continue;
    yield JSON.stringify(heading);
    for await (const chunk of createReadStream(heading.place, { highWaterMark: CHUNK_BYTES })) {
      yield JSON.stringify({ bytes: chunk.toString('base64') });
    }
  }
}

async function filesIn(home: string, folder: string): Promise<FileHeading[]> {
  if (!existsSync(join(home, folder))) return [];
  const entries = await readdir(join(home, folder), { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile() && !entry.name.endsWith('.partial'))
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort()
    .map((place) => ({ file: relative(home, place).replaceAll(sep, '/'), place }));
}

function unlessGone(error: NodeJS.ErrnoException): null {
  if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return null;
  throw error;
}
