import { randomBytes } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import { type RawBuilder, sql } from 'kysely';
import { hasTable, OWN_OBJECTS, ownTables, type Table } from '../../core/database/catalogue.ts';
import type { Database } from '../../core/database/index.ts';
import { appliedMigrations } from '../../core/database/migrate.ts';
import type { Db } from '../../core/database/schema.ts';
import { transact } from '../../core/database/transaction.ts';
import { VERSION } from '../../core/version.ts';
import { folderPublications } from '../../features/drafts/store/tables.ts';
import { SetupError, unlessGone } from '../../lib/errors.ts';
import {
  Checksum,
  ELSEWHERE,
  type FileHeading,
  FORMAT,
  FORMAT_VERSION,
  type Header,
  type Heading,
  HOME_FOLDERS,
} from './format.ts';

const BATCH_CHARACTERS = 2_000_000;
const MAX_BATCH_ROWS = 2000;

/** Whatever the server's own settings, values are written in one way, and a slow reader is not cut off. */
const SETTINGS = sql`
  select set_config(name, value, true) from (values
    ('timezone', 'UTC'), ('datestyle', 'ISO'), ('intervalstyle', 'postgres'), ('extra_float_digits', '3'),
    ('enable_seqscan', 'on'), ('statement_timeout', '0'), ('idle_in_transaction_session_timeout', '0')
  ) as settings (name, value)`;

interface Snapshot {
  header: Header;
  cursors: { name: string; table: Table }[];
  /** The paths of what is published to a folder. */
  published: string[];
}

/** Everything as it was at one moment, while the bot may go on. The database is read as fast as the bytes are taken. */
export async function* exportOf(
  { db, embedded }: Pick<Database, 'db' | 'embedded'>,
  about: Pick<Header, 'sandbox'> & { home?: string },
): AsyncGenerator<Uint8Array> {
  if (embedded) {
    // The one connection is the bot's too. Cursors that are held past the commit keep the snapshot and leave it free.
    const snapshot = await transact(db, (trx) => takeSnapshot(trx, about, true));
    try {
      return yield* linesOf(db, snapshot, about.home);
    } finally {
      for (const { name } of snapshot.cursors) await sql`close ${sql.id(name)}`.execute(db);
    }
  }
  const trx = await db.startTransaction().execute();
  try {
    yield* linesOf(trx, await takeSnapshot(trx, about, false), about.home);
  } finally {
    await trx.rollback().execute();
  }
}

async function takeSnapshot(trx: Db, { sandbox }: Pick<Header, 'sandbox'>, hold: boolean): Promise<Snapshot> {
  await sql`set transaction isolation level repeatable read, read only`.execute(trx);
  await SETTINGS.execute(trx);
  const createdAt = new Date().toISOString();
  const migrations = await appliedMigrations(trx);
  if (migrations.length === 0)
    throw new SetupError('Errand has never used this database, so there is nothing to export.');

  const prefix = `export_${randomBytes(6).toString('hex')}`;
  const cursors = (await ownTables(trx)).map((table, at) => ({ name: `${prefix}_${at}`, table }));
  let rows = 0;
  for (const { name, table } of cursors) {
    const counted = await sql<{ count: string }>`select count(*)::text from ${sql.id(table.name)}`.execute(trx);
    rows += Number(counted.rows[0]?.count);
    const values = sql.join(table.columns.map((column) => exportedValue(table.name, column.name)));
    await sql`
      declare ${sql.id(name)} no scroll cursor ${sql.raw(hold ? 'with' : 'without')} hold
      for select array_to_json(array[${values}])::text as line from ${sql.id(table.name)}`.execute(trx);
  }
  const sequences = await lastValues(trx);
  const file = { format: FORMAT, version: FORMAT_VERSION, errand: VERSION } as const;
  const places = (await hasTable(trx, 'publications')) ? await folderPublications(trx).execute() : [];
  const published = [...new Set(places.map(({ place }) => place))];
  return { cursors, published, header: { ...file, createdAt, sandbox, migrations, sequences, rows } };
}

/** A DM's sign-in link would still work on the bot that the export was taken from, so its secret is left out. */
function exportedValue(table: string, column: string): RawBuilder<unknown> {
  const value = sql`${sql.id(column)}::text`;
  if (table !== 'outbox' || column !== 'view') return value;
  return sql`case when id like 'sign-in.%' then regexp_replace(${value}, '/start/[0-9a-f]+', '/start/0', 'g') else ${value} end`;
}

/** A sequence stands outside the snapshot, and so is never behind it. */
async function lastValues(trx: Db): Promise<Header['sequences']> {
  const { rows } = await sql<{ name: string; value: string | null }>`
    select relname::text as name, pg_sequence_last_value(oid)::text as value from pg_class
    where oid in (select oid from (${OWN_OBJECTS}) own where type = 'sequence') and relkind = 'S'`.execute(trx);
  return Object.fromEntries(rows.flatMap(({ name, value }) => (value === null ? [] : [[name, value]])));
}

async function* linesOf(db: Db, { header, cursors, published }: Snapshot, home?: string): AsyncGenerator<Uint8Array> {
  const checksum = new Checksum();
  yield Buffer.from(checksum.add(JSON.stringify(header)));
  for (const { name, table } of cursors) {
    const heading: Heading = { table: table.name, columns: table.columns.map((column) => column.name) };
    yield Buffer.from(checksum.add(JSON.stringify(heading)));
    // A row may hold a whole file, so batches start small and follow the size of the rows.
    for (let size = 4; ; ) {
      const { rows } = await sql<{ line: string }>`fetch ${sql.lit(size)} from ${sql.id(name)}`.execute(db);
      if (rows.length === 0) break;
      const text = rows.map(({ line }) => checksum.add(line)).join('');
      yield Buffer.from(text);
      size = Math.min(size * 2, MAX_BATCH_ROWS, Math.ceil((rows.length * BATCH_CHARACTERS) / text.length));
    }
  }
  if (home) for await (const line of fileLines(home, published)) yield Buffer.from(checksum.add(line));
  yield Buffer.from(`${JSON.stringify({ sha256: checksum.digest() })}\n`);
}

const CHUNK_BYTES = 768 * 1024;

/** The lines for the data folder's files, and for those `published` to a folder outside it. */
async function* fileLines(home: string, published: string[]): AsyncGenerator<string> {
  const inHome = (await Promise.all(HOME_FOLDERS.map((folder) => filesIn(home, folder)))).flat();
  const covered = new Set(inHome.map(({ place }) => place));
  const elsewhere = published
    .filter((place) => !covered.has(place))
    .map((place) => ({ file: `${ELSEWHERE}/${basename(place)}`, place }));
  for (const heading of [...inHome, ...elsewhere]) {
    // It may have been withdrawn since. A link is not followed, since it could lead to any file.
    if (!(await lstat(heading.place).catch(unlessGone))?.isFile()) continue;
    yield JSON.stringify(heading);
    for await (const chunk of createReadStream(heading.place, { highWaterMark: CHUNK_BYTES })) {
      yield JSON.stringify({ bytes: chunk.toString('base64') });
    }
  }
}

async function filesIn(home: string, folder: string): Promise<FileHeading[]> {
  if (!existsSync(join(home, folder))) return [];
  const entries = await readdir(join(home, folder), { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile() && !entry.name.endsWith('.partial'))
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort()
    .map((place) => ({ file: relative(home, place).replaceAll(sep, '/'), place }));
}
