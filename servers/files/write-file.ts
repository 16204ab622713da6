import { randomUUID } from 'node:crypto';
import { chmod, constants, copyFile, link, mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ToolRefusal } from '../../src/lib/errors.ts';

export type Written = 'created' | 'replaced' | 'unchanged';

/** Looks first, so that repeating a write whose answer was lost changes nothing. */
export async function writeOnce(real: string, bytes: Buffer, overwrite: boolean): Promise<Written> {
  const existing = await stat(real).catch(() => null);
  if (existing && !existing.isFile()) throw new ToolRefusal('exists', 'it is no ordinary file');
  if (existing?.size === bytes.length && bytes.equals(await readFile(real))) return 'unchanged';
  if (existing && !overwrite) {
    throw new ToolRefusal('exists', 'it exists with other content. Choose another name, or use the overwrite tool');
  }
  await mkdir(dirname(real), { recursive: true });
  // The file appears whole or not at all.
  const draft = join(dirname(real), `.errand-${randomUUID()}`);
  try {
    await writeFile(draft, bytes, { flag: 'wx', flush: true, mode: existing?.mode });
    if (existing) {
      await chmod(draft, existing.mode & 0o777);
      await rename(draft, real);
      return 'replaced';
    }
    // Both fail if the name has been taken meanwhile. The copy is for disks that have no hard links.
    await link(draft, real).catch(() => copyFile(draft, real, constants.COPYFILE_EXCL));
    return 'created';
  } finally {
    await rm(draft, { force: true });
  }
}
