import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { type Bot, startBot, until } from '../../../support/bot.ts';
import { CLI } from '../../../support/process.ts';
import { type Caller, callerOf, endless, lunch } from './support.ts';

const hasScript = process.platform === 'linux' && existsSync('/usr/bin/script');
const home = mkdtempSync(join(tmpdir(), 'errand-ask-'));
let bot: Bot;

function envOf({ token }: Caller) {
  return { ERRAND_TOKEN: token, ERRAND_URL: bot.url };
}

function start(program: string, args: string[], env: object) {
  const child = spawn(program, args, { env: { PATH: process.env.PATH, ERRAND_HOME: home, TERM: 'xterm', ...env } });
  const printed = { out: '', err: '' };
  child.stdout.on('data', (chunk) => {
    printed.out += chunk;
  });
  child.stderr.on('data', (chunk) => {
    printed.err += chunk;
  });
  return { child, printed, ended: once(child, 'close').then(([code]) => ({ code, ...printed })) };
}

function piped(args: string[], env: object, input = '') {
  const { child, ended } = start(process.execPath, [CLI, 'ask', ...args], env);
  child.stdin.end(input);
  return ended;
}

/** In a real pseudo-terminal. */
function atTerminal(args: string, api: Caller) {
  const line = `exec "${process.execPath}" ${CLI} ask ${args}`;
  const { child, printed, ended } = start('/usr/bin/script', ['-qefc', line, '/dev/null'], envOf(api));
  let seen = 0;
  return {
    ended,
    async on(prompt: string, typed: string) {
      await until(() => printed.out.includes(prompt, seen), `the prompt "${prompt}"`);
      seen = printed.out.length;
      child.stdin.write(typed);
    },
  };
}

beforeAll(async () => {
  bot = await startBot({ workflows: [lunch, endless], settings: { home }, cardAfterMs: 50 });
});
afterAll(async () => {
  await bot.close();
  rmSync(home, { recursive: true });
});

describe('with no terminal', () => {
  test('it asks as a named person through the data folder, with the steps apart from the answer', async () => {
    const person = bot.newPerson();
    const { code, out, err } = await piped(['--as', person.id, '-'], {}, 'remind me to pay rent tomorrow\r\n');
    expect([code, out, err]).toEqual([0, expect.stringContaining('pay rent'), expect.stringMatching(/^(✓ .*\n)+$/)]);
    expect((await person.runs('/todo list')).shows).toContain('pay rent');
  });

  test('it approves nothing, whatever is piped in, and says how to go on', async () => {
    const api = await callerOf(bot);
    await api.asks('/todo add old plan');
    const { code, err } = await piped(['/todo delete old plan'], envOf(api), 'a\ny\nyes\n');
    const [approval] = (await api.get('/approvals')).body.items;
    expect([code, err]).toEqual([3, expect.stringContaining(`errand ask --task ${approval.taskId}`)]);
    await api.post(`/approvals/${approval.id}`, { choice: 'reject' });
    expect((await piped(['--task', approval.taskId], envOf(api))).code).toBe(4);
  });

  test('control characters in stored text reach neither the text nor the JSON', async () => {
    const api = await callerOf(bot);
    const text = '/errand tool todos.\x1b]0;owned\x07\x9b2J\u202e {}';
    const [plain, json] = await Promise.all([piped([text], envOf(api)), piped(['--json', text], envOf(api))]);
    expect([plain.code, plain.err]).toEqual([2, expect.stringContaining('owned')]);
    expect(JSON.parse(json.out)).toMatchObject({ status: 'declined', request: text });
    expect(plain.out + plain.err + json.out + json.err).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  });

  test("it saves a task's files", async () => {
    const api = await callerOf(bot);
    await api.asks('/todo add buy milk');
    const folder = join(home, 'saved');
    expect((await piped(['/todo export', '--save', folder], envOf(api))).code).toBe(0);
    expect(readFileSync(join(folder, readdirSync(folder)[0]), 'utf8')).toContain('buy milk');
  });

  test.each([
    [['hello'], { ERRAND_HOME: join(home, 'empty') }, /No Errand is running.*errand start/],
    [['hello'], {}, /Say who asks: add --as/],
    [['hello', '--as', 'U0NOBODY'], {}, /no active person/],
    [['hello'], { ERRAND_TOKEN: 'errand_pat_0' }, /wrong or revoked/],
    [[], {}, /Give either a request/],
  ])('%j with %j ends with the fix', async (args, env, fix) => {
    expect(await piped(args, env)).toEqual({ code: 1, out: '', err: expect.stringMatching(fix) });
  });
});

(hasScript ? describe : describe.skip)('at a terminal', () => {
  test('Enter alone approves nothing, and a choice does', async () => {
    const api = await callerOf(bot);
    await api.asks('/todo add old plan');
    const terminal = atTerminal('/todo delete old plan', api);
    await terminal.on('Choose a letter', '\r');
    await terminal.on('Choose a letter', 'delete\r');
    expect(await terminal.ended).toMatchObject({ code: 0, out: expect.stringMatching(/✓ Delete[\s\S]*Deleted/) });
  });

  test('a form is asked again when the bot refuses it', async () => {
    const terminal = atTerminal('order lunch', await callerOf(bot));
    for (const day of ['soon', '2026-10-20']) {
      await terminal.on('or type an answer', 'a\r');
      await terminal.on('Dish: ', 'soup\r');
      await terminal.on('Day: ', `${day}\r`);
      await terminal.on('Size [s]: ', 'large\r');
    }
    expect((await terminal.ended).out).toMatch(/Write it like[\s\S]*Ordered soup, l, 2026-10-20/);
  });

  test('an answer given elsewhere ends the prompt', async () => {
    const api = await callerOf(bot);
    const terminal = atTerminal('order lunch', api);
    await terminal.on('or type an answer', '');
    await api.post(`/approvals/${(await api.get('/approvals')).body.items[0].id}`, {
      choice: 'menu',
      values: { dish: 'pie' },
    });
    expect(await terminal.ended).toMatchObject({ code: 0, out: expect.stringContaining('Ordered pie') });
  });

  test('a step shows while it runs, and Ctrl-C cancels the task', async () => {
    const api = await callerOf(bot);
    const terminal = atTerminal('boil the ocean', api);
    await terminal.on('… Boil', '\x03');
    expect((await terminal.ended).code).toBe(130);
    expect((await api.get('/tasks')).body.items).toMatchObject([{ status: 'cancelled' }]);
  });
});
