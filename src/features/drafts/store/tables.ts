import { existsSync } from 'node:fs';
import { type RawBuilder, sql } from 'kysely';
import type { Db, TableRules } from '../../../index.ts';

/** The publications that are files in a folder, or are about to be. `place` is the file's path. */
export function folderPublications(db: Db) {
  return db
    .selectFrom('publications')
    .select('publications.place')
    .where('publications.status', 'in', ['publishing', 'published'])
    .where(sql<boolean>`publications.destination->>'kind' = 'folder'`);
}

/** A channel's draft is its members' work too. */
const isPrivateDraft = (person: string): RawBuilder<unknown> => sql`author = ${person} and channel is null`;

const isOfPrivateDraft = (person: string): RawBuilder<boolean> =>
  sql`(workspace, draft) in (select workspace, number from drafts where ${isPrivateDraft(person)})`;

export const draftTables: TableRules = {
  ownRows: {
    drafts: isPrivateDraft,
    draft_changes: (person) => sql`person = ${person} and kept is not null`,
    draft_confirmations: () => sql`false`,
  },
  parents: [{ table: 'drafts', column: 'draft', type: 'integer', refersToOwn: isOfPrivateDraft }],
  async filesOf(db, person) {
    const rows = await folderPublications(db).where(isOfPrivateDraft(person)).execute();
    return [...new Set(rows.map(({ place }) => place))].filter((place) => existsSync(place));
  },
  stillNeeded: {
    // A publication is withdrawn through its messages.
    outbox: sql`r.exact and exists (
      select from publications where place = split_part(r.id, '~', 1) and status in ('publishing', 'published'))`,
  },
};
