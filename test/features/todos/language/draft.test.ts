import { describe, expect, test } from '@jest/globals';
import { MAX_TITLE_LENGTH } from '../../../../servers/todos/contract/todo.ts';
import { readDraft, readMessage } from '../../../../src/features/todos/language/index.ts';
import { decodeSlackText } from '../../../../src/lib/text/slack-entities.ts';
import { brief, context, draftsIn, table } from './support.ts';

test.each(
  table(`
  send the deck by Friday                | send the deck                  | 2026-03-06
  tomorrow call Mum at 3                 | call Mum                       | 2026-03-05 15:00
  call Dad (tomorrow 3pm)                | call Dad                       | 2026-03-05 15:00
  dinner at 7                            | dinner                         | 2026-03-04 19:00
  read chapter 3 tonight                 | read chapter 3                 | 2026-03-04 20:00
  send notes from Monday on Friday       | send notes from Monday         | 2026-03-06
  buy cake for tomorrow's party          | buy cake for tomorrow's party  | 2026-03-05
  order chairs on Dec 5 10 people coming | order chairs 10 people coming  | 2026-12-05
  proofread "Friday Night" tomorrow      | proofread "Friday Night"       | 2026-03-05
  在周五之前交报告                       | 交报告                         | 2026-03-06
  後天下午兩點半開會                     | 開會                           | 2026-03-06 14:30
  明天整理资料                           | 整理资料                       | 2026-03-05
  明天3个内部会议                        | 3个内部会议                    | 2026-03-05
  准备明天的会议                         | 准备明天的会议                 | 2026-03-05
  `),
)('%s is "%s", due %s', (text = '', title, due) => {
  const draft = readDraft(text, context);
  expect([draft.title, brief(draft.timing)]).toEqual([title, due]);
});

test.each([
  'Review PR 1130',
  'ship v2.10',
  "prepare May's review",
  'look at 3 options',
  'cut the budget by 10',
  'use 1/2 cup of sugar',
  'ring 555-0142',
  'fill in the 24/7 rota',
  'upgrade to node 22.1.0',
  'the weekly report',
  'sat exam prep',
  'morning run',
  'buy Christmas presents',
  'meet at 5 Main Street',
  'high school reunion',
  'follow up with C# team about #12',
  'book urgent care',
  'run `at 5pm`',
  '写三点建议',
  '买一点水果',
  '去3号楼',
  '一周三次跑步',
  '整理上周的记录',
  '提高优先级',
])('"%s" has no time, priority or tag', (text) => {
  const { timing, ...draft } = readDraft(text, context);
  expect(brief(timing)).toBe('');
  expect(draft).toMatchObject({ title: text, priority: null, tags: [] });
});

test.each(
  table(`
  fix login, high priority  | fix login          | high
  fix login P1              | fix login          | high
  fix login !low            | fix login          | low
  URGENT: fix login         | fix login          | high
  fix login, not urgent     | fix login          | low
  fix login (priority: med) | fix login          | medium
  fix the urgent bug        | fix the urgent bug | high
  修复登录，优先级高        | 修复登录           | high
  修复登录，不急            | 修复登录           | low
  `),
)('%s is "%s" with priority %s', (text = '', title, priority) => {
  expect(readDraft(text, context)).toMatchObject({ title, priority });
});

test('tags leave the title, and a channel is no tag', () => {
  expect(readDraft('#工作 写周报 in <#C1|dev> #Q3-plan', context)).toMatchObject({
    title: '写周报 in <#C1|dev>',
    tags: ['工作', 'q3-plan'],
  });
});

test('a title keeps links and mentions, and nothing in them is read', () => {
  const draft = readDraft('Q&amp;A with <@U1> <https://example.com/3/4?p1|notes 5pm> tomorrow', context);
  expect(draft).toMatchObject({ title: 'Q&A with <@U1> <https://example.com/3/4?p1|notes 5pm>', priority: null });
  expect(draft.timing.due).toBe('2026-03-05');
});

test('entities are decoded once', () => {
  expect(decodeSlackText('&amp;lt; &lt;b&gt; <@U1>')).toBe('&lt; <b> <@U1>');
});

test('a long title runs on into the description, and its time is still found', () => {
  const words = 'lorem ipsum '.repeat(3000).trim();
  const { title, description, timing } = readDraft(`${words} tomorrow`, context);
  expect(title.length).toBeLessThanOrEqual(MAX_TITLE_LENGTH);
  expect(`${title} ${description}`).toBe(words);
  expect(timing.due).toBe('2026-03-05');
});

describe('several lines', () => {
  const read = (text: string): string[][] =>
    draftsIn(readMessage(text, context).meaning).map(({ title, timing, description }) => [
      title,
      brief(timing),
      description,
    ]);

  test('further lines describe the to-do', () => {
    expect(read('Prepare slides tomorrow\nUse the Friday template.\nAsk Jo')).toEqual([
      ['Prepare slides', '2026-03-05', 'Use the Friday template.\nAsk Jo'],
    ]);
  });

  test('a pasted list is several to-dos, and an indented line describes the one above', () => {
    expect(read('1. milk\n    - oat\n2. call Dad friday')).toEqual([
      ['milk', '', '- oat'],
      ['call Dad', '2026-03-06', ''],
    ]);
  });

  test('a heading lends its day to the items', () => {
    expect(read('todos for tomorrow:\n• milk\n• call Dad at 3\n• rent on Friday')).toEqual([
      ['milk', '2026-03-05', ''],
      ['call Dad', '2026-03-05 15:00', ''],
      ['rent', '2026-03-06', ''],
    ]);
  });

  test('a heading with words of its own is kept', () => {
    expect(read('Offsite:\n- room\n- food')).toEqual([
      ['room', '', 'Offsite'],
      ['food', '', 'Offsite'],
    ]);
  });
});
