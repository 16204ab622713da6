import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { type Bot, TEAM } from '../../support/bot.ts';
import { ADMIN, ANN, asks, BOB, CY, createScripts, type Scripts, startTeam } from '../runbooks/support.ts';

let bot: Bot;
let scripts: Scripts;
beforeEach(async () => {
  scripts = createScripts();
  const fix = {
    say: 'fix {node}',
    approvals: [{ by: ['rota:oncall'] }],
    steps: [{ tool: 'shell.drain', args: { node: '{node}' } }],
  };
  bot = await startTeam(scripts, { runbooks: { fix }, approvalExpiryDays: 30 });
});
afterEach(async () => {
  await bot.close();
  scripts.remove();
});

const rota = async (user: string, line: string) =>
  (
    await bot
      .person(user)
      .answersTo(() => bot.slack.command({ user, channel: TEAM, command: '/errand', text: `rota ${line}` }))
  )
    .map(({ shows }) => shows)
    .join('\n');
const who = async (text = 'who is on call?') => (await bot.person(CY).says(text)).shows;

test('turns follow each other, with a hand-over in the channel, and an override goes first', async () => {
  expect(await who()).toContain('There is no rota yet.');
  expect(await rota(CY, 'db @ann @bob weekly from Monday 9am')).toContain('@ann is on call for db.');
  expect(await who('Who’s on call for db on Nov 3?')).toContain('@bob is on call');
  expect(await rota(ANN, 'db override @admin until tomorrow 6pm')).toContain(
    '@admin is on call for db. From Tue, Oct 20 18:00 (UTC) it is @ann.',
  );
  expect(await who('谁在值班？')).toContain('db 由 @admin 值班');

  const handOvers = () =>
    bot
      .person(CY)
      .sees({ channel: TEAM })
      .filter(({ shows }) => shows.includes('Hand-over'));
  await bot.travelTo('2026-10-20T18:00:01Z');
  await bot.restart();
  await bot.travelTo('2026-11-02T09:00:01Z');
  await bot.travelTo('2026-11-09T09:00:01Z');
  expect(handOvers().map(({ shows }) => /Hand-over from (@\w+)\. (@\w+) is/.exec(shows)?.slice(1).join())).toEqual([
    '@admin,@ann',
    '@ann,@bob',
    '@bob,@ann',
  ]);
  expect(JSON.stringify(handOvers()[1]?.blocks)).toContain(BOB);

  expect(await rota(ANN, 'db delete')).toContain('Deleted');
  await bot.travelTo('2026-11-16T09:00:01Z');
  expect(handOvers()).toHaveLength(3);
});

test('a rota approves as it stands at the click, and not just anyone can change it', async () => {
  expect((await asks(bot, CY, 'fix a')).shows()).toContain('Check who is in rota:oncall');
  expect(await rota(CY, 'oncall @cy daily')).toContain('only an admin or someone on it');
  await rota(ADMIN, 'oncall @ann, @bob daily');
  expect(await rota(CY, 'oncall override @cy')).toContain('only an admin or someone on it');

  const thread = await asks(bot, CY, 'fix a');
  expect(thread.shows()).toContain('Waiting for approval from @ann.');
  await bot.travelTo('2026-10-20T13:00:00Z');
  expect(await thread.press(ANN, 'Approve')).toMatch(/approvers can decide/);
  expect((await bot.person(BOB).runs('/errand approvals')).shows).toContain('Fix a');
  await thread.press(BOB, 'Approve');
  expect(scripts.calls()).toEqual(['drain a']);
});

test('a reminder reaches whoever is on call each time', async () => {
  await rota(ADMIN, 'oncall @ann @bob daily');
  expect((await bot.person(CY).says('remind oncall to check the backups every day at 1pm')).shows).toContain(
    'Scheduled',
  );
  for (const day of [19, 20]) await bot.travelTo(`2026-10-${day}T13:00:01Z`);
  for (const user of [ANN, BOB])
    expect(
      bot
        .person(user)
        .sees()
        .filter(({ shows }) => shows.includes('from @cy: check the backups')),
    ).toHaveLength(1);
  expect(await who('remind whoever is on call to look')).toContain('Say what and when');
  expect(await who('remind me to thank oncall tomorrow')).toMatch(/^Added/);
});

test.each([
  ['db ann bob weekly', 'picking each person'],
  ['db @ann @bob sometimes', 'picking each person'],
  ['db @ann weekly from never', 'could not read that time'],
  ['db override @ann', 'There is no rota “db”'],
])('/errand rota %s is refused', async (line, cause) => {
  expect(await rota(CY, line)).toContain(cause);
});
