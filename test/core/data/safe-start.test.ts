import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { goBackToEmbedded } from '../../../src/adapters/cli/choose-data.ts';
import { readVariables } from '../../../src/core/config/settings.ts';
import { noteDatabase } from '../../../src/core/database/last-used.ts';
import { readSettings } from '../../../src/wiring/config.ts';
import { type Bot, startBot, until } from '../../support/bot.ts';
import { createEmbeddedDatabase, createTestDatabase, type TestDatabase } from '../../support/database.ts';
import { errand } from './support.ts';

const folder = mkdtempSync(join(tmpdir(), 'errand-start-'));
const file = join(folder, 'errand.yaml');
const env = { ERRAND_CONFIG: file, ERRAND_HOME: '', DATABASE_URL: '' };
let embedded: TestDatabase;
let bot: Bot;

beforeAll(async () => {
  embedded = createEmbeddedDatabase();
  writeFileSync(file, 'requestsPerMinute: 30');
  bot = await startBot({ env: Object.assign(env, embedded.env) });
});
afterAll(async () => {
  await bot.close();
  await embedded.drop();
  rmSync(folder, { recursive: true, force: true });
});

const slackEnv = () => ({
  SLACK_BOT_TOKEN: bot.slack.botToken,
  SLACK_APP_TOKEN: bot.slack.appToken,
  SLACK_API_URL: bot.slack.apiUrl,
});

describe('an empty config', () => {
  const read = (text: string) => {
    writeFileSync(join(folder, 'other.yaml'), text);
    return readSettings({ ERRAND_CONFIG: join(folder, 'other.yaml') });
  };

  test.each(['', ' \n\t\n', '\uFEFF', '# admins: [U0BERLIN]\n', '---\n', 'null', 'access:\n  # roles:\n'])(
    '%j is refused, with how to mean it',
    (text) => expect(() => read(text)).toThrow(/is empty.*write \{\}/),
  );

  test.each([
    ['access:\n  roles:\n    member:\n      tools:', 'access.roles.member.tools'],
    ['tools:\n  todos.delete:\n    secondPerson:\n', 'tools.todos.delete.secondPerson'],
  ])('%j, which was cut short, is refused too', (text, key) => expect(() => read(text)).toThrow(`${key} has no value`));

  test('a section whose lines are all comments is as if it were not there', () => {
    expect(read('admins: [U0BERLIN]\ntools:\n  # todos.delete: {secondPerson: true}').admins).toEqual(['U0BERLIN']);
  });

  test('{} means the defaults', () => expect(read('{}').admins).toEqual([]));
});

test('an exception that names no workflow is refused', async () => {
  writeFileSync(file, 'access: {roles: {member: {workflows: ["!todo", "!tol", nonesuch]}}}');
  const refusal = await until(() => bot.logs.find((line) => line.includes('the config cannot be used')));
  expect(JSON.parse(refusal).cause).toMatch(
    /^access.roles.member.workflows has "!tol", which names no workflow. Correct/,
  );
});

describe('a lost config', () => {
  test('is refused once a config has had rules, even ones that came by a reload', async () => {
    writeFileSync(file, 'admins: [U0BERLIN]\ntools: {todos.delete: {secondPerson: true}}');
    await until(() => bot.logs.some((line) => line.includes('the config was reloaded')));
    await bot.stop();
    env.ERRAND_CONFIG = '';
    await expect(bot.start()).rejects.toThrow(`with rules (admins, tools) from ${file}`);
    await expect(bot.start()).rejects.toThrow(/ERRAND_CONFIG.*write \{\}/);
  });

  test('is no fault after a start on {}', async () => {
    writeFileSync(file, '{}');
    for (const path of [file, '']) {
      env.ERRAND_CONFIG = path;
      await bot.start();
      expect((await bot.newPerson().says('add buy milk')).shows).toContain('buy milk');
      await bot.stop();
    }
  });
});

describe('after a move to PostgreSQL', () => {
  const OLD_COPY = /data is in PostgreSQL at .*DATABASE_URL is not set.*--embedded/;

  test('the old copy is refused from the import on, before any start there', async () => {
    const target = await createTestDatabase();
    const { DATABASE_URL } = target.env;
    const move = join(folder, 'move.jsonl');
    expect((await errand(['export', move], embedded.env)).code).toBe(0);
    if (DATABASE_URL) expect((await errand(['import', move], { ...embedded.env, DATABASE_URL })).code).toBe(0);
    else noteDatabase(env.ERRAND_HOME, { kind: 'postgres', url: 'postgres://127.0.0.1:1/errand' });
    await target.drop();
    await expect(bot.start()).rejects.toThrow(OLD_COPY);
  });

  test.each(['token list', 'erase U0BERLIN --yes', `import ${join(folder, 'move.jsonl')}`])(
    'errand %s is refused too',
    async (command) => {
      const answer = await errand(command.split(' '), { ...embedded.env, ...slackEnv() });
      expect(answer).toEqual({ code: 1, output: expect.stringMatching(OLD_COPY) });
    },
  );

  test('--embedded goes back to it', async () => {
    const variables = { ...embedded.env, ...slackEnv() };
    const both = readVariables({ ...variables, DATABASE_URL: 'postgres://127.0.0.1:1/errand' });
    expect(() => goBackToEmbedded(both)).toThrow('two databases');
    goBackToEmbedded(readVariables(variables));
    await bot.start();
    expect((await bot.person('U0PERSON1').runs('/todo list')).shows).toContain('buy milk');
  });
});
