import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { defineWorkflow, textView } from '../../../src/index.ts';
import { type Bot, everything, GENERAL, startBot, type Teammate } from '../../support/bot.ts';
import { refuse } from '../../support/refusals.ts';
import { type TicketCall, ticketServer } from '../../support/tickets.ts';

let bot: Bot;
let person: Teammate;
let body: (task, input) => unknown;
let ran: string[];
let calls: TicketCall[];

const job = defineWorkflow({
  name: 'job',
  version: 1,
  title: 'The job',
  command: 'job',
  run: (task, input) => body(task, input),
});
const noted = (name: string, value?: unknown) => () => ran.push(name) && value;

beforeAll(async () => {
  bot = await startBot({ workflows: [job], servers: [ticketServer((call) => void calls.push(call))] });
});
beforeEach(() => {
  bot.slack.clearFaults();
  [person, ran, calls] = [bot.newPerson(), [], []];
});
afterAll(() => bot.close());

test('with no steps it is one step, and may call tools as it goes', async () => {
  body = async (task, { text }) => `Opened: ${(await task.call('tickets.open', { title: text })).outcome}`;
  await person.runs('/errand job printer');
  expect(everything(person.sees())).toContain('Opened: done');
  expect(calls.map(({ args }) => args.title)).toEqual(['printer']);
});

test('each step runs once, shows on the card, and hands its value on through JSON', async () => {
  body = async (task) => {
    const day = await task.step('Find', noted('find', new Date(0)));
    for (const _ of [1, 2]) await task.step('Try', noted('try'));
    return `Found ${typeof day} ${day}`;
  };
  expect((await person.runs('/errand job')).shows).toMatch(/^Found string 1970-01-01.*✓ Find.*✓ Try/s);
  expect(ran).toEqual(['find', 'try', 'try']);
});

test('a wait for a time or a person outlasts a restart, and no finished step runs again', async () => {
  body = async (task) => {
    const at = new Date(task.now.getTime() + 600_000);
    await task.step('Prepare', noted('prepare'), { at });
    await task.step('Close', () => task.call('tickets.close', { title: 'old' }));
    return 'Closed.';
  };
  expect((await person.runs('/errand job')).shows).toMatch(/Prepare.*Waiting until/s);
  await bot.restart();
  expect(ran).toEqual([]);
  await bot.travelTo(new Date(bot.clock.now().getTime() + 601_000).toISOString());
  await bot.restart();
  await person.clicks(person.sees().at(-1), 'Approve');
  expect(everything(person.sees())).toMatch(/Closed\.\n✓ Prepare.*✓ Close/s);
  expect([ran, calls.length]).toEqual([['prepare'], 1]);
});

test("a step's failure is the task's, whatever the function catches, and Retry goes on from it", async () => {
  let isDown = true;
  body = async (task) => {
    await task.step('First', noted('first'));
    const second = task.step('Second', () => (isDown ? Promise.reject(new Error('It is down.')) : 'up'));
    return second.catch(() => 'Swallowed.');
  };
  const failed = await person.runs('/errand job');
  expect(failed.shows).toMatch(/It is down.*✓ First.*❌ Second/s);
  isDown = false;
  expect((await person.clicks(failed, 'Retry')).shows).toMatch(/^up\n/);
  expect(ran).toEqual(['first']);
});

test.each([
  [
    'a call before a step',
    (task) => task.call('todos.list').then(() => task.step('A', noted('a'))),
    /task\.call is used outside/,
  ],
  [
    'a post after a step',
    (task) => task.step('A', () => {}).then(() => task.post(textView('x'))),
    /task\.post is used outside/,
  ],
  [
    'two steps at once',
    (task) => Promise.all(['A', 'B'].map((name) => task.step(name, () => {}))),
    /Await each in turn/,
  ],
  [
    'steps that change',
    (task) => task.step(`A${ran.push('a')}`, () => {}).then(() => task.step('B', () => {})),
    /was "A1", and is now "A2"/,
  ],
])('%s fails with the cause', async (_mistake, mistaken, cause) => {
  body = mistaken;
  expect((await person.runs('/errand job')).shows).toMatch(cause);
});

test('a post to a channel passes the output hooks, and goes to no DM when it is refused', async () => {
  body = (task) =>
    task.delivered(task.postTo(GENERAL, textView('The key is xoxb-1234567890-abcdefghijklmnop'))).then(() => 'Posted.');
  refuse(bot, 'chat.postMessage', 'restricted_action', { channel: GENERAL });
  const failed = await person.runs('/errand job');
  expect(failed.shows).toMatch(/restricted_action/);
  expect(everything(person.sees())).not.toMatch(/The key|Posted/);

  bot.slack.clearFaults();
  await person.clicks(failed, 'Retry');
  expect(everything(person.sees({ channel: GENERAL }))).toMatch(/^The key is (?!xoxb)/);
  expect(everything(person.sees({ channel: person.dm }))).toContain('Posted.');
});
