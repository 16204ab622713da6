import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { createTestDatabase } from '../../support/database.ts';
import { RELEASES, startReleaseBot } from './release-bot.ts';
import { errand } from './support.ts';

let home: string;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'errand-release-'));
});
afterEach(() => rmSync(home, { recursive: true, force: true }));

/** Each release's data holds what scripts/make-release-fixtures.ts asked for on Monday 2026-10-19. */
async function goesOn(release: string, env: Record<string, string>) {
  cpSync(join(RELEASES, release, 'chat'), join(home, 'chat'), { recursive: true });
  const bot = await startReleaseBot(env, join(home, 'chat'), '2026-10-19T14:00:00Z');
  try {
    await bot.approves('stale ticket');
    expect(bot.closed.filter((title) => title === 'stale ticket')).toHaveLength(1);
    expect(await bot.says('show my to-dos')).toContain('oat milk');
    expect(await bot.runs('memory')).toContain('DeepFM');
    expect(await bot.runs('drafts')).toMatch(/weekly report/i);
    expect(await bot.runs('drafts 1')).not.toContain('⚠️');
    expect(await bot.presses('Publish', 'Draft 1, version 1')).toContain('Published “Weekly report');
    const due = await bot.travelTo('2026-10-20T19:00:05Z');
    expect(due).toContain('call the vendor');
    expect(due).toContain('find nightly');
  } finally {
    await bot.close();
  }
}

describe.each(readdirSync(RELEASES).filter((name) => /^\d/.test(name)))('release %s', (release) => {
  test('its export imports, and what was waiting goes on', async () => {
    const database = await createTestDatabase();
    try {
      const imported = await errand(['import', join(RELEASES, release, 'export.jsonl')], database.env);
      expect(imported).toEqual({ code: 0, output: expect.stringContaining('Imported') });
      await goesOn(release, database.env);
    } finally {
      await database.drop();
    }
  });

  test('its embedded database opens, and what was waiting goes on', async () => {
    const input = brotliDecompressSync(readFileSync(join(RELEASES, release, 'database.tar.br')));
    execFileSync('tar', ['-xf', '-', '-C', home], { input });
    await goesOn(release, { ERRAND_HOME: home });
  });
});
