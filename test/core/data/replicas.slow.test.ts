import { expect, test } from '@jest/globals';
import { openDatabase } from '../../../src/core/database/index.ts';
import { appliedMigrations, MIGRATIONS } from '../../../src/core/database/migrate.ts';
import { createLogger } from '../../../src/core/logger.ts';
import { Queue } from '../../../src/core/queue/queue.ts';
import { startSandbox, visibleText } from '../../../src/dev/sandbox/index.ts';
import { until } from '../../support/bot.ts';
import { createTestDatabase } from '../../support/database.ts';
import { CLI, launch, slackEnv } from '../../support/process.ts';

const onPostgres = process.env.ERRAND_TEST_DATABASE_URL ? test : test.skip;

onPostgres.each([1, 2, 3])('four at once migrate a fresh database and its queue (round %i)', async () => {
  const place = await createTestDatabase();
  const warnings: string[] = [];
  const log = createLogger('warn', [], { write: (line) => void warnings.push(line) });
  const start = async () => {
    const database = await openDatabase(place.settings, log);
    const queue = new Queue(database, log);
    try {
      await queue.open();
      return await appliedMigrations(database.db);
    } finally {
      await queue.close(0).finally(database.close);
    }
  };
  const results = await Promise.allSettled([start(), start(), start(), start()]).finally(place.drop);
  expect(results).toEqual(Array(4).fill({ status: 'fulfilled', value: MIGRATIONS }));
  expect(warnings).toEqual([]);
});

onPostgres('two replicas start together on a fresh database, and answer once', async () => {
  const [place, slack] = await Promise.all([createTestDatabase(), startSandbox()]);
  const replicas = [1, 2].map(() => launch([CLI, 'start'], { ...slackEnv(slack), ...place.env }));
  try {
    await Promise.all(replicas.map((replica) => replica.prints(/Errand is ready/)));
    const user = 'U0NEWYORK';
    await slack.say({ user, channel: slack.dmChannel(user), text: 'add buy oat milk' });
    await until(() => slack.messages({ fromBot: true }).some((message) => /Added/.test(visibleText(message))));
    expect(await Promise.all(replicas.map((replica) => replica.kill('SIGTERM')))).toEqual([0, 0]);
    expect(
      slack.messages({ fromBot: true }).filter((message) => visibleText(message).includes('oat milk')),
    ).toHaveLength(1);
  } finally {
    await Promise.all(replicas.map((replica) => replica.kill('SIGKILL')));
    await Promise.all([slack.close(), place.drop()]);
  }
});
