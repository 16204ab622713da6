// Stores this release's export and embedded database under test/fixtures/releases, for later releases to open.
// Run it again whenever the release's migrations change, and never for a release that is out. It needs `tar`.
import { execFile, execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompressSync, constants, gunzipSync } from 'node:zlib';
import { VERSION } from '../src/core/version.ts';
import { RELEASES, type ReleaseBot, startReleaseBot } from '../test/core/data/release-bot.ts';
import * as work from '../test/core/data/releases/leave-work.ts';
import { BOB, HANDED_OUT, KEY, sealingKey, startDesk, workplace } from '../test/core/data/releases/workplace.ts';
import { startModelServer } from '../test/support/model-server.ts';
import { slackEnv } from '../test/support/process.ts';

const home = mkdtempSync(join(tmpdir(), 'errand-release-'));
const chat = join(home, 'chat');
const desk = await startDesk();
const model = await startModelServer();

async function withBot<Result>(now: string, env: object, act: (bot: ReleaseBot) => Promise<Result>): Promise<Result> {
  const bot = await startReleaseBot({ ERRAND_HOME: home, ...KEY, ...env }, chat, now, workplace(desk.config));
  return act(bot).finally(bot.close);
}

async function errand(args: string[], more = {}): Promise<string> {
  const env = { PATH: process.env.PATH, ERRAND_HOME: home, ...more };
  const { stdout } = await promisify(execFile)(process.execPath, ['src/adapters/cli/main.ts', ...args], { env });
  return stdout.trim();
}

function refuseLeaks(contents: Buffer[], secrets: string[]): void {
  const leak = [home, process.cwd(), ...secrets].find((text) => contents.some((bytes) => bytes.includes(text)));
  if (leak) throw new Error(`The fixture would hold "${leak}".`);
}

try {
  const handedOut = await withBot('2026-10-19T12:00:00Z', {}, async (bot) => {
    work.addTeam(bot);
    await work.leaveOwnWork(bot);
    await work.leaveOperations(bot);
    await work.leaveTeamwork(bot);
    await work.leaveReview(bot);
    await work.leaveLogins(bot);
    return {
      calendarPath: await work.subscribeToCalendar(bot),
      apiToken: await errand(['token', 'create', BOB, '--scopes', 'read', '--expires', 'never'], slackEnv(bot.slack)),
    };
  });
  await withBot('2026-10-19T12:05:00Z', model.env(), async (bot) => {
    await work.leaveAgentTask(bot, model);
    await work.leaveRefusedMessages(bot);
  });

  await errand(['export', join(home, 'export.jsonl.gz')]);
  const packed = readFileSync(join(home, 'export.jsonl.gz'));
  const exported = gunzipSync(packed);
  const archive = execFileSync('tar', ['-cf', '-', '--numeric-owner', '-C', home, 'database'], { maxBuffer: 2 ** 30 });
  const chatFiles = readdirSync(chat).filter((name) => !/^files$|unacked/.test(name));
  refuseLeaks(
    [exported, archive, ...chatFiles.map((name) => readFileSync(join(chat, name)))],
    [...Object.values(handedOut), KEY.ERRAND_ENCRYPTION_KEY, ...desk.authority.access, ...desk.authority.refresh],
  );

  const folder = join(RELEASES, VERSION);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, 'chat'), { recursive: true });
  for (const name of chatFiles) cpSync(join(chat, name), join(folder, 'chat', name));
  writeFileSync(join(folder, 'export.jsonl.gz'), packed);
  writeFileSync(join(folder, HANDED_OUT), sealingKey.seal(handedOut, HANDED_OUT));
  // The widest window, since the folder holds three nearly equal copies of PostgreSQL's catalogue.
  const params = { [constants.BROTLI_PARAM_LGWIN]: 24, [constants.BROTLI_PARAM_QUALITY]: 9 };
  writeFileSync(join(folder, 'database.tar.br'), brotliCompressSync(archive, { params }));

  const empty = [...exported.toString().matchAll(/^\{"table":"(\w+)".*\n(?!\[)/gm)].map(([, table]) => table);
  console.log(`Wrote ${folder}. Tables with no rows: ${empty.join(', ') || 'none'}.`);
} finally {
  await Promise.all([desk.close(), model.close()]);
  rmSync(home, { recursive: true, force: true });
}
