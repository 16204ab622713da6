import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { summarise } from '../../../src/adapters/cli/parse-summary.ts';
import { type Bot, startBot } from '../../support/bot.ts';

let bot: Bot;
beforeAll(async () => {
  bot = await startBot();
});
afterAll(() => bot.close());

test.each([
  ['Remember that my baseline is DeepFM', 'memory.remember'],
  ['忘掉我的基线', 'memory.forget'],
  ['forget my baseline', 'memory.forget'],
  ['what do you remember?', 'memory'],
  ["every weekday at 9 look at today's experiments", 'schedule.add'],
  ['每天早上7点显示我的逾期待办', 'schedule.add'],
  ['check the experiment results daily', 'schedule.add'],
  ['water the plants daily', 'todo.add'],
  ['pause schedule 2', 'schedule.change'],
  ['list my schedules', 'schedules'],
  ['save this as a template called Outage', 'template.save'],
  ['run template Outage with env=prod', 'template.run'],
  ['list my templates', 'templates'],
  ['帮我看一下今天的实验有没有异常', 'report'],
  ...['audit', 'freeze', 'takeover', 'unfreeze'].map((word) => [`/errand ${word}`, `admin.${word}`]),
  ...'console cost memory prd report review skills status tasks token tool tools'
    .split(' ')
    .map((word) => [`/errand ${word}`, word]),
  ['/errand changes', 'code-change-summary'],
  ['/errand research', 'research-report'],
  ['/errand tool todos.list {}', 'tool'],
  ['write an experiment review of DeepFM', 'review'],
  ['write a PRD for offline search', 'prd'],
  ['summarise the last 3 commits', 'code-change-summary'],
  ['生成本周的周报', 'weekly-report'],
  ['export draft 3 as Word', 'drafts.export'],
  ['write the weekly report Friday', 'todo.add'],
  ['write a PRD for search by Friday', 'todo.add'],
  ['check the experiments tomorrow', 'todo.add'],
  ['remember to buy milk', 'todo.add'],
  ['delete the template folder', 'todo.delete'],
])('errand parse and the bot both read "%s" as %s', async (text, workflow) => {
  const person = bot.newPerson();
  // With no to-do of that name, the bot offers to add the words as one.
  if (workflow === 'todo.delete') await person.runs('/todo add tidy the template folder');
  await (text.startsWith('/') ? person.runs(text) : person.says(text));
  const task = bot.db.selectFrom('tasks').select('decision').where('person', '=', person.id).orderBy('seq', 'desc');
  expect((await task.executeTakeFirstOrThrow()).decision?.workflow).toBe(workflow);
  expect((await summarise(text, { now: bot.clock.now(), zone: 'America/New_York' })).intent).toBe(workflow);
});
