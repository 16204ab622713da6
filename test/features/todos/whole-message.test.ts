import { describe, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import type { Bot } from '../../support/bot.ts';
import { handle, listOf, useBot } from './support.ts';

let bot: Bot;
useBot(
  (started) => {
    bot = started;
  },
  { now: '2026-03-04T15:15:00Z' },
);

// It is Wednesday, March 4, 10:15 in New York.

test.each([
  'the deploy failed at 3pm',
  'standup moved to 10:30 tomorrow',
  'customer wants an answer by monday',
  'call with Acme got cancelled for tomorrow',
  'that ticket is high priority',
  '数据库每天凌晨两点自动备份',
  'put the action items from this thread on my list',
  '/todo team assign 1 @name',
  '/todo lsit',
])('"%s" is no to-do', async (text) => {
  const person = bot.newPerson();
  await (text.startsWith('/') ? person.runs(text) : person.says(text));
  expect(await listOf(person)).toMatch(/Nothing on the list|清单是空的/);
});

test.each([
  ['investigate why the cron runs every hour', /investigate why the cron runs every hour/],
  ['wipe the demo tablets friday, not thursday', /wipe the demo tablets\n.*Mar 6/],
  ['吃药到3月10日为止', /吃药\n.*3月10日/],
  ['值班到周五', /值班\n.*3月6日/],
  ['order new toner', /order new toner/],
  ['review the high priority bugs tomorrow', /review the high priority bugs/],
  ['remind me in 30 to check the rollout', /check the rollout.*10:45/s],
  ['every day at 9 may I get a reminder to stretch', /stretch.*every day/is],
  ['patch the bastion tomorrow and email legal on friday', /of 2.*patch the bastion.*email legal/s],
])('"%s" is read whole', async (text, listed) => {
  const person = bot.newPerson();
  await person.says(text);
  expect(await listOf(person)).toMatch(listed);
});

test.each([
  ['write RCA for the p1 on sunday', 'write RCA for the p1 on sunday'],
  ['ask legal if we can ship friday', 'ask legal if we can ship friday'],
  ['写周日故障的复盘', '写周日故障的复盘'],
  ['remind me next sprint to remove the shim', 'remove the shim'],
])('"%s" is a question, and a button settles it', async (text, title) => {
  const person = bot.newPerson();
  const question = await person.says(text);
  expect(await listOf(person)).toMatch(/Nothing on the list|清单是空的/);
  await person.clicks(question, buttonLabels(question).at(-1) ?? '');
  expect(await listOf(person)).toContain(title);
});

test.each([
  ['pay the cleaner firday', 0, /pay the cleaner\n.*Mar 6/],
  ['call the bank tomorrwo 3pm', 0, /call the bank\n.*Mar 5 15:00/],
  ['buy a sundae', 1, /buy a sundae/],
  ['reconcile cash on the last friday of the month', 0, /Mar 27.*Repeats/],
  ['reconcile cash on the last friday of the month', 1, /Mar 27(?!.*Repeats)/],
  ['change the session timeout to 30 minutes', 0, /change the session timeout to 30 minutes/],
])('"%s" waits for button %i', async (text, nth, listed) => {
  const person = bot.newPerson();
  const question = await person.says(text);
  expect(await listOf(person)).toContain('Nothing on the list');
  await person.clicks(question, buttonLabels(question)[nth] ?? '');
  expect(await listOf(person)).toMatch(listed);
});

test('a repeat that cannot be kept is quoted with its exception', async () => {
  const { shows } = await bot.newPerson().says('test the alarm every tuesday except next week');
  expect(shows).toContain('“every tuesday except next week”');
});

describe('in the thread of a series', () => {
  test.each([
    ['until March 30', 'done'],
    ['until March 30', 'skip'],
    ['pause', 'done'],
  ])('after "%s", "%s" still means the occurrence that was changed', async (change, verb) => {
    const person = bot.newPerson();
    const receipt = await person.says('stretch every weekday at 3pm');
    await person.clicks(await person.replies(receipt, 'make it 5pm'), 'This one');
    await person.replies(receipt, change);
    await person.replies(receipt, verb);
    const list = await listOf(person);
    expect(list).toContain('Mar 5 15:00');
    expect(list).not.toContain('17:00');
  });

  test('a lead holds for each occurrence, with no question', async () => {
    const person = bot.newPerson();
    const receipt = await person.says('stretch every weekday at 3pm');
    await person.replies(receipt, 'remind me 1 hour before');
    expect((await person.replies(receipt, 'done')).shows).toContain('Reminder Thu, Mar 5 14:00');
  });
});

describe('words about an open to-do', () => {
  test.each([
    'NAME is out until Monday',
    'NAME is out Friday',
    'NAME is done',
    'Carol is out until Monday',
    'sorry, Carol is back Monday',
  ])('are not what "%s" says of a person', async (words) => {
    const person = bot.newPerson();
    await person.says('call Carol tomorrow');
    await person.says(words.replace('NAME', `@${handle(bot.newPerson())}`));
    expect(await listOf(person)).toMatch(/of 1|\(1\)/);
    expect(await listOf(person)).toMatch(/call Carol\n.*Mar 5/);
  });

  test('may give a reason first, in its thread', async () => {
    const person = bot.newPerson();
    const receipt = await person.says('明天提交周报');
    expect((await person.replies(receipt, '来不及了，推迟两天吧')).shows).toContain('3月7日');
  });

  test('change it, and add nothing', async () => {
    const person = bot.newPerson();
    await person.says('- renew the datadog contract\n- upgrade redis');
    await person.says('datadog can wait till april 15');
    await person.says('redis ✅');
    const list = await listOf(person);
    expect(list).toMatch(/datadog contract.*Apr 15/s);
    expect(list).not.toMatch(/redis|can wait/);
  });

  test('may share a message with a new one', async () => {
    const person = bot.newPerson();
    await person.says('todo: submit expenses');
    await person.says('done with expenses, remind me to file the receipts monday');
    const list = await listOf(person);
    expect(list).toMatch(/file the receipts.*Mar 9/s);
    expect(list).not.toContain('expenses');
  });

  test('are held against each sender’s own list when several people write at once', async () => {
    const people = ['expenses', 'invoices', 'payroll'].map((topic) => ({ topic, person: bot.newPerson() }));
    for (const { topic, person } of people) await person.says(`- submit ${topic}\n- call the bank`);
    await Promise.all(
      people.map(({ topic, person }) =>
        bot.slack.say({ user: person.id, channel: person.dm, text: `submitted the ${topic}` }),
      ),
    );
    await bot.idle();
    for (const { topic, person } of people) {
      const list = await listOf(person);
      expect(list).toContain('call the bank');
      expect(list).not.toContain(topic);
    }
  });

  test('need no name in its thread', async () => {
    const person = bot.newPerson();
    const receipt = await person.says('renew the lease friday');
    for (const text of ['no wait, tuesday 4pm', 'call it sign the lease', 'did it', 'oops not done yet'])
      await person.replies(receipt, text);
    expect(await listOf(person)).toMatch(/sign the lease.*Mar 10/s);
  });

  test('are answered when they ask', async () => {
    const person = bot.newPerson();
    await person.says('- upgrade redis by march 20\n- call the bank');
    const { shows } = await person.says('is the redis upgrade done?');
    expect(shows).toMatch(/upgrade redis.*Mar 20/s);
    expect(shows).not.toContain('bank');
  });
});
