import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { callerOf } from '../../adapters/http/api/support.ts';
import { signIn } from '../../console/support.ts';
import { type Bot, startBot } from '../../support/bot.ts';
import { minutesOn } from './support.ts';

let bot: Bot;

beforeAll(async () => {
  bot = await startBot({ config: { access: { roles: { member: { people: ['S0STAFF'] } } } } });
});
afterAll(() => bot.close());

test('while a group that decides a role cannot be read, the API and the console answer 503 and name it', async () => {
  const member = bot.newPerson();
  bot.slack.setGroup('S0STAFF', [member.id]);
  const caller = await callerOf(bot, member);
  const browser = await signIn(bot, member);
  // Slack's last answer would hold until a restart.
  await bot.stop();
  bot.slack.fail({ method: 'usergroups.users.list', kind: 'error', error: 'missing_scope', times: 999 });
  await bot.start();

  const message = expect.stringMatching(/user group S0STAFF.*usergroups:read/);
  const answer = { status: 503, body: { error: 'role_unknown', message, details: { group: 'S0STAFF' } } };
  expect(await caller.get('/me')).toMatchObject(answer);
  expect(await browser.post('sign-out')).toEqual(answer);
  const page = await browser.send('');
  expect([page.status, page.headers.get('content-type'), await page.text()]).toEqual([
    503,
    expect.stringContaining('text/html'),
    message,
  ]);

  bot.slack.clearFaults();
  bot.setTime(minutesOn(bot, 1));
  expect([(await caller.get('/me')).status, await browser.status('me')]).toEqual([200, 200]);
});

test('and a click is told of the group, not that the database is down', async () => {
  const member = bot.newPerson();
  bot.slack.setGroup('S0STAFF', [member.id]);
  await bot.restart();
  await member.says('Buy milk tomorrow');
  const question = await member.runs('/todo delete 1');
  await bot.stop();
  bot.slack.fail({ method: 'usergroups.users.list', kind: 'error', error: 'missing_scope', times: 999 });
  await bot.start();
  expect((await member.clicks(question, 'Delete')).shows).toMatch(/will not list the user group S0STAFF/);
});
