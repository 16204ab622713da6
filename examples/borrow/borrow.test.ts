import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startBot, until } from 'errand-bot/testing';

test('the next in line is told where the van is, across a restart', async (t) => {
  const config = { extensions: ['./borrow.ts'], features: { borrow: { things: ['van'] } } };
  const bot = await startBot({ config });
  t.after(() => bot.close());
  const [first, second] = [bot.newPerson(), bot.newPerson()];

  const loan = await first.says('borrow the van');
  assert.doesNotMatch((await second.says('borrow the van')).shows, /is yours/);
  await bot.restart();
  await first.clicks(loan, 'Left at reception');

  const turn = await until(() => second.sees().find(({ shows }) => shows.includes('is yours')), 'their turn');
  assert.match(turn.shows, /Fetch it from reception/);
});
