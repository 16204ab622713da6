import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { NewcomerPace } from '../../../src/core/access/newcomer-pace.ts';
import { callerOf } from '../../adapters/http/api/support.ts';
import { type Bot, everything, startBot, TEAM, type Teammate, until } from '../../support/bot.ts';
import { ticketServer } from '../../support/tickets.ts';
import { callsOf, joins, minutesOn } from './support.ts';

const APPROVERS = Array.from({ length: 6 }, (_, index) => `U0BOARD${index}`);
let bot: Bot;
let known: Teammate;

beforeAll(async () => {
  const tools = { 'tickets.close': { approvals: [{ by: APPROVERS, count: APPROVERS.length }] } };
  bot = await startBot({ config: { tools }, servers: [ticketServer(() => {})] });
  known = bot.newPerson();
  await known.says('hello');
});
afterEach(() => bot.slack.clearFaults());
afterAll(() => bot.close());

const says = (person: Teammate, text: string) => bot.slack.say({ user: person.id, channel: person.dm, text });
const sees = (person: Teammate, words: string) => until(() => everything(person.sees()).includes(words), words);
const fails = (method: string) => bot.slack.fail({ method, kind: 'http_500', times: 999 });
const waiting = async () =>
  (await bot.db.selectFrom('tasks').select('id').where('status', '=', 'waiting').execute()).length;
const crowdOf = (size: number) => Array.from({ length: size }, () => bot.newPerson());

/** On a busy machine a crowd takes so long to arrive that the list is read again for the last of it. */
const expectFewLists = (before: number) => expect([1, 2, 3]).toContain(callsOf(bot, 'users.list') - before);

describe('while Slack fails to give a profile', () => {
  test('a newcomer is told, and their requests then run in order, before a later one', async () => {
    fails('users.info');
    const person = bot.newPerson();
    await says(person, 'add first thing');
    await says(person, 'add second thing');
    await until(async () => (await waiting()) === 2);
    expect((await known.says('add buy milk')).shows).toContain('buy milk');
    for (const minutes of [1, 10, 10]) await bot.travelTo(minutesOn(bot, minutes));
    expect(person.sees().map(({ shows }) => shows)).toEqual(Array(2).fill(expect.stringContaining('is saved')));

    bot.slack.clearFaults();
    await says(person, 'add third thing');
    await bot.idle();
    await bot.travelTo(minutesOn(bot, 1));
    await sees(person, 'third thing');
    const todos = await bot.db
      .selectFrom('todos')
      .select('title')
      .where('list', '=', person.id)
      .orderBy('number')
      .execute();
    expect(todos.map(({ title }) => title)).toEqual(['first thing', 'second thing', 'third thing']);
  });

  test('after an hour the request fails with the cause, and Retry runs it', async () => {
    fails('users.info');
    const person = bot.newPerson();
    await says(person, 'add call the bank');
    await bot.idle();
    for (let tries = 0; tries < 11; tries++) await bot.travelTo(minutesOn(bot, 7));
    const failed = person.sees().find(({ shows }) => shows.includes('for an hour'));
    bot.slack.clearFaults();
    await person.clicks(failed, 'Retry');
    await sees(person, 'Added');
  });

  test("a newcomer's token gets 503", async () => {
    await callerOf(bot, known);
    fails('users.info');
    expect(await (await callerOf(bot)).get('/me')).toMatchObject({ status: 503, body: { error: 'role_unknown' } });
  });

  test('a profile that is a day old holds, so an answer and a reminder do not wait for the new one', async () => {
    await known.says('remind me to stretch in 25 hours');
    const asked = callsOf(bot, 'users.info');
    bot.slack.fail({ method: 'users.info', kind: 'delay', ms: 60_000 });
    bot.slack.fail({ method: 'users.list', kind: 'delay', ms: 60_000 });
    const arrived = await known.answersTo(() => bot.travelTo(minutesOn(bot, 25 * 60 + 1)));
    expect(everything(arrived)).toContain('stretch');
    expect((await known.says('add buy bread')).shows).toContain('buy bread');
    // A call is recorded when it is answered.
    expect(callsOf(bot, 'users.info')).toBe(asked);
    await bot.stop();
    await bot.start();
  });
});

test('approvers who have never used Errand press at once while Slack is slow, and each counts', async () => {
  const board = APPROVERS.map((id) => joins(bot, id));
  await known.runs('/errand tool tickets.close {"title": "outage"}');
  await bot.idle();
  bot.slack.fail({ method: 'users.info', kind: 'delay', ms: 400, times: 999 });
  await Promise.all(board.map((one) => bot.slack.click({ user: one.id, message: one.sees()[0], label: 'Approve' })));
  await bot.idle();
  expect(everything(board.flatMap((one) => one.sees()))).not.toContain('nothing was done');
  await sees(known, 'Ran tickets.close');
});

test('once Slack is limiting, newcomers take turns, 200 in any minute, and each keeps their turn', () => {
  const pace = new NewcomerPace();
  const waits = Array.from({ length: 500 }, (_, at) => pace.waitMs(`U${at}`, 0, at >= 100));
  expect(waits.slice(0, 100)).toEqual(Array(100).fill(0));
  for (const [at, wait] of waits.slice(200).entries()) expect(wait - waits[at]).toBeGreaterThanOrEqual(60_000);
  expect(pace.waitMs('U200', 45_000, true)).toBe(15_000);
});

describe('under a rate limit', () => {
  test('a channel that Slack will not list yet is waited for, with one call for all who wait', async () => {
    const people = crowdOf(3);
    bot.slack.addChannel({ id: 'C0WAIT', name: 'wait', members: people.map(({ id }) => id), botIsMember: true });
    for (const person of people) await person.says('hello');
    const asked = callsOf(bot, 'conversations.members');
    bot.slack.fail({ method: 'conversations.members', kind: 'rate_limit', retryAfter: 4 });
    const list = { command: '/errand', text: 'tool todos.list {"list": "C0WAIT"}' };
    await Promise.all(people.map(({ id, dm }) => bot.slack.command({ user: id, channel: dm, ...list })));
    await until(async () => (await waiting()) > 0);
    await until(() => bot.slack.calls.findLast(({ method }) => method === 'conversations.members').ok);
    await bot.travelTo(minutesOn(bot, 1));
    for (const person of people) expect(person.sees().at(-1).shows).toContain('Ran todos.list');
    expect(callsOf(bot, 'conversations.members') - asked).toBe(2);
  });

  test('the profiles of a morning of digests come from the list, and leave users.info to newcomers', async () => {
    const crowd = crowdOf(30);
    await Promise.all(crowd.map((person) => says(person, 'add water the plants')));
    for (const person of crowd) await sees(person, 'Added');
    await bot.stop();
    await bot.start();
    const before = [callsOf(bot, 'users.info'), callsOf(bot, 'users.list')];
    const morning = minutesOn(bot, 4 * 24 * 60);
    bot.setTime(morning);
    const stale = bot.db.selectFrom('people').select('id').where('refreshedAt', '<', new Date(morning));
    const ids = crowd.map(({ id }) => id);
    await until(async () => (await stale.where('id', 'in', ids).execute()).length === 0, 'fresh profiles');
    expect(callsOf(bot, 'users.info') - before[0]).toBeLessThanOrEqual(10);
    expectFewLists(before[1]);
    await bot.stop();
    await bot.start();
  });

  test('newcomers are read from the list, and one whom it lacks waits without holding anybody up', async () => {
    bot.slack.fail({ method: 'users.info', kind: 'rate_limit', retryAfter: 3000, times: 999 });
    const [crowd, guest] = [crowdOf(20), joins(bot, 'U0GUEST', { guest: true })];
    const outsiders = Array.from({ length: 20 }, (_, at) => joins(bot, `U0OUT${at}`, { teamId: 'T0OTHER' }));
    const listed = callsOf(bot, 'users.list');
    await Promise.all([...outsiders, ...crowd, guest].map((person) => says(person, 'add say hello')));
    await known.runs('/todo team add buy tea', TEAM);
    await sees(known, 'buy tea');
    for (const person of crowd) await sees(person, 'Added');
    await sees(guest, 'You do not have access');
    await until(async () => (await waiting()) === outsiders.length);
    expect(outsiders.flatMap((person) => person.sees({ channel: person.dm }))).toEqual([]);
    expectFewLists(listed);
  });
});
