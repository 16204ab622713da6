import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { type Database, openDatabase } from '../../../src/core/database/index.ts';
import { createLogger } from '../../../src/core/logger.ts';
import { until } from '../../support/bot.ts';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';

let home: TestDatabase;
let database: Database;

beforeAll(async () => {
  home = await createTestDatabase();
  database = await openDatabase(home.settings, createLogger('silent', []));
});
afterAll(async () => {
  await database.close();
  await home.drop();
});

const run = (statement: string) => sql.raw(statement).execute(database.db);

test('a database that answers reads and refuses writes is not ready', async () => {
  expect(await database.fault()).toBeNull();
  await run('set default_transaction_read_only = on');
  await run('select from tasks');
  expect(await database.fault()).toBe('refuses writes');
  // On a server the session that refused is ended, and the next one writes.
  if (database.embedded) await run('set default_transaction_read_only = off');
  expect(await database.fault()).toBeNull();
});

test('once a write has found no room, it is not ready until new pages can be taken', async () => {
  await run(`
    create function no_room() returns event_trigger language plpgsql as
    $$ begin raise disk_full using message = 'could not extend file'; end $$`);
  await run(`
    create event trigger no_room on ddl_command_start when tag in ('CREATE TABLE AS') execute function no_room()`);
  await expect(run('create table large as select 1')).rejects.toThrow('could not extend file');
  expect([await database.fault(), await database.fault()]).toEqual(['disk full', 'disk full']);
  await run('drop event trigger no_room');
  await until(async () => (await database.fault()) === null, 'the database to be ready');
});
