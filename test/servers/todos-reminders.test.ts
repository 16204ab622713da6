import { expect, test } from '@jest/globals';
import type { NewTodo } from '../../servers/todos/contract/tools.ts';
import { TodosSession } from './todos-session.ts';

const owner = new TodosSession();
const due = '2026-10-19T10:00:00+02:00';

test.each<[string, Partial<NewTodo>, string | null]>([
  ['10 minutes ahead', { due }, '2026-10-19T09:50:00+02:00'],
  ['30 minutes ahead for high priority', { due, priority: 'high' }, '2026-10-19T09:30:00+02:00'],
  ['at the very time when asked', { due, priority: 'high', remindAtDue: true }, due],
  ['at the due time when the lead has passed', { due: '2026-10-19T06:05:00Z' }, '2026-10-19T08:05:00+02:00'],
  ['at 09:00 for a whole day', { due: '2026-10-26', priority: 'high' }, '2026-10-26T09:00:00+01:00'],
  ['never for a past time', { due: '2026-10-19T07:00:00+02:00' }, null],
  ['never for a past day', { due: '2026-10-18' }, null],
  ['never for one imported as done', { due, status: 'done' }, null],
  ['never without a date', {}, null],
])('a reminder comes %s', async (_name, todo, remindAt) => {
  expect((await owner.add(todo))?.remindAt).toBe(remindAt);
  expect((await owner.timers('remind')).map((timer) => timer.dueAt)).toEqual(remindAt ? [new Date(remindAt)] : []);
});

test("a reminder goes to the list's owner, or to a shared list's channel in its author's name", async () => {
  await owner.add({ due });
  await owner.call('add', { list: 'CTEAM', todos: [{ title: 'Stand-up' }] }, { channel: 'CTEAM' });
  await owner.call('edit', { list: 'CTEAM', edits: [{ number: 1, due }] }, { channel: 'CTEAM', person: 'UCOLLEAGUE' });
  const start = { kind: 'start', workflow: 'todo.remind', bulk: false };
  expect(await owner.timers('remind')).toMatchObject([
    { person: 'UOWNER', action: { ...start, input: { list: 'CTEAM', number: 1 }, channel: 'CTEAM' } },
    {
      key: `remind:${owner.caller.workspace}:UOWNER:1`,
      person: 'UOWNER',
      action: { ...start, input: { list: null, number: 1 }, channel: null },
      repeat: null,
    },
  ]);
});

test('a new title neither drops a reminder that is due nor repeats one that came', async () => {
  await owner.add({ due });
  owner.at('2026-10-19T09:51:00+02:00');
  await owner.call('edit', { edits: [{ number: 1, title: 'Water the roses', priority: 'low' }] });
  expect(await owner.dueTimes('remind')).toEqual(['2026-10-19T07:50']);
  await owner.fire('remind');
  await owner.call('edit', { edits: [{ number: 1, title: 'Water the lawn', due: '2026-10-19T08:00:00Z' }] });
  await owner.call('undo', {});
  expect(await owner.dueTimes('remind')).toEqual([]);
});

test('the reminder follows the priority and the due time', async () => {
  await owner.add({ due });
  await owner.call('edit', { edits: [{ number: 1, priority: 'high' }] });
  expect(await owner.dueTimes('remind')).toEqual(['2026-10-19T07:30']);
  await owner.call('edit', { edits: [{ number: 1, due: null }] });
  expect(await owner.dueTimes('remind')).toEqual([]);
});

test('a snooze keeps the deadline and stands in for the reminders before it', async () => {
  await owner.add({ due });
  const { todos } = await owner.call('snooze', { numbers: [1], until: '2026-10-20' });
  expect(todos).toMatchObject([{ due, snoozedUntil: '2026-10-20T09:00:00+02:00', remindAt: null }]);
  expect(await owner.timers('snooze')).toMatchObject([{ action: { input: { list: null, number: 1, snoozed: true } } }]);
  expect(await owner.dueTimes('remind')).toEqual([]);

  await owner.call('snooze', { numbers: [1], until: '2026-10-19T08:20:00+02:00' });
  expect(await owner.dueTimes('snooze')).toEqual(['2026-10-19T06:20']);
  expect(await owner.dueTimes('remind')).toEqual(['2026-10-19T07:50']);
});

test('a short snooze after the reminder brings no third one at the due time', async () => {
  await owner.add({ due });
  owner.at('2026-10-19T09:51:00+02:00');
  await owner.fire('remind');
  await owner.call('snooze', { numbers: [1], until: '2026-10-19T09:55:00+02:00' });
  expect(await owner.dueTimes('remind')).toEqual([]);
});

test('a snooze into the past is refused, and a new due time clears a snooze', async () => {
  await owner.add({ due });
  expect(await owner.problem('snooze', { numbers: [1], until: '2026-10-18' })).toBe('past');
  await owner.call('snooze', { numbers: [1], until: '2026-10-25' });
  await owner.call('edit', { edits: [{ number: 1, due: '2026-10-21' }] });
  expect(await owner.dueTimes('snooze')).toEqual([]);
  expect(await owner.dueTimes('remind')).toEqual(['2026-10-21T07:00']);
});

test.each(['complete', 'delete'] as const)('%s cancels every timer, and undo sets them again', async (tool) => {
  const pending = async (): Promise<string[]> =>
    (await Promise.all(['snooze', 'remind', 'archive'].map((kind) => owner.dueTimes(kind)))).flat();
  await owner.add({ due, alsoArchive: true });
  await owner.call('snooze', { numbers: [1], until: '2026-10-19T08:20:00+02:00' });
  await owner.call(tool, { numbers: [1], confirm: true });
  expect(await pending()).toEqual([]);
  await owner.call('undo', {});
  expect(await pending()).toEqual(['2026-10-19T06:20', '2026-10-19T07:50', '2026-10-19T08:00']);
});
