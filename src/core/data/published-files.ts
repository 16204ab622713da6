import { sql } from 'kysely';
import type { Db } from '../database/schema.ts';

/** The publications that are files in a folder, or are about to be. `place` is the file's path. */
export function folderPublications(db: Db) {
  return db
    .selectFrom('publications')
    .select('publications.place')
    .where('publications.status', 'in', ['publishing', 'published'])
    .where(sql<boolean>`publications.destination->>'kind' = 'folder'`);
}
