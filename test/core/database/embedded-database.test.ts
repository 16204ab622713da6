import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { type Database, openDatabase } from '../../../src/core/database/index.ts';
import { transact } from '../../../src/core/database/transaction.ts';
import { createLogger } from '../../../src/core/logger.ts';
import { until } from '../../support/bot.ts';
import { createEmbeddedDatabase, type TestDatabase } from '../../support/database.ts';

const HOLDER = fileURLToPath(new URL('hold-database.ts', import.meta.url));
const COUNTER = new URL('count-syncs.ts', import.meta.url).href;
const logs: string[] = [];
let home: TestDatabase;
let holder: ChildProcess | undefined;
let database: Database | undefined;

beforeEach(() => {
  home = createEmbeddedDatabase();
});

afterEach(async () => {
  await killHolder();
  await database?.close();
  database = undefined;
  await home.drop();
});

async function open(): Promise<Database> {
  database = await openDatabase(home.settings, createLogger('warn', [], { write: (line) => void logs.push(line) }));
  return database;
}

/** Has another process commit these lists and keep the database open. Gives the number of syncs in each commit. */
function holdElsewhere(...lists: string[]): Promise<number[]> {
  const folder = join(home.env.ERRAND_HOME ?? '', 'database');
  const child = fork(HOLDER, [folder, ...lists], {
    execArgv: ['--experimental-strip-types', '--no-warnings', '--import', COUNTER],
  });
  holder = child;
  return new Promise((resolve, reject) => {
    child.once('message', resolve);
    child.once('exit', (code) => reject(new Error(`The other process ended with ${code}.`)));
  });
}

async function killHolder(): Promise<void> {
  if (holder?.kill('SIGKILL')) await once(holder, 'exit');
  holder = undefined;
}

test('each commit is synced to the disk', async () => {
  const syncs = await holdElsewhere('U1', 'U2', 'U3');
  expect(syncs.map((count) => count > 0)).toEqual([true, true, true]);
});

test('a second opener is refused until the first is killed, and then finds its rows', async () => {
  await holdElsewhere('U1');
  await expect(open()).rejects.toThrow('another Errand is using');
  await killHolder();
  const { db } = await open();
  expect(await db.selectFrom('todoLists').select('list').execute()).toEqual([{ list: 'U1' }]);
});

test('a query that bypasses its transaction throws instead of waiting for ever', async () => {
  const { db } = await open();
  const read = db.selectFrom('todoLists').selectAll();
  await expect(transact(db, () => read.execute())).rejects.toThrow('must use that transaction');
  expect(await read.execute()).toEqual([]);
});

test('a statement leaves the event loop free while it runs', async () => {
  const { db } = await open();
  const order: string[] = [];
  const slept = sql`select pg_sleep(0.3)`.execute(db).then(() => order.push('statement'));
  await sleep(30).then(() => order.push('timer'));
  await slept;
  expect(order).toEqual(['timer', 'statement']);
});

test('a transaction has the session alone, and one with a failed statement does not pass for committed', async () => {
  const { db, forQueue } = await open();
  const list = (name: string) => ({ workspace: 'T1', list: name, zone: 'UTC' });
  const begun = Promise.withResolvers<void>();
  const spoilt = transact(db, async (trx) => {
    await trx.insertInto('todoLists').values(list('inside')).execute();
    begun.resolve();
    await expect(sql`select 1 / 0`.execute(trx)).rejects.toMatchObject({ code: '22012' });
  });
  await begun.promise;
  const outside = db.insertInto('todoLists').values(list('outside')).execute();
  await expect(spoilt).rejects.toThrow('was rolled back');
  await expect(forQueue.executeSql('begin; select 1 / 0; commit')).rejects.toThrow('division by zero');
  await outside;
  expect(await db.selectFrom('todoLists').select('list').execute()).toEqual([{ list: 'outside' }]);
});

test('a statement that crashes the database fails, and the database starts again with what was committed', async () => {
  const { db, fault } = await open();
  const add = (to: typeof db, list: string) =>
    to.insertInto('todoLists').values({ workspace: 'T1', list, zone: 'UTC' }).execute();
  await add(db, 'committed');
  const crashing = transact(db, async (trx) => {
    await add(trx, 'before the crash');
    await expect(sql`select repeat('[', 5000000)::jsonb`.execute(trx)).rejects.toThrow('database has stopped');
    await until(() => logs.some((line) => line.includes('running again')), 'the database to start again');
    await add(trx, 'after the crash');
  });
  await expect(crashing).rejects.toThrow('database has stopped');
  expect(await db.selectFrom('todoLists').select('list').execute()).toEqual([{ list: 'committed' }]);
  expect(await fault()).toBeNull();
});
