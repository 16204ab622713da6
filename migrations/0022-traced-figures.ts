import { type Kysely, sql } from 'kysely';

/** The publish check no longer trusts a number because a person typed it. */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`alter table draft_versions drop column typed_numbers`.execute(db);
}
