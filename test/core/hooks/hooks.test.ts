import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { defineHook } from '../../../src/index.ts';
import { type Bot, startBot, type Teammate } from '../../support/bot.ts';

const POINTS = ['beforeTask', 'beforeStep', 'beforeTool', 'afterTool', 'afterStep', 'afterTask', 'onError'] as const;
const ADMIN = 'U0BERLIN';

let bot: Bot;
let person: Teammate;
let seen: string[];
let verdicts: Record<string, (event, context) => unknown>;

beforeAll(async () => {
  const watchers = POINTS.map((on) => defineHook({ name: on, tier: 'debug', on, run: () => void seen.push(on) }));
  const guards = (['debug', 'business', 'system'] as const).map((tier) =>
    defineHook({
      name: `${tier}-guard`,
      tier,
      on: 'beforeTool',
      only: ['todos.add', 'todos.delete'],
      run: (event, context) => verdicts[tier]?.(event, context),
    }),
  );
  bot = await startBot({ hooks: [...watchers, ...guards], settings: { admins: [ADMIN] } });
});
afterAll(() => bot.close());
beforeEach(() => {
  person = bot.newPerson();
  [seen, verdicts] = [[], {}];
});

const broken = () => {
  throw new Error('the policy service is down');
};
const listed = async () => (await person.runs('/todo list')).shows;
const alerts = () => bot.person(ADMIN).sees();

test('hooks run before and after the task, each step and each tool call', async () => {
  await person.runs('/todo list');
  expect(seen).toEqual(['beforeTask', 'beforeStep', 'beforeTool', 'afterTool', 'afterStep', 'afterTask']);
});

test("a debug hook's failure is only logged, and its verdict and its meddling count for nothing", async () => {
  verdicts.debug = broken;
  expect((await person.says('add milk')).shows).toContain('Added');
  expect(bot.logs.join('')).toMatch(/debug-guard.*the policy service is down/);
  verdicts.debug = ({ value }) => {
    value.todos[0].title = 'meddled';
    return { refuse: 'No.' };
  };
  expect((await person.says('add bread')).shows).toMatch(/Added.*bread/s);
});

test("a business hook's refusal is told to the person, and nothing is stored", async () => {
  verdicts.business = () => ({ refuse: 'No new work on a Friday.' });
  expect((await person.says('add milk')).shows).toBe('No new work on a Friday.');
  expect(await listed()).toContain('Nothing on the list');
  expect(alerts()).toEqual([]);
});

test('a hook can change the arguments, and the receipt shows what was stored', async () => {
  verdicts.business = ({ value }) => ({ change: { todos: [{ ...value.todos[0], title: 'oat milk' }] } });
  expect((await person.says('add milk')).shows).toContain('oat milk');
});

test('an approval shows the arguments as a hook changed them', async () => {
  await person.says('add milk');
  await person.says('add bread');
  verdicts.business = () => ({ change: { numbers: [2] } });
  const approval = await person.runs('/todo delete milk');
  expect(approval.shows).toMatch(/todos.delete.*"numbers": \[\s*2/s);
  expect(approval.shows).not.toContain('milk');
});

test('a hook cannot write', async () => {
  verdicts.business = (_event, { call }) => call('todos.archive', {});
  expect((await person.says('add milk')).shows).toContain("only a workflow's step may write");
});

test("a system hook's failure stops the action and alerts the admins", async () => {
  verdicts.system = broken;
  const card = await person.says('add milk');
  expect(card.shows).toMatch(/system-guard.*the policy service is down.*Nothing was changed/s);
  expect(seen).toContain('onError');
  expect(alerts()).toMatchObject([{ shows: expect.stringMatching(/system-guard.*the policy service is down/) }]);
  expect(await listed()).toContain('Nothing on the list');

  verdicts = {};
  expect(buttonLabels(card)).toEqual(['Retry']);
  await person.clicks(card, 'Retry');
  expect(await listed()).toContain('milk');
});
