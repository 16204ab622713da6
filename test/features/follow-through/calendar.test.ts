import { expect, test } from '@jest/globals';
import { erasePerson } from '../../../src/core/data/erase.ts';
import { everyRow } from '../../core/data/support.ts';
import type { Bot, Teammate } from '../../support/bot.ts';
import { newChannel, opensForm, submits, useBot } from '../todos/support.ts';
import { at, daysPass } from './support.ts';

let bot: Bot;
useBot((started) => {
  bot = started;
});

async function subscribes(person: Teammate, label = 'Get an address'): Promise<string> {
  await opensForm(person, await person.runs('/todo calendar'), label);
  const address = /http[^"]+\.ics/.exec(JSON.stringify(bot.slack.modal(person.id)))?.[0] ?? '';
  expect((await fetch(address)).status).toBe(404);
  await submits(person, { address });
  return address;
}

test('the feed has one’s own deadlines and those assigned in a channel, without notes', async () => {
  const [ann, bob] = [bot.newPerson(), bot.newPerson()];
  const { id } = newChannel([ann, bob]);
  await ann.runs('/todo pay rent Friday 10am\nfrom the joint account');
  await bob.runs('/todo see the dentist Friday');
  await bob.runs(`/todo team add ${at(ann)} please order snacks tomorrow`, id);
  const response = await fetch(await subscribes(ann));
  expect(response.headers.get('content-type')).toContain('text/calendar');
  const text = await response.text();
  expect(text.match(/SUMMARY:.*/g)).toEqual(['SUMMARY:order snacks', 'SUMMARY:pay rent']);
  expect(text).not.toContain('joint');
});

test('its address is in no row, log or message, and is hidden when pasted', async () => {
  const ann = bot.newPerson();
  const address = await subscribes(ann);
  await fetch(address);
  const secret = /errand_cal_\w+/.exec(address)?.[0] ?? '';
  expect(JSON.stringify([await everyRow(bot.db), bot.logs, ann.sees()])).not.toContain(secret);
  expect((await ann.runs(`/todo subscribe to ${address}`)).shows).not.toContain(secret);
});

test('it goes when its owner is erased', async () => {
  const ann = bot.newPerson();
  const address = await subscribes(ann);
  const report = await erasePerson(bot.db, [], { person: ann.id, dryRun: false }, bot.clock.now());
  expect(report.deleted).toMatchObject({ calendar_feeds: 1 });
  expect((await fetch(address)).status).toBe(404);
});

test('it dies when replaced, when revoked, and with its owner’s role', async () => {
  const ann = bot.newPerson();
  const status = async (address: string) => (await fetch(address)).status;
  const first = await subscribes(ann);
  const second = await subscribes(ann, 'New address');
  expect([await status(first), await status(second)]).toEqual([404, 200]);
  expect((await ann.clicks(await ann.runs('/todo calendar'), 'Revoke')).shows).toContain('is off');
  expect(await status(second)).toBe(404);

  const third = await subscribes(ann);
  await bot.slack.updatePerson(ann.id, { deactivated: true });
  await daysPass(bot, 1);
  expect(await status(third)).toBe(404);
});
