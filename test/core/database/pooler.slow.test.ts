import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { type Postgres, query, startPostgres } from '../../../bench/postgres.ts';
import { checkDatabase } from '../../../src/adapters/cli/checkup/database.ts';
import { readVariables } from '../../../src/core/config/settings.ts';
import { connectDatabase, openDatabase } from '../../../src/core/database/index.ts';
import { createLogger } from '../../../src/core/logger.ts';
import { until } from '../../support/bot.ts';
import { describeWith, startPgBouncer } from '../../support/daemons.ts';

const log = createLogger('silent', []);

describeWith('pgbouncer')('behind a real PgBouncer', () => {
  const stops: (() => Promise<void>)[] = [];
  let postgres: Postgres;
  let direct: string;

  beforeAll(async () => {
    postgres = await startPostgres();
    direct = await postgres.createDatabase('pooled');
  });
  afterEach(async () => {
    for (const stop of stops.splice(0).reverse()) await stop();
  });
  afterAll(() => postgres?.stop());

  async function pooler(settings: Record<string, string | number>) {
    const { url, stop } = await startPgBouncer(direct, settings);
    stops.push(stop);
    return { kind: 'postgres', url } as const;
  }

  test.each([
    { pool_mode: 'transaction' },
    { pool_mode: 'transaction', default_pool_size: 1 },
    { pool_mode: 'transaction', server_round_robin: 1 },
    { pool_mode: 'statement' },
  ])('%j is refused with the cause, and nothing is left in its sessions', async (settings) => {
    const database = await pooler(settings);
    await expect(openDatabase(database, log)).rejects.toThrow(/transaction or statement mode.*pool_mode = session/);
    // Now with several sessions in its pool, and other clients on them.
    const others = () => Promise.all([1, 2, 3, 4].map(() => query(database.url, 'select pg_sleep(0.05)')));
    await others();
    await Promise.all([expect(openDatabase(database, log)).rejects.toThrow(/pool_mode = session/), others()]);
    expect(await query(database.url, 'show enable_seqscan')).toEqual([{ enable_seqscan: 'on' }]);
    expect(await query(direct, `select from pg_locks where locktype = 'advisory'`)).toEqual([]);
  });

  test('session mode migrates, and keeps the settings of a direct connection', async () => {
    for (const settings of [await pooler({ pool_mode: 'session' }), { kind: 'postgres', url: direct } as const]) {
      const database = await openDatabase(settings, log);
      stops.push(database.close);
      expect(database.pooled).toBe(settings.url !== direct);
      const { rows } = await sql`select current_setting('idle_in_transaction_session_timeout') as idle`.execute(
        database.db,
      );
      expect(rows).toEqual([{ idle: '10s' }]);
      expect(await database.fault()).toBeNull();
    }
  });

  const doctor = (DATABASE_URL: string) =>
    checkDatabase(
      readVariables({
        DATABASE_URL,
        ERRAND_HOME: join(tmpdir(), 'errand-never-made'),
        SLACK_BOT_TOKEN: 'xoxb-1',
        SLACK_APP_TOKEN: 'xapp-1',
        SLACK_API_URL: 'http://127.0.0.1:1/',
      }),
    );

  test('the doctor refuses a pool that a start would refuse', async () => {
    const { url } = await pooler({ pool_mode: 'session', default_pool_size: 5 });
    await expect(doctor(url)).rejects.toThrow(/gave 5 of the 10 connections.*pool_size/);
  });

  test('the doctor passes a pool of twelve, alone and beside a bot that holds its sessions', async () => {
    const settings = await pooler({ pool_mode: 'session', default_pool_size: 12 });
    expect([await doctor(settings.url)].flat()).toMatchObject([{ status: 'ok' }]);
    const { db, close } = await openDatabase(settings, log);
    stops.push(close);
    await Promise.all(Array.from({ length: 10 }, () => sql`select pg_sleep(0.2)`.execute(db)));
    expect(await doctor(settings.url)).toMatchObject([
      { status: 'ok', detail: expect.stringContaining('a running Errand holds') },
    ]);
  });

  test('a database that has gone is logged once for each cause, and refuses connections', async () => {
    const lines: string[] = [];
    const { url, stop } = await startPgBouncer(direct, { pool_mode: 'session' });
    stops.push(stop);
    const database = await openDatabase(
      { kind: 'postgres', url },
      createLogger('warn', [], { write: (line) => lines.push(line) }),
    );
    stops.push(database.close);
    await stop();
    await until(async () => (await database.fault()) === 'refuses connections', 'the refusal');
    for (const _ of [1, 2, 3]) await database.fault();
    expect(lines.filter((line) => line.includes('ECONNREFUSED'))).toEqual([
      expect.stringContaining('connection is lost'),
    ]);
  });

  test('a database that is back says so', async () => {
    const lines: string[] = [];
    const database = await openDatabase(
      { kind: 'postgres', url: direct },
      createLogger('warn', [], { write: (line) => lines.push(line) }),
    );
    stops.push(database.close);
    await query(direct, `select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'errand'`);
    await until(() => lines.length > 0, 'the loss');
    await until(async () => (await database.fault()) === null, 'the return');
    expect(lines.at(-1)).toContain('the database is connected again');
  });

  test('a pool too small for a bot is refused, and a command is told when it runs out', async () => {
    const settings = await pooler({ pool_mode: 'session', default_pool_size: 2 });
    await expect(openDatabase(settings, log)).rejects.toThrow(/gave 2 of the 10 connections.*pool_size/);
    const { db, close } = await connectDatabase(settings, log);
    stops.push(close);
    const third = db.connection().execute(() => db.connection().execute(() => sql`select 1`.execute(db)));
    await expect(third).rejects.toThrow('gave no session in time');
  });
});
