import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { buttonLabels, type Sandbox, startSandbox, visibleText } from '../../../src/dev/sandbox/index.ts';
import { until } from '../../support/bot.ts';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';
import { launch, slackEnv } from '../../support/process.ts';

// On PostgreSQL each restart waits for a heartbeat to lapse.
jest.setTimeout(240_000);

let slack: Sandbox;
let database: TestDatabase;
let bot: ReturnType<typeof launch>;

const inHome = (name: string) => join(database.env.ERRAND_HOME, name);
const timesOf = (what: string) => readFileSync(inHome('journal'), 'utf8').split(`${what}\n`).length - 1;
const began = (what: string, times: number) => until(() => timesOf(what) >= times, `${what} #${times}`, 60_000);

function start() {
  const env = { ...database.env, ...slackEnv(slack), JOURNAL: inHome('journal'), GO: inHome('go') };
  bot = launch(['test/support/poisoned-bot.ts'], env);
}

async function says(user: string, text: string) {
  slack.addPerson({ id: user, name: user.toLowerCase(), tz: 'UTC' });
  const channel = slack.dmChannel(user);
  await slack.say({ user, channel, text });
  const find = (pattern: RegExp) =>
    slack.messages({ channel, fromBot: true }).find((message) => pattern.test(visibleText(message)));
  return { sees: (pattern: RegExp) => until(() => find(pattern), `${pattern}`, 60_000) };
}

beforeEach(async () => {
  [slack, database] = await Promise.all([startSandbox({ retryDelaysMs: [] }), createTestDatabase()]);
  writeFileSync(inHome('journal'), '');
  start();
  await bot.prints(/Errand is ready/);
});
afterEach(async () => {
  await bot.kill('SIGKILL');
  await slack.close();
  await database.drop();
});

test('a request that twice hangs routing is set aside, and one that waited through both kills is not', async () => {
  const waiting = await says('U0WAITING', 'act wait');
  await began('wait', 1);
  const hanging = await says('U0HANGING', '卡住');
  for (const times of [1, 2]) {
    await began('hang', times);
    await bot.kill('SIGKILL');
    start();
  }
  expect(buttonLabels(await hanging.sees(/两次.*搁置/s))).toEqual(['重试']);
  writeFileSync(inHome('go'), '');
  await waiting.sees(/Acted/);
  expect(timesOf('hang')).toBe(2);
});

test('a step that twice ends the process, some time after it began, is set aside', async () => {
  const throwing = await says('U0THROWING', 'act throw');
  for (const _time of [1, 2]) {
    expect(await bot.exited).toBe(1);
    start();
  }
  await throwing.sees(/set it aside/);
  expect(timesOf('throw')).toBe(2);
});

test('where the data folder keeps nothing, suspects take turns, and only the guilty one fails', async () => {
  const waiting = await says('U0WAITING', 'act wait');
  await began('wait', 1);
  const exiting = await says('U0EXITING', 'act exit');
  for (let crashes = 1; crashes <= 6; crashes++) {
    expect(await bot.exited).toBe(3);
    rmSync(inHome('recovering'), { recursive: true, force: true });
    writeFileSync(inHome('go'), '');
    start();
  }
  await exiting.sees(/interrupted 6 times/);
  await waiting.sees(/Acted/);
});
