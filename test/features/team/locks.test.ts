import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { type Bot, until } from '../../support/bot.ts';
import { ADMIN, ANN, asks, BOB, CY, createScripts, startTeam, threadOf } from '../runbooks/support.ts';

const scripts = createScripts();

let bot: Bot;
beforeAll(async () => {
  bot = await startTeam(scripts, {
    aliases: { 'ship {node}': 'shell.ship' },
    tools: { 'shell.ship': { lock: '{node}' } },
  });
});
afterAll(async () => {
  await bot.close();
  scripts.remove();
});
beforeEach(() => scripts.reset());

const runs = async (user: string, line: string) => (await bot.person(user).runs(`/errand ${line}`)).shows;

test('someone who runs into a lock is told who holds it and why, and its holder passes', async () => {
  expect(await runs(ANN, 'lock Staging until 5pm database upgrade')).toContain(
    'staging is locked by @ann until Mon, Oct 19 17:00 (UTC): database upgrade.',
  );
  const thread = await asks(bot, CY, 'patch web1 in staging');
  expect(thread.shows()).toMatch(/staging is locked by @ann until .*: database upgrade\./);
  expect((await asks(bot, CY, 'ship staging')).shows()).toContain('locked by @ann');
  expect(await runs(BOB, 'lock staging mine')).toContain('locked by @ann');
  expect(await runs(BOB, 'unlock staging')).toContain('Only they or an admin');
  expect(await runs(BOB, 'locks')).toContain('database upgrade');
  await (await asks(bot, ANN, 'patch web2 in staging')).press(ANN, 'Approve');
  expect(scripts.calls()).toHaveLength(3);

  expect(await runs(ANN, 'unlock staging')).toBe('Unlocked staging.');
  await thread.press(CY, 'Retry');
  await thread.press(CY, 'Approve');
  expect(scripts.calls()).toHaveLength(3);
});

test('a lock that is taken during the approval stops the run, until its end', async () => {
  const thread = await asks(bot, CY, 'patch web1 in staging');
  await runs(ANN, 'lock staging for 2 hours load test');
  await thread.press(CY, 'Approve');
  expect(thread.shows()).toContain('load test');
  expect(scripts.calls()).toEqual([]);
  await bot.travelTo(new Date(bot.clock.now().getTime() + 121 * 60_000).toISOString());
  expect(await runs(BOB, 'locks')).toBe('Nothing is locked.');
  await thread.press(CY, 'Retry');
  expect(scripts.calls()).toHaveLength(3);
});

test.each([
  ['lock a for the migration', 'a is locked by @ann: for the migration.'],
  ['lock b until friday May release', 'b is locked by @ann until Fri, Oct 23 23:59 (UTC): May release.'],
  ['lock c until whenever', 'I could not read that'],
  ['lock', 'Write /errand lock KEY'],
])('/errand %s', async (line, shown) => {
  expect(await runs(ANN, line)).toContain(shown);
});

test('an admin can unlock, and the holder is told', async () => {
  await runs(ANN, 'lock d');
  await runs(ADMIN, 'unlock d');
  expect(bot.person(ANN).sees().at(-1)?.shows).toBe('@admin has unlocked d, which you had locked.');
  expect(await runs(ADMIN, 'audit')).toMatch(/@admin unlocked d[\s\S]*@ann locked d/);
});

test('runs take turns in their order, and each is told whom it waits for', async () => {
  const threads = [];
  for (const node of ['a', 'b', 'c']) threads.push(await asks(bot, CY, `patch ${node} in staging`));
  const call = await asks(bot, BOB, 'ship staging');
  scripts.hold('reboot');
  for (const [index, thread] of [...threads, call].entries()) {
    await bot.slack.click({
      user: thread === call ? BOB : CY,
      message: thread.withButton('Approve'),
      label: 'Approve',
    });
    const wanted = index === 0 ? 'working on a' : 'staging is held by @cy, for “Patch a in staging”';
    await until(() => threadOf(bot, thread.ts).shows().includes(wanted), wanted);
  }
  scripts.release('reboot');
  await until(
    () => threads.every((thread) => thread.shows().includes('done.')) && call.shows().includes('Ran shell.ship'),
    'all to end',
  );
  const calls = scripts.calls();
  expect(
    calls
      .filter((line) => line !== 'ship staging')
      .map((line) => line.at(-1))
      .join(''),
  ).toBe('aaabbbccc');
  expect(calls.indexOf('ship staging') % 3).toBe(0);
});

test('a run that has failed holds no lock', async () => {
  scripts.fail('reboot', 1);
  await (await asks(bot, CY, 'patch a in staging')).press(CY, 'Approve');
  const next = await asks(bot, BOB, 'patch b in staging');
  await next.press(BOB, 'Approve');
  expect(next.shows()).toContain('done.');
});
