import { beforeEach, describe, expect, test } from '@jest/globals';
import { DateTime } from 'luxon';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { type Bot, everything, type Shown, type Teammate } from '../../support/bot.ts';
import { arrivesBy, handle, last, listOf, opensForm, rewrites, submits, useBot } from './support.ts';

let bot: Bot;
let person: Teammate;
useBot((started) => {
  bot = started;
});

// Time only moves forward, so a test that travels leaves the next one a new week, from Monday 08:00 in New York.
let monday = DateTime.fromISO('2026-10-19T08:00', { zone: 'America/New_York' });

beforeEach(async () => {
  if (bot.clock.now() > monday.plus({ minutes: 30 }).toJSDate()) {
    await bot.db.deleteFrom('timers').execute();
    monday = monday.plus({ weeks: 1 });
    await bot.travelTo(at(0, '08:00'));
  }
  person = bot.newPerson();
});

function at(days: number, clock: string): string {
  return DateTime.fromISO(`${monday.plus({ days }).toISODate()}T${clock}`, { zone: monday.zone }).toISO() ?? '';
}

async function remindersBy(days: number, clock: string): Promise<string[]> {
  return (await arrivesBy(person, at(days, clock))).map(({ text }) => text).filter((text) => /^Reminder/.test(text));
}

const stretch = (): Promise<Shown> => person.says('remind me to stretch every day at 3pm');

describe('after "This one"', () => {
  let receipt: Shown;
  beforeEach(async () => {
    receipt = await stretch();
    await person.clicks(await person.replies(receipt, 'make it 4pm'), 'This one');
  });

  test.each([
    ['until Jan 8', /#1 .*Due Tue.*until 2027-01-08/s],
    ['pause', /Paused.*#1 /s],
    ['every Friday', /#1 .*Repeats every Friday/s],
    ['make it 5pm', /#2 .*Due Mon.*17:00/s],
    ['make it 5pm from now on', /#1 .*Due Tue.*17:00.*#2 .*Due Mon.*17:00/s],
    ['skip', /#2 .*Skipped/s],
  ])('"%s" reaches what it means', async (words, shown) => {
    expect((await person.replies(receipt, words)).shows).toMatch(shown);
  });

  test.each(['done', 'undo', 'skip'])('the series is still known after "%s"', async (words) => {
    await person.replies(receipt, words);
    expect((await person.replies(receipt, 'until Jan 8')).shows).toMatch(/#1 .*until 2027-01-08/s);
  });

  test.each([
    ['stop repeating', 'Delete'],
    ["don't repeat it anymore", 'Delete'],
    ['end the series', 'Delete'],
    ['不要再重复了', '删除'],
  ])('"%s" ends the series and keeps the moved one', async (words, button) => {
    await person.clicks(await person.replies(receipt, words), button);
    expect((await listOf(person)).match(/#\d/g)).toEqual(['#2']);
  });

  test('"delete it" asks, and All takes both', async () => {
    const question = await person.replies(receipt, 'delete it');
    await person.clicks(last(await person.answersTo(() => person.clicks(question, 'All'))), 'Delete');
    expect(await listOf(person)).toContain('Nothing on the list');
  });
});

describe('the end of a series', () => {
  test.each([
    '/todo edit 1 until Jan 8',
    '/todo edit stretch till Jan 8',
    '/todo edit 1 through Jan 8',
    '/todo edit 1 ends Jan 8',
    '/todo edit 1 到1月8日为止',
    'change stretch to end on Jan 8',
    '/todo edit 1 up to Jan 8',
    '/todo edit 1 last day Jan 8',
    '/todo edit 1 截止到1月8日',
    'until Jan 8',
    '到1月8日为止',
    '把1改到1月8日为止',
    '重复到1月8号结束',
    '1月8日以后不用提醒了',
    '/todo edit 1 至1月8日止',
  ])('%s leaves its start alone', async (words) => {
    await stretch();
    const { shows } = await (words.startsWith('/') ? person.runs(words) : person.says(words));
    expect(shows).toMatch(/(Due Mon|周一).*15:00.*2027-01-08/);
  });

  test('"postpone until" still moves a to-do, and one that does not repeat has no repeat to stop', async () => {
    const receipt = await person.says('call the bank tomorrow 3pm');
    expect((await person.says('postpone 1 until Friday')).shows).toContain('Due Fri');
    expect((await person.replies(receipt, 'stop repeating')).shows).toContain('not repeat');
    expect((await person.replies(receipt, 'repeat until Jan 8')).shows).toContain('not repeat');
    expect((await person.runs('/todo edit 1 until Thursday')).shows).toMatch(/Due Thu.*15:00/);
  });

  test.each([
    ['3 more times', 2],
    ['再重复三次', 2],
    ['for 2 more weeks', 14],
    ['keep it going for another week', 7],
    ['end it Friday', 4],
  ])('"%s" sets the last day', async (words, days) => {
    const { shows } = await person.replies(await stretch(), words);
    expect(shows).toMatch(new RegExp(`(Due Mon|周一).*15:00.*${monday.plus({ days }).toISODate()}`));
  });

  test('goes with another change, outlasts a new repeat, and can be taken away', async () => {
    const receipt = await stretch();
    expect((await person.runs('/todo edit 1 until Jan 8, high priority')).shows).toMatch(/High.*until 2027-01-08/);
    expect((await person.replies(receipt, 'every Friday')).shows).toContain('every Friday until 2027-01-08');
    expect((await person.replies(receipt, 'for another week')).shows).toContain('until 2027-01-15');
    expect((await person.replies(receipt, 'no end date')).shows).toMatch(/Repeats every Friday +·/);
  });

  test.each([
    ['go through the invoices Friday', 'go through the invoices'],
    ['keep the logs forever', 'keep the logs forever'],
  ])('is not read in the new title "%s"', async (words, title) => {
    await person.says('buy milk tomorrow');
    expect((await person.runs(`/todo edit 1 ${words}`)).shows.split('\n')[1]).toBe(title);
  });

  test('"make it weekly" keeps the day of the to-do', async () => {
    const receipt = await person.says('dentist Friday 3pm');
    expect((await person.replies(receipt, 'make it weekly')).shows).toMatch(/Due Fri.*15:00.*every week/);
  });

  test('cannot come before its next occurrence', async () => {
    const receipt = await person.says('water the plants every Friday');
    expect((await person.replies(receipt, 'until Wednesday')).shows).toContain('before the next one, due Fri');
  });

  test('a skipped last occurrence is not done, and Undo brings it back', async () => {
    const receipt = await stretch();
    await person.replies(receipt, 'until today');
    const skipped = await person.replies(receipt, 'skip');
    expect(skipped.shows).toContain('the series has ended');
    expect(everything([await person.runs('/todo list done'), await person.runs('/todo list')])).not.toContain(
      'stretch',
    );
    await person.clicks(skipped, 'Undo');
    expect(await listOf(person)).toContain('stretch');
  });
});

describe('a lead for the reminder', () => {
  test.each([
    ['dentist Friday 3pm, remind me 30 minutes before', 'dentist', /Reminder Fri[^·]* 14:30/],
    ['dentist Friday 3pm (ping me 2h before)', 'dentist', /Reminder Fri[^·]* 13:00/],
    ['dentist Friday 3pm with a 45 minute reminder', 'dentist', /Reminder Fri[^·]* 14:15/],
    ['dentist Friday 3pm\nremind me an hour before', 'dentist', /Reminder Fri[^·]* 14:00/],
    ['remind me to call Al Friday 3pm, and remind me half an hour early', 'call Al', /Reminder Fri[^·]* 14:30/],
    ['remind me 20 minutes before the review on Friday at 3pm', 'the review', /15:00.*Reminder Fri[^·]* 14:40/],
    ['remind me 10 minutes before standup Friday at 3pm', 'standup', /15:00.*Reminder Fri[^·]* 14:50/],
    ['submit the form by Friday and remind me the day before', 'submit the form', /Reminder Thu[^·]* 09:00/],
    ['周五下午三点开会，提前半小时提醒我', '开会', /提醒 [^·]* 14:30/],
    ['周五下午三点开会，提前 2 小时提醒', '开会', /提醒 [^·]* 13:00/],
  ])('%s', async (words, title, reminder) => {
    const { shows } = await person.says(words);
    expect(shows.split('\n')[1]).toBe(title);
    expect(shows).toMatch(reminder);
  });

  test.each([
    'remind me 45 minutes before',
    'can you remind me 45 min ahead instead?',
    'change the reminder to 45 minutes before',
    'remind 45 minutes before',
    '提前45分钟提醒我',
    '把提醒改成提前45分钟',
  ])('"%s" in the thread moves the reminder alone', async (words) => {
    const receipt = await person.says('dentist Friday 3pm');
    expect((await person.replies(receipt, words)).shows).toMatch(/#1 .*15:00.*14:15/);
  });

  test.each(['remind me at the time', 'remind me when it’s due', '到点提醒我'])('"%s" takes it away', async (words) => {
    const receipt = await person.says('dentist Friday 3pm, remind me 30 minutes before');
    expect((await person.replies(receipt, words)).shows).toMatch(/#1 .*15:00.*(Reminder|提醒) [^·]* 15:00/);
  });

  test.each(['the dentist', 'dentist', '#1'])('before "%s" is for the to-do on the list', async (name) => {
    await person.says('dentist Friday 3pm');
    await person.says('buy milk');
    expect((await person.says(`remind me 45 minutes before ${name}`)).shows).toMatch(/^Updated\ndentist\n.*14:15/);
  });

  test('is one, so two are refused', async () => {
    const told = await person.says('dentist Friday 3pm, remind me a day before and an hour before');
    expect(told.shows).toContain('one reminder, so nothing was saved');
    expect(await listOf(person)).toContain('Nothing on the list');
  });

  test('goes with an offer', async () => {
    const other = bot.newPerson();
    const words = `remind @${handle(other)} to sign the form Friday 3pm, remind them 30 minutes before`;
    const offer = last(await other.answersTo(() => person.says(words)));
    expect(everything(await other.answersTo(() => other.clicks(offer, 'Accept')))).toMatch(/sign the form\n.*14:30/);
  });

  test('is set in the DM, by command, by an edit of the message and in the form', async () => {
    const receipt = await person.says('dentist Friday 3pm');
    expect((await person.says('remind me 20 minutes before')).shows).toMatch(/#1 .*14:40/);
    expect((await person.runs('/todo edit dentist remind me 25 minutes before')).shows).toMatch(/#1 .*14:35/);
    const edited = last(await rewrites(person, receipt, 'dentist Friday 3pm, remind me 40 minutes before'));
    expect(await opensForm(person, edited, 'Edit')).toContain('40 minutes before');
    expect(everything(await person.answersTo(() => submits(person, { reminder: '120' })))).toMatch(/#1 .*13:00/);
    expect((await person.replies(receipt, 'remind me 3 years before')).shows).toContain('a year ahead at most');
  });

  test('holds for each occurrence', async () => {
    await person.says('standup every day at 3pm, remind me an hour before');
    for (const day of [0, 1]) {
      expect(await remindersBy(day, '13:59')).toEqual([]);
      expect(await remindersBy(day, '14:00')).toEqual(['Reminder: standup']);
    }
  });

  test('comes the day before a whole day, and only then', async () => {
    await person.says('file the report by Wednesday, remind me a day before');
    expect(await remindersBy(1, '09:00')).toEqual(['Reminder: file the report']);
    expect(await remindersBy(2, '10:00')).toEqual([]);
  });
});

describe('an edit of a request that has taken effect', () => {
  test.each([
    ['remember that my desk is 4F', 'remember that my desk is 5F'],
    ["every Friday look at today's experiments", "every Monday look at today's experiments"],
    ['remind @name to sign the form', 'remind @name to sign the lease'],
  ])('"%s" stands, and a button takes it back', async (first, second) => {
    const name = handle(bot.newPerson());
    const answer = await person.says(first.replace('name', name));
    const told = last(await rewrites(person, answer, second.replace('name', name)));
    expect(told.shows).toMatch(/your edit changed nothing.*new message/s);
    expect((await person.clicks(told, 'Undo')).shows).toMatch(/forgot|removed|deleted|took back|taken back/i);
  });

  test('a to-do is not handed to somebody else', async () => {
    const receipt = await person.says('remind me to sign the form');
    const told = await rewrites(person, receipt, `remind @${handle(bot.newPerson())} to sign the form`);
    expect(everything(told)).toMatch(/your edit changed nothing.*press Undo/s);
  });
});

describe('"cancel" outside a thread', () => {
  test('cancels the request that waits', async () => {
    await person.says('buy milk tomorrow');
    await person.says('delete 1');
    expect(everything(await person.answersTo(() => person.says('cancel')))).toContain('Cancelled: Delete');
    expect(await listOf(person)).toContain('buy milk');
  });

  test('asks when something else has been done since', async () => {
    await person.says('buy milk tomorrow');
    await person.says('delete 1');
    await person.says('call the bank Friday');
    const question = await person.says('cancel');
    expect(question.shows).toMatch(/^Cancel this request\?/);
    expect(buttonLabels(question)).toEqual(['Cancel']);
    expect((await person.clicks(question, 'Cancel')).shows).toMatch(/cancelled/i);
  });
});

test.each(['done', 'delete', 'complete', '完成'])('/todo %s with too many numbers is refused', async (verb) => {
  const numbers = Array.from({ length: 300 }, (_, index) => index + 1).join(', ');
  expect((await person.runs(`/todo ${verb} ${numbers}`)).shows).toMatch(/too long|太长/);
  expect(await listOf(person)).not.toContain('#1');
});
