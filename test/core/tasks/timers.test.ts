import { afterEach, expect, test } from '@jest/globals';
import { defineHook } from '../../../src/index.ts';
import { type Bot, startBot, type Teammate } from '../../support/bot.ts';

let bot: Bot;
afterEach(() => bot.close());

const digests = (person: Teammate) => person.sees().filter(({ shows }) => shows.includes('Your plan for'));

async function record(person: Teammate) {
  const rows = await bot.db
    .selectFrom('timers')
    .select(['dueAt', 'state'])
    .where('person', '=', person.id)
    .where('key', 'like', 'digest:%')
    .orderBy('dueAt')
    .execute();
  return rows.map(({ dueAt, state }) => `${dueAt.toISOString().slice(5, 16)} ${state}`);
}

test('after downtime the latest digest and each reminder come once, marked late, and the rest are on record', async () => {
  bot = await startBot();
  const person = bot.newPerson();
  await person.says('add send the invoice tomorrow 3pm');
  await bot.stop();
  bot.setTime('2026-10-21T18:00:00Z');
  await bot.start();
  await bot.idle();

  expect(digests(person)).toMatchObject([
    { shows: expect.stringContaining('Sent late: this was due Wed, Oct 21 09:00') },
  ]);
  expect(person.sees().filter(({ shows }) => /Reminder\n.*Sent late/s.test(shows))).toHaveLength(1);
  expect(await record(person)).toEqual([
    '10-19T13:00 skipped',
    '10-20T13:00 skipped',
    '10-21T13:00 late',
    '10-22T13:00 pending',
  ]);
});

test("yesterday's failed run does not stop today's, an empty day is skipped, and all are on record", async () => {
  let broken = true;
  const run = () => (broken ? Promise.reject(new Error('out of order')) : undefined);
  bot = await startBot({
    hooks: [defineHook({ name: 'flaky', tier: 'business', on: 'beforeTask', only: ['todo.digest'], run })],
  });
  const person = bot.newPerson();
  await person.says('add milk');
  await bot.travelTo('2026-10-19T13:00:00Z');
  expect(person.sees().at(-1).shows).toMatch(/Digest: failed.*out of order/s);
  broken = false;
  await bot.travelTo('2026-10-20T13:00:00Z');
  await person.runs('/todo done milk');
  await bot.travelTo('2026-10-21T13:00:00Z');

  expect(digests(person)).toHaveLength(1);
  expect(await record(person)).toEqual([
    '10-19T13:00 sent',
    '10-20T13:00 sent',
    '10-21T13:00 skipped',
    '10-22T13:00 pending',
  ]);
});

test.each([
  [
    '01:30',
    '2026-10-31T00:00:00Z',
    ['10-31T05:30 skipped', '11-01T05:30 skipped', '11-02T06:30 late', '11-03T06:30 pending'],
  ],
  [
    '02:30',
    '2027-03-13T00:00:00Z',
    ['03-13T07:30 skipped', '03-14T07:30 skipped', '03-15T06:30 late', '03-16T06:30 pending'],
  ],
])('%s in New York is due once on the night that the clocks change', async (time, now, expected) => {
  bot = await startBot({ now });
  const person = bot.newPerson();
  await person.runs(`/todo digest ${time}`);
  await person.says('add milk');
  await bot.travelTo(new Date(Date.parse(now) + 60 * 3600_000).toISOString());
  expect(await record(person)).toEqual(expected);
});
