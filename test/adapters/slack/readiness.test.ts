import { afterEach, expect, test } from '@jest/globals';
import { buildManifest } from '../../../src/adapters/slack/manifest.ts';
import { type Bot, startBot, until } from '../../support/bot.ts';

const MANIFEST = buildManifest('Errand', null) as { oauth_config: object };
/** As for a replica to which Slack did not send the event. */
const DEAF = { ...MANIFEST, settings: { event_subscriptions: { bot_events: [] } } };

let bot: Bot;
afterEach(() => bot.close());

async function readiness() {
  const response = await fetch(`${bot.url}/readyz`);
  return { status: response.status, ...((await response.json()) as object) };
}
const turns = (status: number) => until(async () => (await readiness()).status === status, `${status}`, 30_000);

test.each([
  ['socket', 'revokeToken', /token_revoked/],
  ['http', 'uninstall', /app_uninstalled|account_inactive/],
] as const)('over %s, %s turns /readyz to 503 at once, with the cause', async (mode, end, cause) => {
  bot = await startBot({ mode });
  bot.slack.install(MANIFEST);
  expect(await readiness()).toMatchObject({ status: 200 });
  await bot.slack[end]();
  expect(await readiness()).toMatchObject({ status: 503, slack: false, cause: expect.stringMatching(cause) });
  expect(bot.logs.join('')).toContain('Slack refuses SLACK_BOT_TOKEN');
});

test('an idle replica that gets no event finds out by itself, and is ready again when the token works', async () => {
  bot = await startBot();
  bot.slack.install(DEAF);
  await bot.slack.uninstall();
  await turns(503);
  bot.slack.install(DEAF);
  await turns(200);
});

test("a failure that is not the token's leaves it ready", async () => {
  bot = await startBot();
  bot.slack.fail({ method: 'auth.test', kind: 'error', error: 'internal_error' });
  await until(
    async () => {
      expect(await readiness()).toMatchObject({ status: 200 });
      return bot.slack.calls.some(({ error }) => error === 'internal_error');
    },
    'a check',
    30_000,
  );
  expect(await readiness()).toMatchObject({ status: 200 });
});

test('a revoked app token turns /readyz to 503, and does not end the process', async () => {
  bot = await startBot();
  await bot.slack.revokeToken('app');
  await until(() => bot.logs.join('').includes('check SLACK_APP_TOKEN'), 'the refusal', 30_000);
  expect(await readiness()).toMatchObject({ status: 503, cause: 'not connected' });
});

test('a lost socket is logged with its cause, and so is its return', async () => {
  bot = await startBot();
  bot.slack.fail({ method: 'apps.connections.open', kind: 'http_500' });
  bot.slack.dropSockets();
  await until(() => bot.logs.join('').includes('Socket Mode is connected again'), 'the return', 60_000);
  expect(bot.logs.join('')).toMatch(/the socket closed[\s\S]*HTTP 500.*Socket Mode is not connected/);
  expect(bot.logs.join('')).not.toMatch(/WebSocket error|http request failed/);
}, 90_000);
