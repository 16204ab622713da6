import { beforeEach, describe, expect, test } from '@jest/globals';
import { DateTime } from 'luxon';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import type { Bot, Teammate } from '../../support/bot.ts';
import { arrivesBy, last, listOf, useBot } from './support.ts';

let bot: Bot;
useBot((started) => {
  bot = started;
});

// Time only moves forward, so each test has a week of its own, from Monday 08:00 in New York.
let monday = DateTime.fromISO('2026-10-19T08:00', { zone: 'America/New_York' });

beforeEach(async () => {
  await bot.db.deleteFrom('timers').execute();
  monday = monday.plus({ weeks: 1 });
  await bot.travelTo(at(0, '08:00'));
});

/** A time of day, so many days after this test's Monday. */
function at(days: number, clock: string, zone = 'America/New_York'): string {
  return DateTime.fromISO(`${monday.plus({ days }).toISODate()}T${clock}`, { zone }).toISO() ?? '';
}

async function withoutDigest(details?: { tz: string }): Promise<Teammate> {
  const person = bot.newPerson(details);
  await person.runs('/todo digest off');
  return person;
}

async function titlesBy(person: Teammate, time: string): Promise<string[]> {
  return (await arrivesBy(person, time)).map(({ text }) => text);
}

describe('a repeating to-do', () => {
  // First, because this is the week in which New York's clocks go back, on Sunday, November 1.
  test('holds its time of day over a change of clocks', async () => {
    const person = await withoutDigest();
    await person.says('remind me to water the plants every Friday at 9am');
    const reminder = last(await arrivesBy(person, '2026-10-30T13:00:00Z'));
    expect((await person.clicks(reminder, 'Done')).shows).toMatch(/Next up.*Due Fri, Nov 6 09:00/s);
    expect(await titlesBy(person, '2026-11-06T13:59:00Z')).toEqual([]);
    expect(await titlesBy(person, '2026-11-06T14:00:00Z')).toEqual(['Reminder: water the plants']);
    monday = monday.plus({ weeks: 1 });
  });

  test('collapses missed occurrences into one, marked late', async () => {
    const person = await withoutDigest();
    await person.says('remind me to stretch every day at 3pm');
    const missed = await arrivesBy(person, at(3, '16:00'));
    expect(missed).toHaveLength(1);
    expect(missed[0].shows).toMatch(/Overdue since Thu.*Sent late/s);
    expect(await listOf(person)).toContain('1–1 of 1');
    expect((await person.replies(missed[0], 'done')).shows).toMatch(/Due Fri, \w+ \d+ 15:00/);
    expect((await person.clicks(missed[0], 'Done')).shows).toContain('has been dealt with');
  });

  test('can be skipped, paused, resumed and given an end', async () => {
    const person = await withoutDigest();
    const receipt = await person.says('remind me to stretch every day at 3pm');
    expect((await person.replies(receipt, 'skip')).shows).toContain('Due Tue');
    await person.replies(receipt, 'pause');
    expect((await person.replies(receipt, 'snooze')).shows).toContain('is paused');
    expect(await titlesBy(person, at(1, '16:00'))).toEqual([]);
    expect((await person.replies(receipt, 'resume')).shows).toContain('Due Wed');
    await person.replies(receipt, 'until Wednesday');
    const final = last(await arrivesBy(person, at(2, '15:00')));
    expect((await person.clicks(final, 'Done')).shows).toMatch(/^Done\nstretch/);
    expect(await titlesBy(person, at(4, '16:00'))).toEqual([]);
  });

  test('asks "this one or all?" before an edit or a deletion', async () => {
    const person = await withoutDigest();
    const receipt = await person.says('remind me to stretch every day at 3pm');
    expect(buttonLabels(await person.replies(receipt, 'make it 4pm'))).toEqual(['This one', 'All', 'Cancel']);
    await person.replies(receipt, 'just this one');
    expect(await listOf(person)).toMatch(/Due Mon, \w+ \d+ 16:00\n.*Due Tue, \w+ \d+ 15:00 .*Repeats/s);
    expect((await person.clicks(await person.runs('/todo delete 1'), 'This one')).shows).toMatch(/Skipped.*Due Wed/s);

    const answers = await person.answersTo(async () => person.clicks(await person.runs('/todo delete 1'), 'All'));
    expect(answers[0].shows).toMatch(/^Waiting for your answer\.\nCancel$/m);
    await person.clicks(last(answers), 'Delete');
    expect(await listOf(person)).not.toContain('Repeats');
  });

  test('reminds and archives from one Chinese request', async () => {
    const person = await withoutDigest({ tz: 'Asia/Shanghai' });
    await person.runs('/todo 买牛奶');
    await person.runs('/todo done 1');
    const receipt = await person.says('每周一早上提醒我写周报，顺手把上周的任务归档');
    expect(receipt.shows).toMatch(/写周报\n.*重复：每周一.*归档/);
    expect((await titlesBy(person, at(7, '09:00', 'Asia/Shanghai'))).sort()).toEqual([
      '已归档 1 条待办: 买牛奶',
      '提醒: 写周报',
    ]);
  });
});

describe('a reminder', () => {
  test('comes 30 or 10 minutes ahead, at the very time if so asked, or at 09:00 of a whole day', async () => {
    const person = await withoutDigest();
    await person.says('- board meeting today 3pm, high priority\n- dentist today 3pm\n- pay rent tomorrow');
    await person.says('remind me at 3pm to stretch');
    expect(await titlesBy(person, at(0, '14:29'))).toEqual([]);
    expect(await titlesBy(person, at(0, '14:30'))).toEqual(['Reminder: board meeting']);
    expect(await titlesBy(person, at(0, '14:50'))).toEqual(['Reminder: dentist']);
    const onTime = last(await arrivesBy(person, at(0, '15:00')));
    expect(onTime.shows).toMatch(/stretch\n#4 {2}· {2}Due Mon/);
    expect(onTime.thread_ts).toBeUndefined();
    expect(await titlesBy(person, at(1, '09:00'))).toEqual(['Reminder: pay rent']);

    await bot.travelTo(at(1, '23:58'));
    expect(await listOf(person, 'overdue')).not.toContain('pay rent');
    await bot.travelTo(at(2, '00:01'));
    expect((await person.says('move everything overdue to tomorrow')).shows).toContain('Updated: 4 to-dos');
  });

  test('is snoozed three ways with the deadline kept, and then done', async () => {
    const person = await withoutDigest();
    await person.runs('/todo dentist today 3pm');
    let reminder = last(await arrivesBy(person, at(0, '14:50')));
    for (const [label, clock, later] of [
      ['Snooze 20 min', '15:10', at(0, '15:11')],
      ['Snooze 1 hour', '16:11', at(0, '16:12')],
      ['Snooze until tomorrow', '09:00', at(1, '09:00')],
    ] as const) {
      const snoozed = await person.clicks(reminder, label);
      expect(snoozed.shows).toMatch(new RegExp(`Mon, \\w+ \\d+ 15:00 .*Snoozed until [^·]* ${clock}`));
      reminder = last(await arrivesBy(person, later));
      expect(reminder.shows).toMatch(/^⏰ Reminder\ndentist\n.*Overdue since Mon(?!.*Snoozed)/);
    }
    expect((await person.says('done')).shows).toMatch(/^Done\ndentist/);
  });

  test('does not come for a to-do that is done', async () => {
    const person = await withoutDigest();
    await person.replies(await person.says('remind me in 20 minutes to stretch'), 'done');
    expect(await titlesBy(person, at(0, '08:30'))).toEqual([]);
  });
});

describe('the digest', () => {
  test('comes at 09:00 in the person’s zone, in order, and is silent once nothing is open', async () => {
    const person = bot.newPerson({ tz: 'Europe/Berlin' });
    expect((await person.runs('/todo digest')).shows).toContain('on at 09:00 (Europe/Berlin)');
    await person.says('- gym Friday 6pm\n- lunch tomorrow 1pm\n- pitch tomorrow 1pm !high\n- post the form today 5pm');
    await bot.travelTo(at(1, '08:59', 'Europe/Berlin'));
    const digest = last(await arrivesBy(person, at(1, '09:00', 'Europe/Berlin')));
    expect(digest.shows).toMatch(/Overdue \(1\)\npost the form.*Today \(2\)\npitch.*lunch.*Upcoming \(1\)\ngym/s);
    expect(digest.shows).not.toContain('Sent late');

    const redrawn = await person.clicks(digest, 'Done');
    expect(redrawn.ts).toBe(digest.ts);
    expect(redrawn.shows).not.toContain('Overdue');
    expect((await person.clicks(redrawn, 'Undo')).shows).toContain('Overdue (1)');
    await person.says('mark everything done');
    expect(await titlesBy(person, at(2, '09:00', 'Europe/Berlin'))).toEqual([]);
  });

  test('follows its time, a new zone and its switch, and comes once after a gap', async () => {
    const person = bot.newPerson();
    await person.runs('/todo read the manual');
    expect((await person.runs('/todo digest 08:30')).shows).toMatch(/on at 08:30.*Next: Mon/);
    expect(await titlesBy(person, at(0, '08:30'))).toHaveLength(1);

    await bot.slack.updatePerson(person.id, { tz: 'Asia/Shanghai' });
    await bot.idle();
    expect(await titlesBy(person, at(1, '08:29', 'Asia/Shanghai'))).toHaveLength(0);
    expect(await titlesBy(person, at(1, '08:30', 'Asia/Shanghai'))).toHaveLength(1);

    const afterGap = await arrivesBy(person, at(4, '12:00', 'Asia/Shanghai'));
    expect(afterGap.map(({ shows }) => shows)).toEqual([expect.stringMatching(/Sent late: this was due Fri/)]);
    await person.runs('/todo digest off');
    expect(await titlesBy(person, at(5, '12:00', 'Asia/Shanghai'))).toEqual([]);
  });
});
