import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { minutesOn } from '../../core/access/support.ts';
import type { Bot } from '../../support/bot.ts';
import { ADMIN, ANN, asks, BOB, CY, createScripts, GUEST, SRE, startTeam } from '../runbooks/support.ts';

const scripts = createScripts();
const UNLISTED = /will not list the user group S0\w+\. Try again/;
const LEADS = 'S0LEADS';

let bot: Bot;
beforeAll(async () => {
  bot = await startTeam(scripts, {
    access: { roles: { guest: { people: [GUEST], workflows: ['*'], tools: ['*'] }, approver: { people: [LEADS] } } },
    aliases: { 'ship {node}': 'shell.ship', 'build {node}': 'shell.build' },
    tools: { 'shell.ship': { approvers: [SRE] }, 'shell.build': { secondPerson: true } },
  });
  bot.slack.setGroup(LEADS, [ANN]);
});
afterAll(async () => {
  await bot.close();
  scripts.remove();
});
beforeEach(() => {
  scripts.reset();
  bot.slack.clearFaults();
  bot.slack.setGroup(SRE, [BOB]);
  bot.setTime(minutesOn(bot, 10));
});

const stopListing = () =>
  bot.slack.fail({ method: 'usergroups.users.list', kind: 'error', error: 'internal_error', times: 999 });

test.each(['patch web1 in prod', 'ship web1'])(
  '"%s" goes to those who are in the group when it is asked',
  async (words) => {
    await (await asks(bot, CY, words)).press(CY, 'Cancel');
    bot.slack.setGroup(SRE, [ADMIN]);
    const thread = await asks(bot, CY, words);
    expect([thread.shows().includes('@admin'), thread.shows().includes('@bob')]).toEqual([true, false]);
    await thread.press(CY, 'Cancel');
  },
);

describe.each([
  ['a rule', 'ship web1', BOB],
  ['the approver role', 'build web1', ANN],
])('while Slack will not list the group of %s', (_, words, member) => {
  test('its answer of the last minute holds', async () => {
    const thread = await asks(bot, CY, words);
    stopListing();
    await thread.press(member, 'Approve');
    expect(scripts.calls()).toEqual([words]);
  });

  test('an older one approves nothing, since they may have left', async () => {
    const thread = await asks(bot, CY, words);
    stopListing();
    bot.setTime(minutesOn(bot, 2));
    expect(await thread.press(member, 'Approve')).toMatch(UNLISTED);
    expect(scripts.calls()).toEqual([]);
    bot.slack.clearFaults();
    await thread.press(member, 'Approve');
    expect(scripts.calls()).toEqual([words]);
  });
});

test('a group counts as it is at the click, and raises no guest', async () => {
  const thread = await asks(bot, CY, 'patch web1 in prod');
  bot.slack.setGroup(SRE, [ADMIN, GUEST]);
  for (const user of [BOB, GUEST]) expect(await thread.press(user, 'Approve')).toMatch(/approvers can decide/);
  await thread.press(ADMIN, 'Approve');
  await thread.press(ANN, 'Approve');
  expect(scripts.calls()).toHaveLength(3);
});

test('it says so if the group has been emptied, and nobody is left to approve', async () => {
  const thread = await asks(bot, CY, 'patch web1 in prod');
  bot.slack.setGroup(SRE, []);
  await thread.press(ANN, 'Approve');
  expect(thread.shows()).toContain('(1 of 2). It needs more approvals, and nobody else can give one now.');
  await thread.press(CY, 'Cancel');
});

describe('after a restart, while Slack will not list the group', () => {
  async function restartUnlisted() {
    await bot.stop();
    stopListing();
    await bot.start();
  }

  test('its member is told so, and not that they are no approver', async () => {
    const thread = await asks(bot, CY, 'patch web1 in prod');
    await restartUnlisted();
    expect((await bot.person(BOB).runs('/errand approvals')).shows).toContain('Patch web1 in prod');
    expect(await thread.press(BOB, 'Approve')).toMatch(UNLISTED);
    await thread.press(ANN, 'Approve');
    bot.slack.clearFaults();
    await thread.press(BOB, 'Approve');
    expect(scripts.calls()).toHaveLength(3);
  });

  test('the approval that its member gave before is neither counted nor dropped', async () => {
    const thread = await asks(bot, CY, 'patch web1 in prod');
    await thread.press(BOB, 'Approve');
    await restartUnlisted();
    expect(await thread.press(ANN, 'Approve')).toMatch(UNLISTED);
    expect(scripts.calls()).toEqual([]);
    bot.slack.clearFaults();
    await thread.press(ANN, 'Approve');
    expect(scripts.read('env-drain')).toMatch(/^U0CY U0BOB,U0ANN /);
  });

  test('an approver who is named can still reject', async () => {
    const thread = await asks(bot, CY, 'patch web1 in prod');
    await thread.press(BOB, 'Approve');
    await restartUnlisted();
    await bot.person(ANN).fillsIn('Reject', { reason: 'Not today' });
    expect(thread.shows()).toContain('Rejected by @ann: Not today');
  });
});
