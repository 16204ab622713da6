import { closeSync, mkdirSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { messageOf, SetupError } from '../../lib/errors.ts';

const { tryLock } = createRequire(import.meta.url)('fs-native-extensions') as { tryLock(fd: number): boolean };

/**
 * Two processes on one embedded database lose committed rows. The kernel holds this lock, so it ends with its process,
 * however that ends. Returns the function that releases it.
 */
export function lockFolder(folder: string): () => void {
  let descriptor: number;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    descriptor = openSync(join(folder, 'lock'), 'a+');
  } catch (error) {
    throw new SetupError(
      `ERRAND_HOME: cannot write to ${folder} (${messageOf(error)}). Name a folder that you own, on a disk with room.`,
    );
  }
  if (!tryLock(descriptor)) {
    closeSync(descriptor);
    throw new SetupError(
      `ERRAND_HOME: another Errand is using ${folder}. Stop it, name another folder, or set DATABASE_URL to run several.`,
    );
  }
  return () => closeSync(descriptor);
}
