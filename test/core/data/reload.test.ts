import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { type Bot, everything, startBot, type Teammate, until } from '../../support/bot.ts';
import { type ModelServer, startModelServer } from '../../support/model-server.ts';
import { CLI, launch } from '../../support/process.ts';

const folder = mkdtempSync(join(tmpdir(), 'errand-reload-'));
const file = join(folder, 'errand.yaml');
const plain = { command: process.execPath, args: [resolve('test/core/data/plain-server.ts')] };
const ADMINS = { admins: ['U0NEWYORK'] };
let bot: Bot;
let model: ModelServer;
let admin: Teammate;

beforeAll(async () => {
  writeFileSync(file, '{}');
  model = await startModelServer();
  const OPENAI_BASE_URL = model.env().ERRAND_MODEL_URL;
  bot = await startBot({ env: { ERRAND_CONFIG: file, OPENAI_BASE_URL } });
  admin = bot.person('U0NEWYORK');
});

afterAll(async () => {
  await bot.close();
  await model.close();
  rmSync(folder, { recursive: true, force: true });
});

/** Returns the line that Errand logs about the change. */
async function changes(change: () => void): Promise<string> {
  const from = bot.logs.length;
  change();
  return until(() => bot.logs.slice(from).find((line) => /the config (?:was reloaded|cannot be used)/.test(line)));
}

/** As editors save: beside the file, and then over it. */
function saves(config: object | string): Promise<string> {
  return changes(() => {
    writeFileSync(`${file}~`, typeof config === 'string' ? config : JSON.stringify({ ...ADMINS, ...config }));
    renameSync(`${file}~`, file);
  });
}

const told = (words: string) => admin.sees().filter(({ shows }) => shows.includes(words));

test('a server and its alias come, keep their session through other edits, and go', async () => {
  const person = bot.newPerson();
  const config = { mcpServers: { plain }, aliases: { 'have a look': 'plain.look' } };
  await saves(config);
  const [pid] = /process \d+/.exec((await person.says('have a look')).shows) ?? [];
  expect(pid).toBeDefined();

  await saves({ ...config, approvalExpiryDays: 2 });
  expect((await person.says('have a look')).shows).toContain(pid);
  await person.runs('/errand tool plain.poke {}');
  const ask = await bot.db.selectFrom('asks').selectAll().executeTakeFirstOrThrow();
  expect(ask.expiresAt.getTime() - ask.createdAt.getTime()).toBe(2 * 86_400_000);

  await saves({});
  expect((await person.runs('/errand tools')).shows).not.toContain('plain');
});

test('a built-in server follows its settings, and a call under way finishes', async () => {
  const person = bot.newPerson();
  const waits = `setInterval(() => require('fs').existsSync('go') && process.exit(console.log('old one done')), 50)`;
  const shell = (script: string) => ({
    shell: { folder, commands: { job: { run: [process.execPath, '-e', script], risk: 'read' } } },
  });
  await saves(shell(`require('fs').writeFileSync('begun', ''); ${waits}`));
  const running = person.runs('/errand tool shell.job {}');
  await until(() => existsSync(join(folder, 'begun')));
  await saves(shell('console.log("new one")'));
  writeFileSync(join(folder, 'go'), '');
  expect((await running).shows).toContain('old one done');
  expect((await person.runs('/errand tool shell.job {}')).shows).toContain('new one');

  await saves({ mcpServers: { shell: plain } });
  expect((await person.runs('/errand tool shell.look {}')).shows).toContain('process');
  await saves(shell('console.log("back again")'));
  expect((await person.runs('/errand tool shell.job {}')).shows).toContain('back again');
  await saves({});
  expect((await person.runs('/errand tools')).shows).not.toContain('shell');
});

test('the rate limit, skill folders and secrets take effect', async () => {
  const person = bot.newPerson();
  mkdirSync(join(folder, 'more', 'brewing'), { recursive: true });
  writeFileSync(join(folder, 'more', 'brewing', 'SKILL.md'), '---\nname: brewing\ndescription: Makes tea.\n---\nBoil.');
  await saves({ requestsPerMinute: 2, skills: ['./more'], metrics: { token: 'plain-words-but-secret' } });
  expect((await person.runs('/errand skills')).shows).toContain('brewing');
  await person.says('add a second thing');
  expect((await person.says('add a third thing')).shows).toMatch(/\b2\b.*minute/);
  expect(await saves({ 'plain-words-but-secret': 1 })).toContain('no setting \\"[hidden]');
  await saves({});
});

test('the calendar is read anew when its own file changes', async () => {
  const holiday = (name: string) =>
    writeFileSync(join(folder, 'days.yaml'), `holidays: [{name: ${name}, date: 2026-10-20}]`);
  holiday('Founders Day');
  await saves({ calendar: 'days.yaml' });
  expect((await bot.newPerson().says('add pay rent tomorrow')).shows).toContain('Founders Day');
  await changes(() => holiday('Tea Day'));
  expect((await bot.newPerson().says('add pay rent tomorrow')).shows).toContain('Tea Day');
});

test('a model can be added', async () => {
  await saves({ models: { strong: 'openai/added' } });
  model.will('A quiet week, by the new model.');
  const person = bot.newPerson();
  await person.says('add write the tests');
  await person.runs('/todo done 1');
  await person.says('weekly report');
  expect(everything(person.sees())).toContain('by the new model');
  await saves({});
});

test('a bad edit keeps the last good config, and the admins are told once', async () => {
  await saves({ mcpServers: { plain } });
  expect(await saves('admins: [U0BERLIN\npassword: hunter2hunter2')).toContain('cannot be used');
  await until(() => told('as YAML or JSON').length > 0);
  bot.setTime('2026-10-19T13:00:00Z');
  writeFileSync(file, 'admins: [U0BERLIN\npassword: hunter2hunter2');
  await sleep(1500);
  expect((await bot.newPerson().runs('/errand tool plain.look {}')).shows).toContain('process');
  expect(told('as YAML or JSON')).toHaveLength(1);
  expect(told('hunter2')).toEqual([]);
  expect(bot.person('U0BERLIN').sees()).toEqual([]);
});

test.each<[string, object, string]>([
  ['a missing calendar', { calendar: 'absent.yaml' }, 'calendar:'],
  ['a model with no key', { models: { strong: 'anthropic/any' } }, 'ANTHROPIC_API_KEY'],
  ["a built-in server's name", { mcpServers: { todos: plain } }, 'mcpServers.todos'],
  ['a folder that is not there', { files: { roots: ['absent'] } }, 'absent'],
  ['too short a retention', { retention: { taskDays: 1 } }, 'from 7 to'],
])('%s is a bad edit, of which nothing is taken', async (_name, config, cause) => {
  expect(await saves(config)).toContain(cause);
  expect((await bot.newPerson().runs('/errand tool plain.look {}')).shows).toContain('process');
});

test.each(['', ' \n', '# admins: [U0NEWYORK]\n'])('a file left as %j is no return to the defaults', async (text) => {
  await saves({ mcpServers: { plain } });
  expect(await saves(text)).toContain('is empty');
  expect((await bot.newPerson().runs('/errand tool plain.look {}')).shows).toContain('process');
});

test('a file that has gone is no return to the defaults', async () => {
  expect(await changes(() => rmSync(file))).toContain('cannot be used');
  expect((await bot.newPerson().runs('/errand tool plain.look {}')).shows).toContain('process');
});

test('a change of extensions says that it needs a restart', async () => {
  await saves({ extensions: ['./tea.ts'] });
  await until(() => told('extensions takes effect only after a restart').length > 0);
  expect((await admin.runs('/errand tools')).shows).not.toContain('plain');
});

test('the sandbox keeps its samples through a reload', async () => {
  const env = { ERRAND_HOME: join(folder, 'home'), ERRAND_CONFIG: file, LOG_LEVEL: 'info' };
  writeFileSync(file, '{}');
  cpSync(process.env.ERRAND_TEST_TEMPLATE ?? '', join(env.ERRAND_HOME, 'sandbox', 'database'), { recursive: true });
  const sandboxed = launch([CLI, 'start'], { ...env, PORT: '0', ERRAND_SANDBOX_PORT: '0' });
  try {
    const [, url] = await sandboxed.prints(/"url":"([^"]+)".*Errand is ready/);
    writeFileSync(file, 'metrics: {token: a-token-for-scraping}');
    await sandboxed.prints(/the config was reloaded/);
    const metrics = await fetch(`${url}/metrics`, { headers: { authorization: 'Bearer a-token-for-scraping' } });
    expect(await metrics.text()).toContain('errand_server_up{server="files"} 1');
  } finally {
    await sandboxed.kill('SIGTERM');
  }
});
