import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, ToolRefusal } from '../../src/lib/errors.ts';
import { newId } from '../../src/lib/ids.ts';
import type { Outlet } from '../drafts/shared/publish-once.ts';

export function folderOutlet(folder: string): Outlet {
  return {
    reserve: (_trx, { slug }) => join(folder, `${slug}.md`),
    isOut: async ({ place, text }) => (await readFile(place, 'utf8').catch(() => null)) === text.markdown,
    put: ({ place, text }) => putFile(place, text.markdown),
  };
}

/** A reader of the folder sees the old file or the new one, never half. Returns its URL. */
async function putFile(path: string, markdown: string): Promise<string> {
  const partial = join(dirname(path), `.${newId()}.partial`);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(partial, markdown, { flush: true });
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    throw new ToolRefusal('cannot_write', `The folder of publish.folder cannot be written: ${messageOf(error)}`);
  }
  return pathToFileURL(path).href;
}

export function removeFile(path: string): Promise<void> {
  return rm(path, { force: true });
}
