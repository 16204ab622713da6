import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { sql } from 'kysely';
import { bytesOf } from '../../../src/adapters/backup/export-file.ts';
import { loadExport } from '../../../src/adapters/backup/load-export.ts';
import { readExport } from '../../../src/adapters/backup/read-export.ts';
import { exportOf } from '../../../src/adapters/backup/write-export.ts';
import { chooseData } from '../../../src/adapters/cli/choose-data.ts';
import { readVariables } from '../../../src/core/config/settings.ts';
import { connectDatabase, type Database, openDatabase } from '../../../src/core/database/index.ts';
import { lastPostgres, noteDatabase } from '../../../src/core/database/last-used.ts';
import { MIGRATIONS } from '../../../src/core/database/migrate.ts';
import { createLogger } from '../../../src/core/logger.ts';
import { saveMessages } from '../../../src/core/outbox/store.ts';
import { findToken } from '../../../src/features/tokens/store.ts';
import { handle, last } from '../../features/todos/support.ts';
import { type Bot, type Shown, startBot, type Teammate, until } from '../../support/bot.ts';
import { createEmbeddedDatabase, createTestDatabase, type TestDatabase } from '../../support/database.ts';
import { ticketServer } from '../../support/tickets.ts';
import { errand, everyRow, sealed } from './support.ts';

const log = createLogger('silent', []);
const folder = mkdtempSync(join(tmpdir(), 'errand-backup-'));
const file = join(folder, 'backup.jsonl');
const ODD = 'café 买菜 😀 \\n "quoted" {a,b} NULL';
const quietly = () => {};
const closed: unknown[] = [];
const tickets = () => [ticketServer(({ args }) => closed.push(args.title))];

// The bot begins on the embedded database, and moves to whichever the tests run on.
const env = { ERRAND_HOME: '', DATABASE_URL: '' };
let source: TestDatabase;
let target: TestDatabase;
let bot: Bot;
let person: Teammate;
let approval: Shown;
let colleague: Teammate;
let feed: string;

beforeAll(async () => {
  source = createEmbeddedDatabase();
  target = await createTestDatabase();
  bot = await startBot({ env: Object.assign(env, source.env), servers: tickets() });
  person = bot.newPerson();
  await person.runs(`/todo add ${ODD}`);
  await person.says('remind me to call the vendor tomorrow at 3pm');
  await person.says('remember that my baseline is DeepFM 基线');
  await person.says('weekly report');
  colleague = bot.newPerson();
  await person.says(`ask @${handle(colleague)} to sign the lease`);
  await colleague.clicks(last(colleague.sees()), 'Accept');
  await colleague.says('out until Monday');
  await bot.slack.click({ user: person.id, message: await person.runs('/todo calendar'), label: 'Get an address' });
  feed =
    /\/calendar\/\w+\.ics/.exec(JSON.stringify(await until(() => bot.slack.modal(person.id), 'a modal')))?.[0] ?? '';
  await bot.slack.submit({ user: person.id, values: {} });
  await bot.idle();
  approval = await person.runs('/errand tool tickets.close {"title": "stale\\u2028ticket"}');
});

afterAll(async () => {
  await bot.close();
  await Promise.all([source.drop(), target.drop()]);
  rmSync(folder, { recursive: true, force: true });
});

const linesOfFile = () => readFileSync(file, 'utf8').split('\n').slice(0, -2);
function withHeader(changes: object): Buffer {
  const [header = '', ...rest] = linesOfFile();
  return sealed([JSON.stringify({ ...JSON.parse(header), ...changes }), ...rest]);
}

describe('beside a live bot', () => {
  test('export goes through the bot, with no Slack variable, and says which database it read', async () => {
    const { code, output } = await errand(['export', file], source.env);
    expect(output).toContain(`the embedded database in ${source.env.ERRAND_HOME}/database, through the running bot`);
    expect(code).toBe(0);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(readdirSync(folder)).toEqual(['backup.jsonl']);
    expect(JSON.parse(linesOfFile()[0] ?? '')).toMatchObject({ version: 2, migrations: MIGRATIONS, sandbox: false });
  });

  test('the bot answers while an export is half read, and the export does not see it', async () => {
    const bytes = exportOf({ db: bot.db, embedded: true }, { sandbox: false });
    const first = (await bytes.next()).value as Uint8Array;
    expect((await person.says('add water the ferns')).shows).toContain('water the ferns');
    const whole = Buffer.concat([first, await buffer(bytes)]);
    await readExport(Readable.from([whole]), quietly);
    expect(String(whole)).toContain('call the vendor');
    expect(String(whole)).not.toContain('ferns');
    expect((await sql`select from pg_cursors where is_holdable`.execute(bot.db)).rows).toEqual([]);
  });

  test('import is refused', async () => {
    const { code, output } = await errand(['import', file, '--replace'], source.env);
    expect(output).toMatch(/Errand is running on .*Nothing was changed/);
    expect(code).toBe(1);
  });

  test('its routes need the key of the data folder', async () => {
    for (const route of ['GET /local/export', 'GET /local/database', 'POST /local/erase']) {
      const [method, path] = route.split(' ');
      expect((await fetch(bot.url + path, { method, headers: { authorization: 'Bearer wrong' } })).status).toBe(401);
    }
  });
});

describe('reading a file', () => {
  const check = (bytes: Uint8Array) => readExport(Readable.from([bytes]), quietly);

  test('any changed bit or cut is refused', async () => {
    const whole = readFileSync(file);
    const place = fc.integer({ min: 0, max: whole.length - 2 });
    await fc.assert(
      fc.asyncProperty(place, fc.integer({ min: 0, max: 7 }), async (at, bit) => {
        const changed = Buffer.from(whole);
        changed[at] = (changed[at] ?? 0) ^ (1 << bit);
        await expect(check(changed)).rejects.toThrow(/damaged|not an export|newer/);
        await expect(check(whole.subarray(0, at))).rejects.toThrow(/cut short|not an export|empty/);
      }),
      { seed: 6, numRuns: 60 },
    );
  });

  test.each<[string, () => Buffer, RegExp]>([
    ['a newer format', () => withHeader({ version: 3 }), /newer Errand, in format version 3/],
    ['a newer release', () => withHeader({ migrations: [...MIGRATIONS, '9999-future'] }), /newer Errand/],
    ['a lost checksum', () => Buffer.from(linesOfFile().join('\n')), /cut short/],
    ['two files in one', () => Buffer.concat([readFileSync(file), readFileSync(file)]), /more after its checksum/],
    ['another kind of file', () => Buffer.from('title,due\nmilk,\n'), /not an export/],
    ['a large one with no line end', () => Buffer.alloc(2_000_000, 'x'), /not an export/],
    ['a cut gzip', () => gzipSync(readFileSync(file)).subarray(0, -20), /cannot be unpacked/],
  ])('%s is refused with the cause', async (_name, make, cause) => {
    writeFileSync(join(folder, 'bad'), make());
    await expect(readExport(bytesOf(join(folder, 'bad')), quietly)).rejects.toThrow(cause);
  });

  test('gzip, Windows line ends and a byte order mark do no harm', async () => {
    writeFileSync(join(folder, 'saved'), gzipSync(`\uFEFF${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`));
    expect(await readExport(bytesOf(join(folder, 'saved')), quietly)).toEqual(await check(readFileSync(file)));
  });

  test('a bad file does not so much as create a database', async () => {
    writeFileSync(join(folder, 'cut'), readFileSync(file).subarray(0, 5000));
    const { code, output } = await errand(['import', join(folder, 'cut')], { ERRAND_HOME: join(folder, 'new') });
    expect(output).toMatch(/damaged.*Nothing was changed/);
    expect(code).toBe(1);
    expect(existsSync(join(folder, 'new'))).toBe(false);
  });
});

describe('moving', () => {
  let rows: Record<string, string[]>;

  test('every row arrives as it was', async () => {
    await bot.stop();
    const before = await openDatabase(source.settings, log);
    const view = { summary: 'Left unsent', parts: [{ kind: 'text' as const, text: 'Left unsent' }] };
    const message = { workspace: bot.slack.teamId, person: person.id, taskId: null, lane: 'x', view };
    await saveMessages(before.db, [{ ...message, id: 'unsent', address: { kind: 'direct' }, urgency: 'reply' }]);
    await sql`update traces set detail = 'null', ms = 0.1234567 where id = 1`.execute(before.db);
    // As the pages of a long message do.
    await sql`update outbox set seq = 1 where seq = 2`.execute(before.db);
    rows = await everyRow(before.db);
    await before.close();

    expect((await errand(['export', `${file}.gz`], source.env)).code).toBe(0);
    const { code, output } = await errand(['import', `${file}.gz`], target.env);
    expect(output).toMatch(target.env.DATABASE_URL ? /into PostgreSQL at / : /into the embedded database in /);
    expect(code).toBe(0);
    const after = await connectDatabase(target.settings, log);
    expect(await everyRow(after.db).finally(after.close)).toEqual(rows);
  });

  describe('a database that holds data', () => {
    let database: Database;
    const load = (bytes: Buffer, replace: boolean) =>
      loadExport(database.db, Readable.from([bytes]), { replace, onProgress: quietly });
    beforeAll(async () => {
      database = await connectDatabase(target.settings, log);
    });
    afterAll(() => database.close());

    test('is kept unless it is to be replaced, and when the load fails late', async () => {
      await expect(load(readFileSync(file), false)).rejects.toThrow('--replace');
      await expect(load(readFileSync(file).subarray(0, -10), true)).rejects.toThrow('damaged');
      const orphaned = linesOfFile().map((line) =>
        line.replace(/^\["[\da-f-]{36}","1",/, `["${crypto.randomUUID()}","1",`),
      );
      await expect(load(sealed(orphaned), true)).rejects.toThrow('foreign key');
      expect(await everyRow(database.db)).toEqual(rows);
    });

    test('gives a token from before scopes all but approve and publish, and no expiry', async () => {
      const saved = await buffer(exportOf(database, { sandbox: false }));
      const old = { version: 1, migrations: MIGRATIONS.slice(0, 12), sequences: {}, rows: 1 };
      const lines = [
        { ...JSON.parse(linesOfFile()[0] ?? ''), ...old },
        { table: 'tokens', columns: ['hash', 'id', 'workspace', 'person', 'name', 'created_at'] },
        ['abc', 'abc', 'T1', 'U1', 'Laptop', '2026-01-01 00:00:00+00'],
      ];
      await load(sealed(lines.map((line) => JSON.stringify(line))), true);
      const token = await findToken(database.db, 'T1', 'abc');
      expect(token).toMatchObject({ scopes: ['read', 'ask', 'todos', 'metrics'], expiresAt: null });
      await load(saved, true);
    });

    test("takes an older release's file, migrates it, and leaves another program's table alone", async () => {
      const saved = await buffer(exportOf(database, { sandbox: false }));
      await sql`create table orders as select 'theirs' as note`.execute(database.db);
      const header = {
        ...JSON.parse(linesOfFile()[0] ?? ''),
        migrations: MIGRATIONS.slice(0, 2),
        sequences: {},
        rows: 1,
      };
      const heading = { table: 'people', columns: ['workspace', 'id', 'name', 'refreshed_at'] };
      await load(
        sealed([header, heading, ['T1', 'U1', 'old', '2026-01-01 00:00:00+00']].map((line) => JSON.stringify(line))),
        true,
      );
      expect(await everyRow(database.db)).toMatchObject({
        people: [expect.stringContaining('old')],
        drafts: [],
        tasks: [],
      });

      expect(String(await buffer(exportOf(database, { sandbox: false })))).not.toContain('theirs');
      await load(saved, true);
      expect(await everyRow(database.db)).toEqual({ ...rows, orders: ['(theirs)'] });
      await expect(sql`delete from audit`.execute(database.db)).rejects.toThrow();
    });
  });

  test('the bot goes on there: the unsent message, the approval, what was asked, the feed, the reminder and the numbering', async () => {
    Object.assign(env, target.env);
    await bot.start({ servers: tickets() });
    await bot.idle();
    expect(lastPostgres(env.ERRAND_HOME) !== null).toBe(target.settings.kind === 'postgres');
    expect(person.sees().filter(({ shows }) => shows.includes('Left unsent'))).toHaveLength(1);
    await person.clicks(approval, 'Approve');
    expect(closed).toEqual(['stale\u2028ticket']);
    expect((await person.runs('/todo list')).shows).toContain(ODD);
    expect((await person.runs('/todo assigned')).shows).toMatch(/sign the lease.*Accepted.*Out until Mon/s);
    expect(await (await fetch(bot.url + feed)).text()).toContain('SUMMARY:call the vendor');
    const tasks = await bot.db.selectFrom('tasks').select('id').orderBy('seq').execute();
    expect(tasks.map(({ id }) => id)).toEqual(tasks.map(({ id }) => id).sort());
    const reminded = await person.answersTo(() => bot.travelTo('2026-10-20T19:00:05Z'));
    expect(reminded.map(({ shows }) => shows).join()).toContain('call the vendor');

    const { code, output } = await errand(['import', file, '--replace'], target.env);
    expect(output).toMatch(/Errand is (?:running|using).*Nothing was changed/);
    expect(code).toBe(1);
  });
});

describe('which data a command means', () => {
  const SLACK = { SLACK_BOT_TOKEN: 'xoxb-1', SLACK_APP_TOKEN: 'xapp-1' };
  const URL = { DATABASE_URL: 'postgres://db/errand' };

  test.each<[string[], object, boolean | undefined, string]>([
    [['sandbox'], {}, undefined, 'sandbox'],
    [['.'], {}, undefined, 'embedded'],
    [['.', 'sandbox'], {}, undefined, 'embedded'],
    [['.', 'sandbox'], {}, true, 'sandbox'],
    [['sandbox'], SLACK, undefined, 'embedded'],
    [['.', 'sandbox'], URL, undefined, 'postgres'],
    [['sandbox'], URL, true, 'sandbox'],
  ])('with databases in %j, %j and --sandbox %s, it is %s', async (made, variables, flag, meant) => {
    const home = mkdtempSync(join(folder, 'home-'));
    for (const place of made) mkdirSync(join(home, place, 'database', 'pgdata'), { recursive: true });
    const data = await chooseData(readVariables({ ERRAND_HOME: home, ...variables }), flag);
    expect(data.sandbox ? 'sandbox' : data.database.kind).toBe(meant);
  });

  test('after a move to PostgreSQL, a command that opens the copy left behind must mean it', async () => {
    const left = createEmbeddedDatabase();
    const exported = async (...flags: string[]) =>
      (await errand(['export', join(folder, 'left'), ...flags], left.env)).output;
    noteDatabase(left.env.ERRAND_HOME, { kind: 'postgres', url: 'postgres://errand:hunter2@db/errand' });
    expect(await exported()).toMatch(/data is in PostgreSQL at db\/errand, but DATABASE_URL is not set.*--embedded/);
    expect(existsSync(join(folder, 'left'))).toBe(false);
    expect(await exported('--embedded')).toContain('Wrote');
    noteDatabase(left.env.ERRAND_HOME, left.settings);
    expect(await exported()).toMatch(/^Exporting[^\n]*\nWrote[^\n]*\n$/);
    await left.drop();
  });

  test('the folder of a bot on PostgreSQL does not stand for a sandbox that was once tried there', async () => {
    const home = mkdtempSync(join(folder, 'home-'));
    mkdirSync(join(home, 'sandbox', 'database', 'pgdata'), { recursive: true });
    noteDatabase(home, { kind: 'postgres', url: URL.DATABASE_URL });
    expect((await chooseData(readVariables({ ERRAND_HOME: home }), undefined)).sandbox).toBe(false);
  });

  test('an import without DATABASE_URL is refused while the bot runs, on whichever database', async () => {
    const { code, output } = await errand(['import', file, '--replace'], { ERRAND_HOME: env.ERRAND_HOME });
    expect([code, output]).toEqual([1, expect.stringMatching(/Errand is running on .*Nothing was changed/)]);
  });

  test('an export of a folder with no database is refused, and makes none', async () => {
    const { code, output } = await errand(['export', join(folder, 'none')], { ERRAND_HOME: join(folder, 'typo') });
    expect(output).toContain('There is no database in');
    expect(code).toBe(1);
    expect(existsSync(join(folder, 'typo'))).toBe(false);
  });
});
