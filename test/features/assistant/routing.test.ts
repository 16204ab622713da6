import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { callerOf } from '../../adapters/http/api/support.ts';
import { everything, TEAM, type Teammate } from '../../support/bot.ts';
import { calls, type Stage, setStage } from './stage.ts';

let stage: Stage;
let me: Teammate;

beforeAll(async () => {
  stage = await setStage();
});

beforeEach(() => {
  me = stage.bot.newPerson();
});
afterEach(() => stage.model.verify());
afterAll(() => stage.close());

const all = () => everything(me.sees());
const last = () => me.sees().at(-1)?.shows;

const workflow = async () => (await stage.task(me.id)).decision?.workflow;

test.each([
  'fix the typo in README.md',
  'rename hiring.md to hiring-2027.md',
  'delete the old drafts folder',
  'move notes.txt to the archive folder',
  'write a haiku about deploys',
  'draft a reply to Dana saying we need another week',
  'review this paragraph for tone',
  'close ticket 4821',
  'list the files in docs',
  'show me the last five commits',
  'add a section on backups to the handbook',
  'summarise what happened in #team today',
  'translate tomorrow’s agenda into German',
  'make to-dos from this thread',
  'which of my to-dos should I drop, and why?',
  'make this shorter:\n- first we build\n- then we ship',
  'make that shorter',
  'thanks, now do the same for the other one',
  '把 README.md 里的错别字改一下',
  '写一封给客户的道歉邮件',
  'move standup to 10:00 in onboarding.md',
  'close the high priority tickets',
  'convert 3pm tomorrow to Tokyo time',
  'write an email saying I will be out on Friday',
  "draft an agenda for tomorrow's meeting",
  'check who is on call next week',
  'put the action items from this thread on our shared list',
  '查一下下周谁值班',
  'change the launch date to March 3 in the announcement',
  'mark the low priority alerts as read',
  'reschedule the design review to Thursday 2pm',
  'write a post announcing the freeze on Friday',
  'draft a schedule for next week',
  'get the sales figures for tomorrow',
  '写一封邮件说我周五请假',
  '把明天下午三点换算成东京时间',
  '关闭所有高优先级的工单',
])('"%s" goes to the agent', async (text) => {
  stage.model.will('On it.');
  await me.says(text);
  expect(await workflow()).toBe('agent');
});

test.each([
  ['Prepare the weekly report tomorrow 10am, high priority', 'todo.add'],
  ['明天上午 10 点开会，需要准备项目周报材料，优先级高', 'todo.add'],
  ['fix the typo in README.md by Friday', 'todo.add'],
  ['remind me to fix the typo in README.md', 'todo.add'],
  ['email Kim tomorrow about the lease', 'todo.add'],
  ['dentist Friday 3pm', 'todo.add'],
  ['update the sampling temperature tomorrow 10am', 'todo.add'],
  ['明天下午3点看一下训练曲线', 'todo.add'],
  ['add milk to my list', 'todo.add'],
  ['todo: review the task queue', 'todo.add'],
  ['- buy milk\n- call the bank', 'todo.add'],
  ['show my to-dos', 'todo.list'],
  ['what is due today?', 'todo.list'],
  ['done 3', 'todo.done'],
  ['done with the expenses', 'todo.done'],
  ['delete the rent to-do', 'todo.delete'],
  ['hello', 'reply'],
])('"%s" stays with the rules', async (text, expected) => {
  await me.says(text);
  expect(await workflow()).toBe(expected);
});

describe('with the model down', () => {
  test('the rules take a request over and say so, and nothing else is left in the thread', async () => {
    stage.model.will({ status: 401 });
    await me.says('fix the typo in README.md');
    expect(me.sees().map(({ shows }) => shows)).toEqual([
      expect.stringMatching(/^Added.*fix the typo.*I went by my rules/s),
    ]);
  });

  test('an answer about the person’s list is still kept from the channel', async () => {
    me = stage.bot.person('U0NEWYORK');
    await me.runs('/todo renew the secret lease');
    stage.model.will({ status: 401 });
    await me.says('@errand delete renew lease', { channel: TEAM });
    expect(all()).toContain('Delete this to-do?');
    expect(everything(stage.bot.person('U0BERLIN').sees())).not.toContain('secret');
  });

  test('a program gets the rules’ answer from the task that it began', async () => {
    const caller = await callerOf(stage.bot, me);
    stage.model.will({ status: 401 });
    expect(await caller.asks('fix the typo in README.md')).toMatchObject({
      status: 'done',
      view: { text: expect.stringContaining('Added') },
    });
  });
});

describe('an attached file', () => {
  const PIXEL = Buffer.from(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
    'base64',
  );
  const sends = (text: string, name: string, content: Buffer | string) =>
    me.answersTo(() => stage.bot.slack.say({ user: me.id, channel: me.dm, text, files: [{ name, content }] }));

  test('is read by the model, as data', async () => {
    stage.model.will({ expect: /<untrusted[^>]*costs\.csv[^>]*>\nitem,cost/, text: '12 in all.' });
    await sends('what is the total?', 'costs.csv', 'item,cost\ntea,5\ncake,7\n');
    expect(last()).toBe('12 in all.');
  });

  test('reaches it as an image on each turn, and is not kept in the checkpoint', async () => {
    const image = PIXEL.toString('base64');
    stage.model.will({ expect: image, ...calls('ask_person', { question: 'What about it?' }) });
    await sends('', 'screen.png', PIXEL);
    expect(JSON.stringify((await stage.task(me.id)).checkpoint)).not.toContain(image);
    stage.model.will({ expect: image, text: 'Green.' });
    await me.replies(me.sees().at(-1), 'its colour');
    expect(last()).toBe('Green.');
  });

  test('is imported if that is asked for', async () => {
    await sends('import', 'todos.csv', 'title\nwater the fern\n');
    expect(await workflow()).toBe('todo.import');
  });
});
