import { sql } from 'kysely';
import type { Migration } from 'kysely/migration';
import { migrations } from '../../../migrations/index.ts';
import { messageOf, SetupError } from '../../lib/errors.ts';
import { hasTable, OBJECTS_IN_SCHEMA } from './catalogue.ts';
import { LOCKS } from './locks.ts';
import type { Db } from './schema.ts';
import { transact } from './transaction.ts';

export const MIGRATIONS: string[] = Object.keys(migrations);

/** In order. It refuses a database that a newer Errand has written. */
export async function appliedMigrations(db: Db): Promise<string[]> {
  if (!(await hasTable(db, 'kysely_migration'))) return [];
  const { rows } = await sql<{ name: string }>`select name from kysely_migration order by name`.execute(db);
  const unknown = rows.find(({ name }) => !MIGRATIONS.includes(name));
  if (unknown) {
    throw new SetupError(
      `The database was written by a newer Errand: it has the migration ${unknown.name}. Upgrade Errand; nothing was changed.`,
    );
  }
  return rows.map(({ name }) => name);
}

/** All or nothing. Of replicas that start together one migrates, and the others wait for it. */
export async function migrate(db: Db): Promise<void> {
  try {
    if ((await appliedMigrations(db)).length === MIGRATIONS.length) return;
    await transact(db, (trx) => migrateWithin(trx, MIGRATIONS));
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(`The database could not be migrated: ${messageOf(error)}`, { cause: error });
  }
}

/** Brings the database as far as `names`, which are the first of `MIGRATIONS`. */
export async function migrateWithin(trx: Db, names: string[]): Promise<void> {
  const { Migrator } = await import('kysely/migration');
  // Kysely makes its own tables before it takes its own lock.
  await sql`select pg_advisory_xact_lock(${sql.lit(LOCKS.migrating)})`.execute(trx);
  await appliedMigrations(trx);
  await sql`create table if not exists migrated_objects (type text not null, identity text not null)`.execute(trx);
  const { rows } = await sql<{ schema: string }>`select current_schema()::text as schema`.execute(trx);
  const failures: unknown[] = [];
  const { error } = await new Migrator({
    db: trx.withoutPlugins(),
    migrationTableSchema: rows[0]?.schema,
    provider: { getMigrations: async () => Object.fromEntries(names.map((name) => [name, noted(name)])) },
  }).migrateToLatest();
  if (error) throw failures[0] ?? error;

  /** Notes what the migration makes. And its error, which Kysely replaces with that of unlocking afterwards. */
  function noted(name: string): Migration {
    return {
      async up(db) {
        const before = await sql<{ identity: string }>`${OBJECTS_IN_SCHEMA}`.execute(db);
        await migrations[name]?.up(db).catch((failure: unknown) => {
          failures.push(failure);
          throw failure;
        });
        await sql`
          insert into migrated_objects select type, identity from (${OBJECTS_IN_SCHEMA}) found
          where identity <> all(${before.rows.map(({ identity }) => identity)}::text[])
          except select type, identity from migrated_objects`.execute(db);
      },
    };
  }
}
