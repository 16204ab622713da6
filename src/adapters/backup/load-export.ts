import { sql } from 'kysely';
import { OWN_OBJECTS, ownTables, type Table } from '../../core/database/catalogue.ts';
import { LOCKS } from '../../core/database/locks.ts';
import { appliedMigrations, MIGRATIONS, migrateWithin } from '../../core/database/migrate.ts';
import type { Db } from '../../core/database/schema.ts';
import { transact } from '../../core/database/transaction.ts';
import { deleteAllJobs } from '../../core/queue/stored-jobs.ts';
import { SetupError } from '../../lib/errors.ts';
import type { Header, Heading, OnProgress } from './format.ts';
import { damaged, readExport } from './read-export.ts';
import type { FileRestore } from './restore-files.ts';

export interface Loading {
  /** Data that is already there may be dropped. */
  replace: boolean;
  onProgress: OnProgress;
  /** Takes the export's files. The caller commits or discards them. */
  files?: FileRestore;
}

/** Makes the database hold the export and nothing else of Errand's. It is one transaction, so a failure changes nothing. */
export async function loadExport(db: Db, bytes: AsyncIterable<Uint8Array>, loading: Loading): Promise<Header> {
  return transact(db, async (trx) => {
    await sql`set local idle_in_transaction_session_timeout = 0`.execute(trx);
    await sql`set local statement_timeout = 0`.execute(trx);
    await sql`set local enable_seqscan = on`.execute(trx);
    await refuseIfInUse(trx);
    if ((await appliedMigrations(trx)).length > 0) await dropOwnObjects(trx, loading.replace);

    let tables: Table[] = [];
    let restoreChecks: string[] = [];
    let current: Table | undefined;
    const header = await readExport(bytes, loading.onProgress, {
      async begin({ migrations }) {
        // The rows fit the tables of the release that wrote them. Later migrations then run as in any upgrade.
        await migrateWithin(trx, migrations);
        tables = await ownTables(trx);
        restoreChecks = await suspendChecks(trx);
        for (const { name } of tables) await sql`delete from ${sql.id(name)}`.execute(trx);
      },
      async table(heading) {
        current = tableOf(heading, tables);
      },
      rows: (lines) => insertRows(trx, current, lines),
      file: async (heading) => loading.files?.begin(heading),
      bytes: async (piece) => loading.files?.append(piece),
    });
    for (const statement of restoreChecks) await sql.raw(statement).execute(trx);
    for (const [name, value] of Object.entries(header.sequences)) {
      await sql`select setval(quote_ident(${name})::regclass, ${value}::text::bigint)`.execute(trx);
    }
    await migrateWithin(trx, MIGRATIONS);
    // A sign-in link that has been used since the export must not work again.
    await trx.deleteFrom('signIns').execute();
    await loading.files?.reconcile(trx, loading.replace);
    // Jobs are rebuilt from the tasks at the next start.
    await deleteAllJobs(trx);
    for (const { name } of await ownTables(trx)) await sql`analyze ${sql.id(name)}`.execute(trx);
    return header;
  });
}

async function refuseIfInUse(trx: Db): Promise<void> {
  const { rows } = await sql`select where pg_try_advisory_xact_lock(${sql.lit(LOCKS.inUse)})`.execute(trx);
  if (rows.length === 0) throw new SetupError('Errand is running on that database. Stop every replica first.');
}

async function dropOwnObjects(trx: Db, replace: boolean): Promise<void> {
  for (const { name } of replace ? [] : await ownTables(trx)) {
    // A start alone writes this one.
    if (name === 'config_rules') continue;
    const { rows } = await sql`select from ${sql.id(name)} limit 1`.execute(trx);
    if (rows.length > 0) {
      throw new SetupError(
        `That database already holds data (in ${name}). Add --replace to drop it, or name an empty one.`,
      );
    }
  }
  // A table takes its sequences with it, and they cannot go before it.
  const { rows } = await sql<{ type: string; identity: string }>`${OWN_OBJECTS} order by type <> 'table'`.execute(trx);
  for (const { type, identity } of rows) await sql.raw(`drop ${type} if exists ${identity} cascade`).execute(trx);
  await sql`drop table kysely_migration, kysely_migration_lock, migrated_objects`.execute(trx);
}

/** Rows then load in any order, and set nothing off. Returns the statements that check the keys and put all back. */
async function suspendChecks(trx: Db): Promise<string[]> {
  const { rows } = await sql<{ suspend: string; restore: string }>`
    with own as (select oid from (${OWN_OBJECTS}) own where type = 'table')
    select format('alter table %s drop constraint %I', conrelid::regclass, conname) as suspend,
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as restore
    from pg_constraint where contype = 'f' and conrelid in (select oid from own)
    union all
    select format('alter table %s disable trigger %I', tgrelid::regclass, tgname),
      format('alter table %s enable %s trigger %I', tgrelid::regclass, case when tgenabled = 'A' then 'always' end, tgname)
    from pg_trigger where not tgisinternal and tgenabled in ('O', 'A') and tgrelid in (select oid from own)`.execute(
    trx,
  );
  for (const { suspend } of rows) await sql.raw(suspend).execute(trx);
  return rows.map(({ restore }) => restore);
}

/** Names and types come from the catalogue: the file only picks among them. */
function tableOf(heading: Heading, tables: Table[]): Table {
  const known = tables.find(({ name }) => name === heading.table)?.columns ?? [];
  const columns = heading.columns.flatMap((name) => known.find((column) => column.name === name) ?? []);
  if (columns.length === 0 || columns.length !== heading.columns.length) {
    throw new SetupError(
      `Its table ${JSON.stringify(heading.table)} has columns that Errand's migrations do not make.`,
    );
  }
  return { name: heading.table, columns };
}

async function insertRows(trx: Db, table: Table | undefined, lines: string[]): Promise<void> {
  if (!table) throw damaged('it has rows of no table');
  const names = table.columns.map(({ name }) => sql.id(name));
  const values = table.columns.map(({ type }, at) => sql`(line ->> ${sql.lit(at)})::${sql.raw(type)}`);
  await sql`
    insert into ${sql.id(table.name)} (${sql.join(names)}) overriding system value
    select ${sql.join(values)} from jsonb_array_elements(${`[${lines.join()}]`}::text::jsonb) as line`.execute(trx);
}
