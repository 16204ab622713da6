import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { type Database, openDatabase } from '../../../src/core/database/index.ts';
import { json, storableText } from '../../../src/core/database/json.ts';
import { transact } from '../../../src/core/database/transaction.ts';
import { createLogger } from '../../../src/core/logger.ts';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';

const log = createLogger('silent', []);
let home: TestDatabase;
let database: Database;

beforeAll(async () => {
  home = await createTestDatabase();
  database = await openDatabase(home.settings, log);
});

afterAll(async () => {
  await database.close();
  await home.drop();
});

async function throughJsonb(value: unknown): Promise<unknown> {
  const { rows } = await sql<{ value: unknown }>`select ${json(value)} as value`.execute(database.db);
  return rows[0]?.value;
}

test('NUL and lone surrogates are stored as replacement characters', async () => {
  const text = 'a\0b\ud83dc\udc00d😀';
  const stored = 'a\uFFFDb\uFFFDc\uFFFDd😀';
  expect(await throughJsonb({ texts: [text] })).toEqual({ texts: [stored] });
  const { rows } = await sql`select ${storableText(text)}::text as value`.execute(database.db);
  expect(rows).toEqual([{ value: stored }]);
});

test('NUL and lone surrogates are storable in a key too', async () => {
  expect(await throughJsonb({ nested: { 'a\0': 1, 'b\ud83d': 2 } })).toEqual({
    nested: { 'a\uFFFD': 1, 'b\uFFFD': 2 },
  });
});

test('text that only spells such an escape is stored as it is', async () => {
  expect(await throughJsonb({ text: 'type \\u0000 here' })).toEqual({ text: 'type \\u0000 here' });
});

test('a transaction that throws leaves nothing behind', async () => {
  const work = transact(database.db, async (trx) => {
    await trx.insertInto('todoLists').values({ workspace: 'T1', list: 'U1', zone: 'UTC' }).execute();
    throw new Error('changed my mind');
  });
  await expect(work).rejects.toThrow('changed my mind');
  expect(await database.db.selectFrom('todoLists').selectAll().execute()).toEqual([]);
});

test('a database written by a newer Errand is refused', async () => {
  const newer = await createTestDatabase();
  try {
    const opened = await openDatabase(newer.settings, log);
    await sql`insert into kysely_migration values ('9999-future', '2099-01-01T00:00:00.000Z')`.execute(opened.db);
    await opened.close();
    await expect(openDatabase(newer.settings, log)).rejects.toThrow('written by a newer Errand');
  } finally {
    await newer.drop();
  }
});
