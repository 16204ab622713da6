import { expect, test } from '@jest/globals';
import { readTodoCommand } from '../../../../src/features/todos/language/index.ts';
import { context, ids, inSight, named } from './support.ts';

const here = { channel: 'here' };
const adds = (title: string, list: object | null = null) => ({ intent: 'todo.add', drafts: [{ title }], list });

test.each([
  ['', { intent: 'todo.list', filter: {} }],
  ['add milk tomorrow', adds('milk')],
  ['add', adds('')],
  ['add first', adds('first')],
  ['add second', adds('second')],
  ['delete all except 3', { intent: 'unknown' }],
  ['add list the house', adds('list the house')],
  ['add remind me to stretch', adds('stretch')],
  ['hello', adds('hello')],
  ['plan the offsite', adds('plan the offsite')],
  ['complete the form', adds('complete the form')],
  ['完成周报 明天', adds('完成周报')],
  ['list #work overdue', { filter: { tag: 'work', overdue: true } }],
  ['list plan for the offsite', { filter: { words: 'plan for the offsite' } }],
  ['list high', { filter: { priority: 'high' } }],
  ['done #12', { intent: 'todo.done', selection: ids(12) }],
  ['done 周报', { intent: 'todo.done', selection: named('周报') }],
  ['pause 周报', { intent: 'todo.pause', selection: named('周报') }],
  ['edit 周报 to tomorrow', { selection: named('周报'), changes: { timing: { due: '2026-03-05' } } }],
  ['snooze 周报 1h', { selection: named('周报'), until: { due: '2026-03-04T11:15:00+01:00' } }],
  ['team undo', { intent: 'todo.undo', list: here }],
  ['team export', { intent: 'unknown' }],
  ['reopen 1', { intent: 'unknown' }],
  ['settings', { intent: 'todo.digest', action: 'show' }],
  ['digest pause until March 9', { action: 'pause', until: '2026-03-09' }],
  ['done', { intent: 'todo.done', selection: inSight }],
  ['完成 3', { intent: 'todo.done', selection: ids(3) }],
  ['snooze 3', { selection: ids(3), until: { due: null, problem: null } }],
  ['snooze 3 2 hours', { selection: ids(3), until: { due: '2026-03-04T12:15:00+01:00' } }],
  ['snooze weekly report tomorrow', { selection: named('weekly report'), until: { due: '2026-03-05' } }],
  ['snooze 3 banana', { selection: ids(3), until: { problem: { kind: 'impossible', words: 'banana' } } }],
  ['edit 3 friday 2pm', { selection: ids(3), changes: { timing: { due: '2026-03-06T14:00:00+01:00' } } }],
  ['edit 3 4 pm', { selection: ids(3), changes: { timing: { due: '2026-03-04T16:00:00+01:00' } } }],
  ['edit weekly report to tomorrow', { selection: named('weekly report'), changes: { timing: { due: '2026-03-05' } } }],
  ['edit 3 high priority', { selection: ids(3), changes: { priority: 'high' } }],
  ['修改 3 明天', { selection: ids(3), changes: { timing: { due: '2026-03-05' } } }],
  ['delete 1 2 5-7', { intent: 'todo.delete', selection: ids(1, 2, 5, 6, 7) }],
  ['delete friday report', { intent: 'todo.delete', selection: named('friday report') }],
  ['delete all-hands agenda', { selection: named('all-hands agenda') }],
  ['delete all done', { selection: { kind: 'filter', filter: { status: 'done' } } }],
  ['skip 3', { intent: 'todo.skip', selection: ids(3) }],
  ['pause standup', { intent: 'todo.pause', selection: named('standup') }],
  ['resume 3', { intent: 'todo.resume', selection: ids(3) }],
  ['archive', { intent: 'todo.archive' }],
  ['plan', { intent: 'todo.plan' }],
  ['undo', { intent: 'todo.undo' }],
  ['export', { intent: 'todo.export', format: 'csv' }],
  ['import', { intent: 'todo.import' }],
  ['help', { intent: 'help' }],
  ['digest', { action: 'show' }],
  ['digest now', { action: 'now' }],
  ['digest off', { action: 'off' }],
  ['digest 6:30', { action: 'set', time: '06:30' }],
  ['digest 5pm', { action: 'set', time: '17:00' }],
  ['digest 25:00', { action: 'set', time: null, words: '25:00' }],
  ['team add milk', adds('milk', here)],
  ['team digest 9:00', { action: 'set', time: '09:00', list: here }],
  ['<#C1|dev> list', { intent: 'todo.list', list: { channel: 'C1' } }],
  ['团队 列表', { intent: 'todo.list', list: here }],
  ['team lunch friday', adds('team lunch')],
])('/todo %s', (text, meaning) => {
  expect(readTodoCommand(text, context).meaning).toMatchObject(meaning);
});

test('a new title is taken as written', () => {
  expect(readTodoCommand('edit 3 title Notes for Friday, p1', context).meaning).toEqual({
    intent: 'todo.edit',
    selection: ids(3),
    changes: { title: 'Notes for Friday, p1' },
    scope: null,
    list: null,
  });
});
