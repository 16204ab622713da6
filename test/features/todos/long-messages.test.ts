import { expect, test } from '@jest/globals';
import { WORST_MESSAGES } from '../../../bench/worst-messages.ts';
import type { Bot } from '../../support/bot.ts';
import { handle, listOf, newChannel, useBot } from './support.ts';

let bot: Bot;
useBot((started) => {
  bot = started;
});

const times = (count: number, make: (number: number) => string, joint = '\n') =>
  Array.from({ length: count }, (_, index) => make(index + 1)).join(joint);

test('twenty pasted repeats are twenty to-dos', async () => {
  const { shows } = await bot.newPerson().says(WORST_MESSAGES['twenty repeating lines']);
  expect(shows).toMatch(/Added: 20 to-dos.*team A.*Repeats every Monday/s);
});

test('the last item of a long list is read like the first, and pasting it again asks', async () => {
  const person = bot.newPerson();
  const list = `todos for tomorrow #home:\n${times(99, (number) => `- pay bill ${number}`)}\n- call Acme Inc. at 3pm`;
  expect((await person.says(list)).shows).toContain('Added: 100 to-dos');
  expect(await listOf(person, 'acme')).toMatch(/call Acme Inc\.\s.*#100.*Oct 20 15:00.*#home/s);
  expect((await person.says(list)).shows).toMatch(/Add “pay bill 1”\? Something very like it/);
});

test.each([
  ['too many items', times(1001, (number) => `- pay bill ${number}`), /can add 1,000 to-dos.*nothing was added/],
  ['too many items, in Chinese', times(1001, () => '- 交房租'), /最多添加 1000 条待办/],
  [
    'too many tags between its items',
    `todos ${times(500, (number) => `#t${number}`, ' ')}:\n${times(21, (number) => `- pay bill ${number}`)}`,
    /10,000 tags and mentions/,
  ],
])('a list with %s is refused whole', async (_what, list, refusal) => {
  const person = bot.newPerson();
  expect((await person.says(list)).shows).toMatch(refusal);
  expect(await listOf(person)).not.toContain('#1');
});

test("so is a channel's list whose heading mentions too many people for its items", async () => {
  const person = bot.newPerson();
  const { id } = newChannel([person]);
  const everyone = times(12, () => `@${handle(bot.newPerson())}`, ' ');
  const list = `team add bills of ${everyone}:\n${times(900, (number) => `- pay ${number}`)}`;
  expect((await person.runs(`/todo ${list}`, id)).shows).toMatch(/10,000 tags and mentions/);
});

test('a heading too long for a title is kept whole', async () => {
  const person = bot.newPerson();
  const { shows } = await person.says(`add ${'shopping '.repeat(56)}zebra:\n- milk\n- eggs`);
  expect(shows).toMatch(/zebra.*milk.*eggs/s);
});

test('an edit that is too large names its limit', async () => {
  const person = bot.newPerson();
  await person.says(times(30, (number) => `- pay bill ${number}`));
  expect((await person.says(WORST_MESSAGES['a long new title'])).shows).toContain('500 characters at most');
  const ranges = times(2000, (number) => `${number * 200}-${number * 200 + 199}`, ' ');
  expect((await person.runs(`/todo edit ${ranges} friday`)).shows).toContain('limit of 10,000 to-dos');
  const notes = 'a'.repeat(39_000);
  expect((await person.runs(`/todo edit 1-30 description ${notes}`)).shows).toContain('over 1,000,000 characters');
});

test('a template refuses a value that would make its request longer than a message', async () => {
  const person = bot.newPerson();
  await person.says(`add ${'paint wall '.repeat(20)}`);
  await person.says('save this as template paint with what=wall');
  const { shows } = await person.says(`run template paint with what=${'door'.repeat(1000)}`);
  expect(shows).toMatch(/40,?000 characters/);
});
