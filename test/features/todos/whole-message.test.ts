import { describe, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import type { Bot } from '../../support/bot.ts';
import { listOf, useBot } from './support.ts';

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

describe('words about an open to-do', () => {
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
