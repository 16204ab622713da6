import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, describe, expect } from '@jest/globals';
import { createTestDatabase, type TestDatabase } from '../../../support/database.ts';
import { RELEASES, type ReleaseBot, type Setup, startReleaseBot } from '../release-bot.ts';
import { errand } from '../support.ts';
import { KEY, workplace } from './workplace.ts';

export function releasesSince(first: string): string[] {
  return readdirSync(RELEASES).filter(
    (name) => /^\d/.test(name) && name.localeCompare(first, 'en', { numeric: true }) >= 0,
  );
}

export function exportOf(release: string): string {
  const plain = join(RELEASES, release, 'export.jsonl');
  return existsSync(plain) ? plain : `${plain}.gz`;
}

export async function importExport(release: string): Promise<TestDatabase> {
  const database = await createTestDatabase();
  const imported = await errand(['import', exportOf(release)], database.env);
  if (imported.code !== 0) await database.drop();
  expect(imported).toEqual({ code: 0, output: expect.stringContaining('Imported') });
  return database;
}

export async function unpackDatabase(release: string): Promise<TestDatabase> {
  const home = mkdtempSync(join(tmpdir(), 'errand-release-'));
  const input = brotliDecompressSync(readFileSync(join(RELEASES, release, 'database.tar.br')));
  execFileSync('tar', ['-xf', '-', '-C', home], { input });
  return {
    settings: { kind: 'embedded', folder: join(home, 'database') },
    env: { ERRAND_HOME: home },
    drop: async () => rmSync(home, { recursive: true, force: true }),
  };
}

/**
 * Declares `tests` for the export and for the embedded database of each release from `first` on. They share a bot, which
 * starts two hours after the data was made. `prepare` gives what it needs besides the workplace.
 */
export function forEachRelease(
  first: string,
  tests: (opened: { bot: ReleaseBot; release: string }) => void,
  prepare: () => { env?: Record<string, string>; setup?: Setup } = () => ({}),
): void {
  const ways = { export: importExport, 'embedded database': unpackDatabase };
  const cases = releasesSince(first).flatMap((release) => Object.keys(ways).map((way) => [way, release]));
  describe.each(cases)('from the %s of %s', (way, release) => {
    const opened = { release, bot: undefined as ReleaseBot };
    let database: TestDatabase;
    beforeAll(async () => {
      database = await ways[way](release);
      const chat = join(database.env.ERRAND_HOME, 'chat');
      cpSync(join(RELEASES, release, 'chat'), chat, { recursive: true });
      const { env, setup = workplace() } = prepare();
      const bot = await startReleaseBot({ ...database.env, ...KEY, ...env }, chat, '2026-10-19T14:00:00Z', setup);
      opened.bot = bot;
      // A back-off ends by the clock of the machine that made the data, which may be ahead of this one's.
      await bot.db
        .updateTable('outbox')
        .set({ dueAt: new Date(0) })
        .where('dueAt', 'is not', null)
        .execute();
      await bot.idle();
    });
    beforeEach(() => void opened.bot.closed.splice(0));
    afterAll(async () => {
      await opened.bot?.close();
      await database?.drop();
    });
    tests(opened);
  });
}
