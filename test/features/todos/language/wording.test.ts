import { expect, test } from '@jest/globals';
import { readMessage, warmUp } from '../../../../src/features/todos/language/index.ts';
import type { Meaning } from '../../../../src/features/todos/language/reading.ts';
import { brief, context, draftsIn, table } from './support.ts';

const meaningOf = (text: string): Meaning => readMessage(text, context).meaning;

test.each([
  'delete everything except 3',
  'delete 1-5 except 3',
  'clear my list apart from the urgent ones',
  'delete all tasks that are not done',
  'delete the report, not the invoice',
  'move everything to tomorrow except 3',
  'snooze all but 2',
  'mark 3 as not done',
  "don't take mopping off my list",
  'list everything except work',
  '除了3都删除',
  '别把周报删掉',
])('an exception or a negation is never dropped: %s', (text) => {
  expect(meaningOf(text).intent).toBe('unknown');
});

test.each(
  table(`
  make 3 not urgent                              | todo.edit
  rename 3 to all but done                       | todo.edit
  delete do not disturb sign                     | todo.delete
  remind me to invite everyone except Dad        | todo.add
  mopping doesn't need to be on my list anymore  | todo.delete
  from my to do list, remove mopping             | todo.delete
  purge my reminders                             | todo.delete
  I've mopped, cross it off                      | todo.done
  what else needs to get done                    | todo.list
  read off the list for me                       | todo.list
  我设了几个提醒                                 | todo.list
  give me a list of things to do in Rome         | unknown
  back at 3                                      | unknown
  每周日给我爸打电话                             | todo.add
  明天告诉我老板测试结果                         | todo.add
  明天给我讲个笑话                               | unknown
  `),
)('%s → %s', (text = '', intent) => {
  expect(meaningOf(text).intent).toBe(intent);
});

test.each(
  table(`
  would you mind setting a reminder for the vet           | the vet                  |                  |
  set a vet reminder for Friday                           | vet                      | 2026-03-06       |
  can mopping be added to my to do list                   | mopping                  |                  |
  send the invoice to Acme                                | send the invoice to Acme |                  |
  帮我定一个明天的提醒，去银行                            | 去银行                   | 2026-03-05       |
  dentist Friday 3pm, remind me 30 minutes before         | dentist                  | 2026-03-06 15:00 |
  submit the form by Friday and remind me a day before    | submit the form          | 2026-03-06       |
  remind me 30 minutes before to call Al                  | call Al                  |                  |
  明天下午三点开会，提前30分钟提醒我                      | 开会                     | 2026-03-05 15:00 |
  `),
)('%s adds %s', (text = '', ...expected) => {
  const drafts = draftsIn(meaningOf(text));
  expect(drafts.map(({ title, timing, description }) => [title, brief(timing), description])).toEqual([expected]);
});

test('warming up changes no reading', async () => {
  const before = meaningOf('call Mum tomorrow at 3');
  await warmUp();
  expect(meaningOf('call Mum tomorrow at 3')).toEqual(before);
});

test.each(['delete the to-do water plants', 'complete my task water plants'])(
  '%s names it by its title alone',
  (text) => {
    expect(meaningOf(text)).toMatchObject({ selection: { kind: 'words', words: 'water plants' } });
  },
);
