import { expect, test } from '@jest/globals';
import { readAway } from '../../../src/features/follow-through/away-words.ts';
import { type Bot, everything } from '../../support/bot.ts';
import { arrivesBy, last, newChannel, useBot } from '../todos/support.ts';
import { at, hears } from './support.ts';

let bot: Bot;
useBot((started) => {
  bot = started;
});

test.each([
  ['Out until Monday', { from: null, back: '2026-10-26' }],
  ["I'm OOO through Thursday", { from: null, back: '2026-10-23' }],
  ['off tomorrow', { from: '2026-10-20', back: '2026-10-21' }],
  ['on vacation from Nov 2 to Nov 6', { from: '2026-11-02', back: '2026-11-07' }],
  ['away next week', { from: '2026-10-26', back: '2026-11-02' }],
  ['out for 3 days', { from: null, back: '2026-10-22' }],
  ['休假到下周一', { from: null, back: '2026-10-26' }],
  ['我明天请假', { from: '2026-10-20', back: '2026-10-21' }],
  ['周三到周五休假', { from: '2026-10-21', back: '2026-10-24' }],
  ['out of office Oct 26-30', { from: '2026-10-26', back: '2026-10-31' }],
  ['out Nov 2 to 3', { from: '2026-11-02', back: '2026-11-04' }],
  ['out Tue–Thu', { from: '2026-10-20', back: '2026-10-23' }],
  ['out 2026-10-26', { from: '2026-10-26', back: '2026-10-27' }],
  ["I'll be out Thursday and Friday", { from: '2026-10-22', back: '2026-10-24' }],
  ["I'm off for the rest of the week", { from: null, back: '2026-10-26' }],
  ['taking Friday off', { from: '2026-10-23', back: '2026-10-24' }],
  ['on parental leave until Jan 5', { from: null, back: '2027-01-05' }],
  ['out tomorrow, back Thursday', { from: '2026-10-20', back: '2026-10-22' }],
  ['请假三天', { from: null, back: '2026-10-22' }],
  ['out Tuesday and Friday', 'unclear'],
  ['out 2-6 Nov', 'unclear'],
  ['out this afternoon', 'unclear'],
  ['out until further notice', 'unclear'],
  ['taking the banner off', null],
  ['out of coffee, buy more tomorrow', null],
  ["I'm off to lunch", null],
  ['off-site planning Friday', null],
  ['提醒我明天请假', null],
])('reads "%s"', (text, away) => {
  expect(readAway(text, { now: new Date('2026-10-19T12:00:00Z'), zone: 'America/New_York' })).toEqual(away);
});

test('a rota passes over whoever is out, and is asked through whoever is on call', async () => {
  const [lead, ann, bob] = [bot.newPerson(), bot.newPerson(), bot.newPerson()];
  const { id } = newChannel([lead, ann, bob]);
  await lead.runs(`/errand rota db ${at(ann)} ${at(bob)} weekly`, id);
  expect(await hears(lead, () => ann.says('out until Thursday'))).toContain(
    `Hand-over from ${at(ann)}. ${at(bob)} is on call`,
  );
  expect((await lead.says('who is on call?')).shows).toMatch(new RegExp(`${at(bob)} is on call.*Oct 22.*${at(ann)}`));
  expect((await lead.says('ask oncall to check the backups')).shows).toContain(`Offered to ${at(bob)}`);
  expect((await lead.says('ask the web rota to check the logs')).shows).toContain('nobody was asked');
  expect(await hears(lead, () => ann.says("I'm back"))).toContain(`${at(ann)} is on call`);
  await lead.runs('/errand rota db delete');
});

test('"out until Monday" pauses the digest and reminders, and tells those who ask', async () => {
  const [lead, ann] = [bot.newPerson(), bot.newPerson()];
  await ann.says('remind me to call the bank Wednesday 3pm');
  expect((await ann.says('Out until Monday')).shows).toContain('back on Mon, Oct 26');
  expect((await lead.says(`${at(ann)} please sign the lease`)).shows).toContain(`${at(ann)} is out until Mon, Oct 26`);
  expect((await lead.says(`nudge ${at(ann)}`)).shows).toContain('I did not nudge them');
  await ann.clicks(last(ann.sees()), 'Accept');

  expect(await arrivesBy(ann, '2026-10-21T19:00:05Z')).toEqual([]);
  expect(await arrivesBy(ann, '2026-10-25T13:00:05Z')).toEqual([]);
  const monday = everything(await arrivesBy(ann, '2026-10-26T13:00:05Z'));
  expect(monday).toContain('held back the reminders of this to-do:\ncall the bank');
  expect(monday).toContain('Your plan for');
});
