import { type RawBuilder, sql } from 'kysely';

/** Whose rows may be read: one person's, or with null the whole workspace's. */
export interface Scope {
  workspace: string;
  person: string | null;
}

export function inScope({ workspace, person }: Scope, owner = 'person'): RawBuilder<boolean> {
  return person === null
    ? sql`workspace = ${workspace}`
    : sql`workspace = ${workspace} and ${sql.ref(owner)} = ${person}`;
}
