import { expect, test } from '@jest/globals';
import { startSandbox } from '../../../src/dev/sandbox/index.ts';
import { createTestDatabase } from '../../support/database.ts';
import { CLI, launch, slackEnv } from '../../support/process.ts';
import { startRelay } from '../database/relay.ts';

const onPostgres = process.env.ERRAND_TEST_DATABASE_URL ? test : test.skip;

onPostgres('SIGTERM ends a bot whose database has gone silent, and it says so', async () => {
  const [place, slack] = await Promise.all([createTestDatabase(), startSandbox()]);
  const relay = await startRelay(new URL(String(place.env.DATABASE_URL)));
  const bot = launch([CLI, 'start'], { ...slackEnv(slack), ...place.env, DATABASE_URL: relay.url });
  try {
    await bot.prints(/Errand is ready/);
    relay.hold();
    // Its answer comes once the save has been stuck for a while.
    await slack.command({ user: 'U0NEWYORK', channel: slack.dmChannel('U0NEWYORK'), command: '/todo', text: 'list' });
    expect(await bot.kill('SIGTERM')).toBe(1);
    expect(bot.output()).toContain('it did not stop within 27 s');
  } finally {
    await bot.kill('SIGKILL');
    await Promise.all([slack.close(), relay.close()]);
    await place.drop();
  }
});
