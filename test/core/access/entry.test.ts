import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { post, tokenFor } from '../../adapters/http/mcp/support.ts';
import { arrivesBy, current, newChannel, opensForm, opensHome, submits, useBot } from '../../features/todos/support.ts';
import { type Bot, TEAM } from '../../support/bot.ts';
import { type ModelServer, startModelServer } from '../../support/model-server.ts';
import { ADMIN, callsOf, joins, minutesOn, NO_ACCESS, onRecord } from './support.ts';

let bot: Bot;
let model: ModelServer;
const env: Record<string, string> = {};

beforeAll(async () => {
  model = await startModelServer();
  Object.assign(env, model.env());
});
useBot(
  (started) => {
    bot = started;
  },
  { env, config: { admins: [ADMIN] } },
);
afterEach(() => {
  bot.slack.clearFaults();
  model.verify();
});
afterAll(() => model.close());

const todosOf = (list: string) => bot.db.selectFrom('todos').select('title').where('list', '=', list).execute();

test('with no roles set a full member is a member, and a to-do runs no hook of access', async () => {
  const person = bot.newPerson();
  await person.says('Buy milk tomorrow');
  const asked = callsOf(bot, 'users.info');
  expect((await person.says('Call the bank on Friday')).shows).toContain('Call the bank');
  expect([callsOf(bot, 'users.info'), callsOf(bot, 'usergroups.users.list')]).toEqual([asked, 0]);
  const traces = await bot.db.selectFrom('traces').select('name').where('person', '=', person.id).execute();
  expect(traces.filter(({ name }) => /role|freeze|spending/.test(name))).toEqual([]);
});

describe.each([
  ['a guest', 'U0GUEST', { guest: true }],
  ['someone from another organisation', 'U0OUTSIDER', { teamId: 'T0OTHER' }],
])('%s', (_who, id, details) => {
  beforeAll(() => void joins(bot, id, details));

  test('gets one short refusal for a message, and no model is asked', async () => {
    const person = bot.person(id);
    for (const text of ['Buy milk tomorrow', 'why is the sky blue?']) {
      const answers = await person.answersTo(() => bot.slack.say({ user: id, channel: person.dm, text }));
      expect(answers.map(({ shows }) => shows)).toEqual([expect.stringContaining(NO_ACCESS)]);
    }
    expect((await person.says('明天交报告')).shows).toContain('你没有使用 Errand 的权限');
    expect(await todosOf(id)).toEqual([]);
    expect(await onRecord(bot, person)).toEqual(Array(3).fill('refused message role'));
  });

  test('is refused in a channel where nobody else sees it, and talk in the thread is ignored', async () => {
    const person = bot.person(id);
    const { ts } = await bot.slack.say({ user: id, channel: TEAM, text: '@errand list the team’s to-dos' });
    await bot.idle();
    expect(person.sees({ channel: TEAM }).at(-1)).toMatchObject({
      ephemeralTo: id,
      shows: expect.stringContaining(NO_ACCESS),
    });
    const reply = { user: id, channel: TEAM, threadTs: ts, text: 'oh well' };
    expect(await person.answersTo(() => bot.slack.say(reply))).toEqual([]);
  });

  test('cannot press a shared button, nor change its message', async () => {
    const member = bot.newPerson();
    await member.runs(`/todo team add Restock ${id}`, TEAM);
    const list = await member.runs('/todo team list', TEAM);
    expect((await bot.person(id).clicks(list, 'Done')).shows).toContain(NO_ACCESS);
    await bot.idle();
    expect(current(member, list).shows).toBe(list.shows);
    expect((await member.runs('/todo team list', TEAM)).shows).toBe(list.shows);
  });
});

test('someone who becomes a guest loses every way in, and has them back as a member', async () => {
  const person = bot.newPerson();
  await person.says('Remind me to stretch in 30 minutes');
  await person.runs('/errand schedule list my to-dos in 1 hour');
  const list = await person.runs('/todo list');
  const question = await person.runs('/todo delete 1');
  const secret = await tokenFor(bot, person);
  await opensHome(person);
  await opensForm(person, 'home', 'Add a to-do');

  await bot.slack.updatePerson(person.id, { guest: true });
  expect(Object.values(await submits(person, { title: 'Sneak in' }))).toEqual([expect.stringContaining(NO_ACCESS)]);
  await bot.slack.closeModal(person.id);
  expect((await person.runs('/todo list')).shows).toContain(NO_ACCESS);
  expect((await person.clicks(question, 'Delete')).shows).toContain(NO_ACCESS);
  expect((await person.clicks(list, 'Done')).shows).toContain(NO_ACCESS);
  const home = await opensHome(person);
  expect([home.includes(NO_ACCESS), home.includes('stretch')]).toEqual([true, false]);
  expect((await post(bot.url, secret)).status).toBe(403);
  // The reminder is dropped, and the schedule's run refused.
  const arrived = await arrivesBy(person, minutesOn(bot, 61));
  expect(arrived.map(({ shows }) => shows)).toEqual([expect.stringContaining(NO_ACCESS)]);
  expect((await onRecord(bot, person)).filter((entry) => entry.startsWith('refused'))).toEqual(
    ['form', 'command', 'answer', 'click', 'home', 'token', 'schedule'].map((way) => `refused ${way} role`),
  );

  await bot.slack.updatePerson(person.id, { guest: false });
  expect((await person.runs('/todo list')).shows).toContain('stretch');
});

test('a channel is told when its reminder has stopped with its author’s access', async () => {
  const [author, colleague] = [bot.newPerson(), bot.newPerson()];
  await author.says(`Remind #${newChannel([author, colleague]).name} in 30 minutes to post updates`);
  await bot.slack.updatePerson(author.id, { guest: true });
  const arrived = await arrivesBy(colleague, minutesOn(bot, 31));
  expect(arrived.map(({ shows }) => shows)).toEqual([expect.stringContaining('set for this channel was not sent')]);
});

test('a deactivated admin is no admin', async () => {
  const admin = joins(bot, ADMIN);
  expect((await admin.runs('/errand audit')).shows).toContain('Audit log');
  await bot.slack.updatePerson(ADMIN, { deactivated: true });
  expect((await admin.runs('/errand audit')).shows).toContain(NO_ACCESS);
});

test('a to-do cannot be offered to someone who would never see it', async () => {
  joins(bot, 'U0VISITOR', { guest: true });
  expect((await bot.newPerson().says('Remind @visitor to sign the form by Friday')).shows).toMatch(/cannot .*@visitor/);
});

describe('when Slack will not give a profile', () => {
  const hideProfiles = () =>
    bot.slack.fail({ method: 'users.info', kind: 'error', error: 'user_not_visible', times: 99 });

  test('someone whom it has never described gets nothing by any way in, and is told why', async () => {
    const WHY = 'Slack will not show me your profile';
    const member = bot.newPerson();
    await member.runs('/todo team add Water the plants', TEAM);
    hideProfiles();
    const [unknown, outsider] = [bot.newPerson(), joins(bot, 'U0HIDDEN', { teamId: 'T0OTHER' })];
    expect((await outsider.says('@errand buy milk tomorrow', { channel: TEAM })).shows).toContain(NO_ACCESS);
    expect((await outsider.clicks(await member.runs('/todo team list', TEAM), 'Done')).shows).toContain(NO_ACCESS);
    expect((await unknown.says('@errand buy milk tomorrow', { channel: TEAM })).shows).toContain(WHY);
    expect((await unknown.runs('/todo add buy milk')).shows).toContain(WHY);
    expect((await unknown.clicks(await member.runs('/todo team list', TEAM), 'Done')).shows).toContain(WHY);
    expect(await opensHome(unknown)).toContain(WHY);
    const answer = await post(bot.url, await tokenFor(bot, unknown));
    expect([answer.status, await answer.text()]).toEqual([403, expect.stringContaining(WHY)]);
    expect(await todosOf(unknown.id)).toEqual([]);

    bot.slack.clearFaults();
    expect((await unknown.says('Buy milk tomorrow')).shows).toContain('Added');
  });

  test('a known member stays one', async () => {
    const member = bot.newPerson();
    await member.says('hello');
    hideProfiles();
    bot.setTime(minutesOn(bot, 25 * 60));
    expect((await member.says('Buy milk tomorrow')).shows).toContain('Added');
  });

  test('a known guest stays one', async () => {
    const guest = joins(bot, 'U0KNOWN', { guest: true });
    await guest.says('hello');
    hideProfiles();
    bot.setTime(minutesOn(bot, 25 * 60));
    expect((await guest.says('Buy milk tomorrow')).shows).toContain(NO_ACCESS);
  });
});

test('a profile with no team is a member’s, except in a conversation shared with another organisation', async () => {
  const person = joins(bot, 'U0TEAMLESS', { teamId: '' });
  expect(await opensHome(person)).toContain('Add a to-do');
  expect((await person.says('Buy milk tomorrow')).shows).toContain(NO_ACCESS);
});
