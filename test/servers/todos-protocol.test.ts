import { expect, test } from '@jest/globals';
import { TODO_TOOLS } from '../../servers/todos/contract/tools.ts';
import { CALLER_META, OUTCOME_UNKNOWN, PROBLEM_META } from '../../src/core/types/tool.ts';
import { TodosSession } from './todos-session.ts';

const owner = new TodosSession();
const todos = [{ title: 'Buy milk' }];

test('every tool of the contract is served, marked with its risk', async () => {
  const { tools } = await owner.client.listTools();
  const hints = Object.fromEntries(tools.map((tool) => [tool.name, tool.annotations]));
  expect(Object.keys(hints).sort()).toEqual(Object.keys(TODO_TOOLS).sort());
  expect(hints).toMatchObject({
    list: { readOnlyHint: true, destructiveHint: false, idempotentHint: true },
    add: { readOnlyHint: false, destructiveHint: false, idempotentHint: true },
    delete: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
  });
});

test('a call is refused unless its _meta says who is asking', async () => {
  const result = await owner.client.callTool({
    name: 'list',
    arguments: { ...owner.caller, [CALLER_META]: owner.caller },
  });
  expect(result).toMatchObject({ isError: true, _meta: { [PROBLEM_META]: 'not_a_member' } });
  expect(await owner.problem('add', { todos }, { zone: 'Mars/Olympus' })).toBe('not_a_member');
});

test('a list is closed to other people and other workspaces', async () => {
  await owner.call('add', { todos });
  expect((await owner.call('list', {}, { person: 'UCOLLEAGUE' })).total).toBe(0);
  expect((await owner.call('list', {}, { workspace: 'TOTHER' })).total).toBe(0);
  expect(await owner.problem('complete', { numbers: [1] }, { person: 'UCOLLEAGUE' })).toBe('not_found');
  owner.members.add('UCOLLEAGUE UOWNER');
  expect(await owner.problem('list', { list: 'UOWNER' }, { person: 'UCOLLEAGUE', channel: 'UOWNER' })).toBe(
    'not_a_member',
  );
  expect(await owner.problem('add', { list: 'D0ADA', todos }, { channel: 'D0ADA' })).toBe('not_a_member');
});

test("a channel's list is open from that channel, and to its members from anywhere", async () => {
  await owner.call('add', { list: 'CTEAM', todos }, { channel: 'CTEAM' });
  expect(await owner.problem('list', { list: 'CTEAM' }, { person: 'UCOLLEAGUE', channel: 'COTHER' })).toBe(
    'not_a_member',
  );
  owner.members.add('UCOLLEAGUE CTEAM');
  expect((await owner.call('list', { list: 'CTEAM' }, { person: 'UCOLLEAGUE' })).todos).toMatchObject([
    { author: 'UOWNER' },
  ]);
  expect(await owner.titles()).toEqual([]);
});

test('a repeated key gives the first result and changes nothing', async () => {
  const first = await owner.call('add', { todos }, { idempotencyKey: 'repeated' });
  await owner.call('complete', { numbers: [1] });
  expect(await owner.call('add', { todos }, { idempotencyKey: 'repeated' })).toEqual(first);
  expect(await owner.titles()).toEqual([]);
});

test("someone else's key does not reveal their result", async () => {
  await owner.call('add', { todos }, { idempotencyKey: 'private' });
  const result = await owner.send('archive', {}, { idempotencyKey: 'private', person: 'UCOLLEAGUE' });
  expect(JSON.stringify(result)).not.toContain('Buy milk');
});

test('calls that race are applied once for each key, with distinct numbers', async () => {
  const keys = ['a', 'a', 'a', 'b', 'b', 'c'];
  const added = await Promise.all(keys.map((idempotencyKey) => owner.call('add', { todos }, { idempotencyKey })));
  expect(added.map((result) => result.change)).toEqual(keys);
  expect((await owner.call('list', {})).todos.map((todo) => todo.number)).toEqual([1, 2, 3]);
  const done = await Promise.all(keys.map(() => owner.call('complete', { numbers: [1] }, { idempotencyKey: 'done' })));
  expect(done.map((result) => result.count)).toEqual([1, 1, 1, 1, 1, 1]);
});

test('a failing database is reported as an unknown outcome', async () => {
  const down = new Error('connection lost');
  const client = await owner.connect(
    owner.db.withPlugin({ transformQuery: ({ node }) => node, transformResult: () => Promise.reject(down) }),
  );
  const result = await client.callTool({ name: 'add', arguments: { todos }, _meta: { [CALLER_META]: owner.caller } });
  expect(result).toMatchObject({ isError: true, _meta: { [PROBLEM_META]: OUTCOME_UNKNOWN } });
  await client.close();
});

test('an add takes a statement to read the list, and one for each 500 to-dos or timers', async () => {
  let statements = 0;
  const client = await owner.connect(
    owner.db.withPlugin({
      transformQuery: ({ node }) => node,
      transformResult: async ({ result }) => {
        statements += 1;
        return result;
      },
    }),
  );
  const many = Array.from({ length: 10_000 }, (_, index) => ({ title: `Item ${index}`, due: '2026-10-20T10:00:00Z' }));
  const result = await client.callTool({
    name: 'add',
    arguments: { todos: many },
    _meta: { [CALLER_META]: owner.caller },
  });
  await client.close();
  // The digest's timer makes 10,001.
  expect(statements).toBe(1 + 21);
  expect(result.structuredContent).toMatchObject({ count: 10_000, todos: { length: 20 } });
  expect(await owner.timers('remind')).toHaveLength(10_000);
  expect(await owner.call('list', { limit: 1 })).toMatchObject({ total: 1000, uncounted: true });
});

test.each([
  ['an empty title', { title: ' ' }],
  ['an impossible day', { title: 'Pay', due: '2026-02-30' }],
  ['a time without an offset', { title: 'Pay', due: '2026-10-20T10:00:00' }],
])('%s is rejected and nothing is stored', async (_name, todo) => {
  expect((await owner.send('add', { todos: [...todos, todo] })).isError).toBe(true);
  expect(await owner.titles()).toEqual([]);
});

test('odd characters and far years are stored', async () => {
  await owner.add({ title: 'a\0b', due: '0000-01-01' });
  await owner.add({ title: "'); drop table todos; --", due: '9999-12-31T23:00:00-05:00' });
  expect(await owner.titles({ words: '\0' })).toEqual(['a\uFFFDb']);
  expect(await owner.titles({ dueFrom: '9999-12-31' })).toEqual(["'); drop table todos; --"]);
});
