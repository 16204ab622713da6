import { expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { bot, HOUR, later, parts, person, script, sees, titles, useEngine } from './support.ts';

useEngine();

test('a task woken on time goes on in its thread; one woken 11 hours late asks before it writes', async () => {
  const card = await person.says('run nap');
  expect(card.shows).toContain('Waiting until');
  await bot.travelTo(later(HOUR));
  expect((await sees(/open late/)).ts).toBe(card.ts);

  await person.says('run nap');
  await bot.stop();
  bot.setTime(later(12 * HOUR));
  await bot.start(parts());
  await person.clicks(await sees(/interrupted over an hour ago/), 'Reject');
  expect(titles()).toEqual(['open late']);
});

test('a task begun under another version of its workflow fails with the reason', async () => {
  script.middle = (task) => task.call('tickets.close', { title: 'old' });
  const approval = await person.says('run three');
  await bot.stop();
  await bot.start(parts(2));
  await person.clicks(approval, 'Approve');
  await sees(/an upgrade changed its steps.*Already done.*Open ticket one/s);
  expect(titles()).toEqual(['open one']);
});

test('jobs are rebuilt from rows, and a task that keeps dying is given up', async () => {
  await person.says('run nap');
  await sql`update tasks set status = 'running', recoveries = 5, job_id = null where person = ${person.id}`.execute(
    bot.db,
  );
  await bot.stop();
  await bot.start(parts());
  expect(buttonLabels(await sees(/interrupted 6 times/))).toEqual(['Retry']);
});

test('between tries the card says that one failed, and names the time only if it is a minute off or more', async () => {
  script.middle = () => {
    throw new Error('Still broken');
  };
  expect((await person.says('run unhurried')).shows).toContain('Try 1 of 3 failed. Trying again shortly.');
  await bot.travelTo(later(51_000));
  await sees(/Try 2 of 3 failed\. Trying again at .*\d:\d\d\./);
  script.middle = () => {};
  await bot.travelTo(later(101_000));
  await sees(/All done/);
});
