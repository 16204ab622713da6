// node --test standup.test.ts
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { startBot, TEAM } from 'errand-bot/testing';

test('on a schedule the team is asked, and one summary is posted, across a restart', async (t) => {
  const bot = await startBot({
    now: '2026-10-19T12:00:00Z', // Monday, 08:00 in New York
    config: { extensions: [join(import.meta.dirname, 'standup.ts')], features: { standup: { channel: TEAM } } },
  });
  t.after(() => bot.close());
  const [lead, colleague, latecomer] = [bot.newPerson(), bot.newPerson(), bot.newPerson()];
  bot.slack.addChannel({ id: TEAM, name: 'team', members: [lead.id, colleague.id, latecomer.id], botIsMember: true });

  assert.match((await lead.runs('/errand help')).shows, /\/errand standup/);
  assert.match((await bot.newPerson().runs('/errand standup')).shows, /Only a member/);
  assert.match((await lead.says('every weekday at 9:30 /errand standup')).shows, /Scheduled/);
  await bot.travelTo('2026-10-19T13:30:00Z');

  await lead.fillsIn('Write my update', { update: 'Shipped *the* importer.' });
  await bot.restart();
  await colleague.fillsIn('Write my update', { update: 'On call today.' });
  assert.deepEqual(lead.sees({ channel: TEAM }), []);

  await bot.travelTo('2026-10-19T14:01:00Z');
  assert.deepEqual(
    lead.sees({ channel: TEAM }).map(({ shows }) => shows),
    ['Stand-up\n@person1: Shipped *the* importer.\n@person2: On call today.'],
  );
  assert.match((await latecomer.fillsIn('Write my update', { update: 'Sorry.' })).shows, /gone out already/);
});
