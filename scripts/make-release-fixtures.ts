// Stores this release's export and embedded database under test/fixtures/releases, for later releases to open.
// Run it once the release's migrations are final, and never for a release that is out. It needs `tar`.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';
import { VERSION } from '../src/core/version.ts';
import { RELEASES, startReleaseBot } from '../test/core/data/release-bot.ts';

const home = mkdtempSync(join(tmpdir(), 'errand-release-'));
const folder = join(RELEASES, VERSION);
try {
  const bot = await startReleaseBot({ ERRAND_HOME: home }, join(home, 'chat'));
  try {
    const expectIn = async (answer: Promise<string>, words: string): Promise<void> => {
      if (!(await answer).includes(words)) throw new Error(`Expected "${words}", and Errand said:\n${await answer}`);
    };
    await expectIn(bot.says('add buy oat milk'), 'oat milk');
    await expectIn(bot.says('remind me to call the vendor tomorrow at 3pm'), 'call the vendor');
    await expectIn(bot.says('remember that my baseline is DeepFM'), 'DeepFM');
    await expectIn(bot.runs('schedule every day at 9 tool tickets.find {"title": "nightly"}'), 'nightly');
    await expectIn(bot.says('weekly report'), 'Publish');
    await expectIn(bot.runs('tool tickets.close {"title": "stale ticket"}'), 'Approve');
  } finally {
    await bot.close();
  }

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const env = { PATH: process.env.PATH, ERRAND_HOME: home };
  execFileSync(process.execPath, ['src/adapters/cli/main.ts', 'export', join(folder, 'export.jsonl')], {
    env,
    stdio: 'inherit',
  });
  cpSync(join(home, 'chat'), join(folder, 'chat'), { recursive: true, filter: (path) => !/files$|unacked/.test(path) });
  const archive = execFileSync('tar', ['-cf', '-', '--numeric-owner', '-C', home, 'database'], { maxBuffer: 2 ** 30 });
  // The widest window, since the folder holds three nearly equal copies of PostgreSQL's catalogue.
  const params = { [constants.BROTLI_PARAM_LGWIN]: 24, [constants.BROTLI_PARAM_QUALITY]: 9 };
  writeFileSync(join(folder, 'database.tar.br'), brotliCompressSync(archive, { params }));
  console.log(`Wrote ${folder}.`);
} finally {
  rmSync(home, { recursive: true, force: true });
}
