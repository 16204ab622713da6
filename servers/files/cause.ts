import { messageOf } from '../../src/lib/errors.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  ENOTDIR: 'a file stands where a folder is needed',
  EEXIST: 'something else has that name',
  ELOOP: 'it is a link that leads back to itself',
  ENAMETOOLONG: 'the name is too long',
  ENOSPC: 'the disk is full',
  EROFS: 'the disk is read-only',
};

/** Why a file could not be used, as a clause. */
export function causeOf(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException | null)?.code ?? ''] ?? messageOf(error);
}
