import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { startPostgres } from '../../../bench/postgres.ts';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { startBot, until } from '../../support/bot.ts';

// It starts a server of its own, so it needs PostgreSQL's programs.
(process.env.ERRAND_TEST_DATABASE_URL ? test : test.skip)(
  'PostgreSQL crashes under load, and each to-do is stored once',
  async () => {
    const postgres = await startPostgres();
    const url = await postgres.createDatabase('crashing');
    const bot = await startBot({
      settings: { database: { kind: 'postgres', url } },
      retryDelaysMs: [0, 2000, 10_000, 30_000],
    });
    try {
      const people = Array.from({ length: 60 }, () => bot.newPerson());
      const receipts = (person) => person.sees().filter(({ shows }) => /^Added/.test(shows));
      const asking = people.map(async (person, at) => {
        await sleep(at * 10);
        return bot.slack.say({ user: person.id, channel: person.dm, text: 'add renew the passport' });
      });
      await until(() => people.some((person) => receipts(person).length > 0), 'the first answer');
      await postgres.crash();
      await Promise.all(asking);

      await until(
        async () => {
          for (const person of people) {
            // A step whose own query failed may have run out of tries.
            const failed = person.sees().find((message) => buttonLabels(message).includes('Retry'));
            if (failed) await person.clicks(failed, 'Retry');
          }
          return people.every((person) => receipts(person).length > 0);
        },
        'every answer',
        90_000,
      );
      await bot.idle();
      expect(people.map((person) => receipts(person).length)).toEqual(people.map(() => 1));
      const stored = await bot.db.selectFrom('todos').select('list').execute();
      expect(stored.map(({ list }) => list).sort()).toEqual(people.map(({ id }) => id).sort());
      expect(bot.logs.join('')).toMatch(/database|interrupted/);
    } finally {
      await bot.close();
      postgres.stop();
    }
  },
  180_000,
);
