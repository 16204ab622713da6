import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { freePort } from '../../../bench/processes.ts';
import { buttonLabels, type Sandbox, startSandbox } from '../../../src/dev/sandbox/index.ts';
import { until } from '../../support/bot.ts';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';
import { CLI, launch, slackEnv } from '../../support/process.ts';

jest.setTimeout(180_000);

const user = 'U0BERLIN';
let slack: Sandbox;
let database: TestDatabase;
let bot: ReturnType<typeof launch>;

beforeAll(async () => {
  [slack, database] = await Promise.all([startSandbox(), createTestDatabase()]);
});
afterAll(async () => {
  await bot?.kill('SIGKILL');
  await slack.close();
  await database.drop();
});

async function restartUntilReady() {
  await bot?.kill('SIGTERM');
  const PORT = String(await freePort());
  bot = launch([CLI, 'start'], { ...database.env, ...slackEnv(slack), PORT });
  const isReady = () =>
    fetch(`http://127.0.0.1:${PORT}/readyz`).then(
      ({ ok }) => ok,
      () => false,
    );
  await until(isReady, '/readyz', 60_000);
}

test('a click just after /readyz turns 200 is acknowledged, and its form opens before the trigger expires', async () => {
  await restartUntilReady();
  await slack.say({ user, channel: slack.dmChannel(user), text: 'add buy milk' });
  const receipt = () => slack.messages({ fromBot: true }).find((one) => buttonLabels(one).includes('Edit'));
  const message = await until(receipt, 'the receipt', 60_000);

  await restartUntilReady();
  expect(await slack.click({ user, message, label: 'Edit' })).toEqual({ acked: true });
  expect(slack.modal(user)).toBeDefined();
});
