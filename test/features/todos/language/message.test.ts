import { describe, expect, test } from '@jest/globals';
import { readMessage } from '../../../../src/features/todos/language/index.ts';
import type { Meaning } from '../../../../src/features/todos/language/reading.ts';
import { brief, context, draftsIn, ids, inSight, named, table } from './support.ts';

const meaningOf = (text: string, followUp = false): Meaning => readMessage(text, { ...context, followUp }).meaning;

describe('adding', () => {
  test.each(
    table(`
    Prepare the weekly report tomorrow 10am, high priority | Prepare the weekly report  | 2026-03-05 10:00
    明天上午 10 点开会，需要准备项目周报材料，优先级高     | 开会，需要准备项目周报材料 | 2026-03-05 10:00
    add milk                                               | milk                       |
    remind me to file report X17 tomorrow at 10am          | file report X17            | 2026-03-05 10:00
    Could you remind me on Friday to water the ferns?      | water the ferns            | 2026-03-06
    tomorrow at 9 remind me to stretch                     | stretch                    | 2026-03-05 09:00
    don’t let me forget the passports                      | the passports              |
    set a daily reminder to stretch at 4pm                 | stretch                    | 2026-03-04 16:00 FREQ=DAILY
    stick new tyres on my to-do list                       | new tyres                  |
    the gutters should be on my task list                  | the gutters                |
    remind me to delete the old branches                   | delete the old branches    |
    delete the old branches on Friday                      | delete the old branches    | 2026-03-06
    I have to renew my passport                            | renew my passport          |
    check tasks in Jira tomorrow                           | check tasks in Jira        | 2026-03-05
    明天看一下任务调度的代码                               | 看一下任务调度的代码       | 2026-03-05
    remind me _tomorrow_ to say thanks                     | say thanks                 | 2026-03-05
    *remind me to stretch*                                 | stretch                    |
    dentist friday 3pm                                     | dentist                    | 2026-03-06 15:00
    提醒我明天下午三点给妈妈打电话                         | 给妈妈打电话               | 2026-03-05 15:00
    把买菜加到待办里                                       | 买菜                       |
    别忘了周五交房租                                       | 交房租                     | 2026-03-06
    remind me to                                           |                            |
    `),
  )('%s', (text = '', title, due) => {
    expect(draftsIn(meaningOf(text)).map((draft) => [draft.title, brief(draft.timing)])).toEqual([[title, due]]);
  });

  test.each([
    ['remind me at 3 to call Mum', true],
    ['remind me to call Mum by 3', false],
    ['call Mum at 3', false],
  ])('"%s" reminds at that very time: %s', (text, remindAtDue) => {
    expect(draftsIn(meaningOf(text))).toMatchObject([{ title: 'call Mum', remindAtDue }]);
  });

  test.each([
    ['remind <@U1> to send the deck', { kind: 'person', id: 'U1' }],
    ['Remind <#C1|team> every Monday at 10 to send the deck', { kind: 'channel', id: 'C1' }],
    ['remind everyone to send the deck', { kind: 'channel', id: 'here' }],
    ['remind @name to send the deck', { kind: 'unresolved', name: '@name' }],
    ['提醒 <@U1> send the deck', { kind: 'person', id: 'U1' }],
  ])('%s', (text, recipient) => {
    expect(meaningOf(text)).toMatchObject({ recipient, drafts: [{ title: 'send the deck' }] });
  });

  test('a mention that was typed as text names nobody', () => {
    expect(meaningOf('remind &lt;@U1&gt; tomorrow to call')).toMatchObject({ recipient: { kind: 'self' } });
  });

  test('"about this" has no title of its own', () => {
    expect(meaningOf('remind me about this tomorrow')).toMatchObject({ aboutThis: true, drafts: [{ title: '' }] });
  });

  test.each([
    ['每周一早上提醒我写周报，顺手把上周的任务归档', '写周报'],
    ["every Monday morning remind me to write the report and archive last week's tasks", 'write the report'],
  ])('%s is one request', (text, title) => {
    const timing = { due: '2026-03-09T09:00:00+01:00', recurrence: 'FREQ=WEEKLY;BYDAY=MO' };
    expect(meaningOf(text)).toMatchObject({ alsoArchive: true, drafts: [{ title, timing }] });
  });

  test('a shared list is named in passing', () => {
    expect(meaningOf('add milk to the team list')).toMatchObject({
      list: { channel: 'here' },
      drafts: [{ title: 'milk' }],
    });
  });
});

test.each([
  ['list', {}],
  ["what's overdue?", { overdue: true }],
  ['what is due next week', { dueFrom: '2026-03-09', dueTo: '2026-03-15' }],
  ['what do I have to do today?', { dueFrom: '2026-03-04', dueTo: '2026-03-04' }],
  ['show my completed tasks', { status: 'done' }],
  ['is the visa form on my list?', { words: 'visa form' }],
  ['remind me what is on my list', {}],
  ['明天有哪些待办', { dueFrom: '2026-03-05', dueTo: '2026-03-05' }],
])('"%s" lists', (text, filter) => {
  expect(meaningOf(text)).toEqual({ intent: 'todo.list', filter, list: null });
});

test.each([
  ['done 3', { intent: 'todo.done', selection: ids(3) }],
  ['mark the weekly report as done', { intent: 'todo.done', selection: named('weekly report') }],
  ['周报完成了', { intent: 'todo.done', selection: named('周报') }],
  ['delete weekly report', { intent: 'todo.delete', selection: named('weekly report') }],
  ['take the gutters off my list', { intent: 'todo.delete', selection: named('gutters') }],
  ['cancel the reminder to ring Jo', { intent: 'todo.delete', selection: named('ring Jo') }],
  ['取消明天的提醒', { intent: 'todo.delete', selection: { filter: { dueFrom: '2026-03-05', dueTo: '2026-03-05' } } }],
  ['make the report urgent', { intent: 'todo.edit', selection: named('report'), changes: { priority: 'high' } }],
  ['清空待办', { intent: 'todo.delete', selection: { kind: 'filter', filter: {} } }],
  ['rename 3 to Buy oat milk', { intent: 'todo.edit', selection: ids(3), changes: { title: 'Buy oat milk' } }],
  ['push the report back 2 days', { selection: named('report'), changes: { shift: { days: 2, minutes: 0 } } }],
  [
    'move everything overdue to tomorrow',
    { selection: { filter: { overdue: true } }, changes: { timing: { due: '2026-03-05' } } },
  ],
  ['把周报改到明天', { selection: named('周报'), changes: { timing: { due: '2026-03-05' } } }],
  ['snooze 3 until tomorrow', { intent: 'todo.snooze', selection: ids(3), until: { due: '2026-03-05' } }],
  ['plan my day', { intent: 'todo.plan' }],
  ['turn off the digest', { intent: 'todo.digest', action: 'off' }],
  ['export my todos as ics', { intent: 'todo.export', format: 'ics' }],
])('%s', (text, meaning) => {
  expect(meaningOf(text)).toMatchObject(meaning);
});

test.each([
  ['done', { intent: 'todo.done' }],
  ['完成了', { intent: 'todo.done' }],
  ['skip', { intent: 'todo.skip' }],
  ['delete it', { intent: 'todo.delete', scope: null }],
  ['delete this one only', { intent: 'todo.delete', scope: 'one' }],
  ['make it Friday', { changes: { timing: { due: '2026-03-06', stated: { day: true, time: false } } } }],
  ['改到下午三点', { changes: { timing: { due: '2026-03-04T15:00:00+01:00', stated: { day: false, time: true } } } }],
  ['提前半小时', { changes: { shift: { days: 0, minutes: -30 } } }],
  ['high priority', { changes: { priority: 'high' } }],
  ['tag it work', { changes: { addTags: ['work'] } }],
  ['no due date', { changes: { clearDue: true } }],
  ['until March 30', { changes: { until: '2026-03-30' } }],
  ['snooze 1h', { intent: 'todo.snooze', until: { due: '2026-03-04T11:15:00+01:00' } }],
  ['10分钟后再提醒我', { intent: 'todo.snooze', until: { due: '2026-03-04T10:25:00+01:00' } }],
])('the follow-up "%s" is about the to-do in sight', (text, meaning) => {
  expect(meaningOf(text, true)).toMatchObject({ ...meaning, selection: inSight });
});

test.each([
  'looks good to me',
  "I'll do it tomorrow",
  'see you on Friday',
  'the build failed yesterday',
  'that reminds me of home',
  'remind me what my password is',
  'should we meet tomorrow?',
  'add eggs to my shopping list',
  'cancel my flight',
  'what did we decide about the launch? turn it into to-dos',
  'what came out of the retro, split into tasks',
  'who spoke at the review? they had some reminders for Ops',
  '昨天会上定了什么，整理成待办',
  '明天见',
  '今天好累',
])('"%s" is left alone, in a thread too', (text) => {
  expect([meaningOf(text).intent, meaningOf(text, true).intent]).toEqual(['unknown', 'unknown']);
});

test.each([
  ['Hello there!', 'greeting'],
  ['早上好', 'greeting'],
  ['ok thanks :pray:', 'thanks'],
  ['谢谢你', 'thanks'],
])('"%s" is small talk', (text, smallTalk) => {
  expect(meaningOf(text, true)).toEqual({ intent: 'unknown', smallTalk });
});

test.each([
  ['remind me to call 王伟', 'en'],
  ['提醒我 review the PR for Jo', 'zh'],
  ['#12', null],
])('the language of "%s" is %s', (text, language) => {
  expect(readMessage(text, context).language).toBe(language);
});

test('the time is read whatever the intent', () => {
  expect(readMessage('are you free on Friday?', context)).toMatchObject({
    meaning: { intent: 'unknown' },
    timing: { due: '2026-03-06' },
  });
});

test.each([
  ['list channel reminders', 'todo.list'],
  ['what reminders are set in this channel?', 'todo.list'],
  ['本频道有哪些提醒', 'todo.list'],
  ['stop reminding this channel to post updates', 'todo.delete'],
])("%s means the channel's list", (text, intent) => {
  expect(readMessage(text, context).meaning).toMatchObject({ intent, list: { channel: 'here' } });
});
