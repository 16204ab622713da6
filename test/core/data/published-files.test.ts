import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { loadExport } from '../../../src/adapters/backup/load-export.ts';
import { readExport } from '../../../src/adapters/backup/read-export.ts';
import { FileRestore, type Folders } from '../../../src/adapters/backup/restore-files.ts';
import { exportOf } from '../../../src/adapters/backup/write-export.ts';
import { erasePerson } from '../../../src/core/data/erase.ts';
import { connectDatabase, type Database } from '../../../src/core/database/index.ts';
import { createLogger } from '../../../src/core/logger.ts';
import { documents, presses, REVIEW } from '../../features/drafts/support.ts';
import { type Bot, startBot, type Teammate } from '../../support/bot.ts';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';
import { TABLES } from '../../support/features.ts';
import { errand, sealed } from './support.ts';

const folder = mkdtempSync(join(tmpdir(), 'errand-files-'));
const home = join(folder, 'home');
const backup = join(folder, 'backup.jsonl');
const PICTURE = Buffer.alloc(1_000_000, Buffer.from([0, 255, 10, 13]));
let bot: Bot;
let author: Teammate;
let name: string;
let target: TestDatabase;
let database: Database;

beforeAll(async () => {
  bot = await startBot({ workflows: [documents()], settings: { home } });
  target = await createTestDatabase();
  author = bot.newPerson();
  await author.says('document');
  await presses(bot, author, 'Publish');
  [name] = readdirSync(join(home, 'published'));
  mkdirSync(join(home, 'published', '图'));
  writeFileSync(join(home, 'published', '图', 'chart.png'), PICTURE);
  writeFileSync(join(folder, 'secret'), 'hunter2');
  symlinkSync(join(folder, 'secret'), join(home, 'published', 'link.md'));
});
afterAll(async () => {
  await database?.close();
  await Promise.all([bot.close(), target.drop()]);
  rmSync(folder, { recursive: true, force: true });
});

const linesOf = (bytes: Buffer) => String(bytes).split('\n').slice(0, -2);

async function restores(bytes: Buffer, folders: Folders) {
  const files = new FileRestore(folders);
  await loadExport(database.db, Readable.from([bytes]), { replace: true, onProgress: () => {}, files });
  await files.commit();
  return (await database.db.selectFrom('publications').select('place').executeTakeFirstOrThrow()).place;
}

test('an import does not overwrite a file that differs, and then changes nothing', async () => {
  expect((await errand(['export', backup], { ERRAND_HOME: home })).code).toBe(0);
  const published = join(target.env.ERRAND_HOME, 'published');
  mkdirSync(published);
  writeFileSync(join(published, name), 'Mine.');
  const { output } = await errand(['import', backup], target.env);
  expect(output).toMatch(/differs from the file in the export.*--replace.*Nothing was changed/);
  expect(readdirSync(published)).toEqual([name]);
  expect(readFileSync(join(published, name), 'utf8')).toBe('Mine.');
  rmSync(published, { recursive: true });
});

test('the published folder is restored in another data folder, where the publications then point', async () => {
  const published = join(target.env.ERRAND_HOME, 'published');
  expect((await errand(['import', backup], target.env)).output).toContain(`Restored 1 file to ${published}.`);
  expect(readdirSync(published).sort()).toEqual([name, '图']);
  expect(readFileSync(join(published, name), 'utf8')).toBe(REVIEW);
  expect(readFileSync(join(published, '图', 'chart.png')).equals(PICTURE)).toBe(true);
  database = await connectDatabase(target.settings, createLogger('silent', []));
  expect(await database.db.selectFrom('publications').select(['place', 'url']).execute()).toEqual([
    { place: join(published, name), url: `file://${join(published, name)}` },
  ]);
});

test('a file of publish.folder goes to the publish.folder of the place of the import', async () => {
  const bytes = await buffer(exportOf(database, { sandbox: false, home: join(folder, 'another') }));
  const publish = join(folder, 'site');
  expect(await restores(bytes, { home: join(folder, 'another'), publish })).toBe(join(publish, name));
  expect(readFileSync(join(publish, name), 'utf8')).toBe(REVIEW);
});

test.each(['published/../../x.md', '/tmp/x.md', 'database/pgdata/x', 'publish.folder/.bashrc', 'published\\..\\x'])(
  'an export that names the file %s is refused',
  async (file) => {
    const crafted = sealed([...linesOf(readFileSync(backup)), JSON.stringify({ file, place: '/x' })]);
    await expect(readExport(Readable.from([crafted]), () => {})).rejects.toThrow("outside Errand's folders");
  },
);

test("erasure deletes what was published from the person's own drafts, and nothing else", async () => {
  const erases = (dryRun: boolean) => erasePerson(bot.db, TABLES, { person: author.id, dryRun }, bot.clock.now());
  expect((await erases(true)).files.map((file) => basename(file))).toEqual([name]);
  expect(existsSync(join(home, 'published', name))).toBe(true);
  await erases(false);
  expect(readdirSync(join(home, 'published')).sort()).toEqual(['link.md', '图']);
});

test('format 1 holds no files, so a lost one is written again from its version', async () => {
  const [header, ...rest] = linesOf(readFileSync(backup)).filter((line) => !/^\{"(?:file|bytes)"/.test(line));
  const place = await restores(sealed([header.replace('"version":2', '"version":1'), ...rest]), { home });
  expect(readFileSync(place, 'utf8')).toBe(REVIEW);
});
