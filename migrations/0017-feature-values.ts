import { type Kysely, sql } from 'kysely';

// Keys sort byte by byte, so that those with one prefix are a range of the index.
const FEATURE_VALUES = `
  create table feature_values (
    workspace text not null,
    feature text not null,
    key text collate "C" not null,
    person text,
    value jsonb not null,
    primary key (workspace, feature, key)
  )`;

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql.raw(FEATURE_VALUES).execute(db);
}
