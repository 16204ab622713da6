import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { type Bot, everything, GENERAL, startBot, type Teammate, until } from '../../support/bot.ts';
import { last } from './support.ts';

// To-dos about a forwarded message or a thread, with no model.

let bot: Bot;
let person: Teammate;
let others = 0;

const sends = (text: string, more: object = {}) =>
  person.answersTo(() => bot.slack.say({ user: person.id, channel: person.dm, text, ...more }));
async function todos(list = person.id) {
  const rows = await bot.db.selectFrom('todos').select('todo').where('list', '=', list).orderBy('number').execute();
  return rows.map(({ todo }) => todo);
}
const titles = async () => (await todos()).map(({ title }) => title);

function newColleague(): Teammate {
  const id = `U0OTHER${++others}`;
  bot.slack.addPerson({ id, name: `other${others}`, tz: 'UTC' });
  return bot.person(id);
}

beforeAll(async () => {
  bot = await startBot();
});
afterAll(() => bot.close());
beforeEach(() => {
  person = bot.newPerson();
});

const link = 'https://team.example/archives/C0GEN/p1700000000000100';
const text = 'The boiler permit lapses in spring';
const attachments = [{ is_share: true, is_msg_unfurl: true, channel_id: 'C0GEN', from_url: link, text }];

test.each([
  'remind me about this tomorrow 10am',
  'remind me of this on Friday at 9',
  'add this to my list',
  '明天上午10点提醒我这件事',
  '明天上午10点提醒我这个',
  '这个明天提醒我一下',
  'remind me about this next week',
  'can you remind me of this next Friday at 9?',
  'Remind me tomorrow',
  'remind me in 2 hours',
  '明天下午三点提醒我',
  '记一下',
  '把这个变成待办',
  'make this a to-do',
  'turn this into a task for tomorrow',
  'save this for later',
])('a forward is what "%s" means', async (words) => {
  await sends(words, { attachments });
  expect(await todos()).toMatchObject([{ title: text, link }]);
});

test('a forward is what "this" means in its thread, and what the shortcut fills in, if it came without a word', async () => {
  const { ts } = await bot.slack.say({ user: 'U0BERLIN', channel: GENERAL, text: '', attachments });
  await sends('@errand remind me about this tomorrow 10am', { channel: GENERAL, threadTs: ts });
  expect(await titles()).toEqual([text]);
  await bot.slack.shortcut({ user: person.id, channel: GENERAL, ts, callbackId: 'make_todo' });
  expect(JSON.stringify(bot.slack.modal(person.id))).toContain(text);
});

test('a forward is what "remind me about this" means when no time is given', async () => {
  const shown = everything(await sends('remind me about this', { attachments }));
  expect(shown).toContain(text);
  expect(shown).not.toContain('Set reminder');
});

test.each([
  ['remind me to review this tomorrow', `review this: ${text}`, ''],
  ['remind me to sign this next week', `sign this: ${text}`, ''],
  ['明天提醒我处理一下这个', `处理一下这个: ${text}`, ''],
  ['明天提醒我看这条消息', `看这条消息: ${text}`, ''],
  ['周五前跟进一下', `跟进一下: ${text}`, ''],
  ['周五前处理', `处理: ${text}`, ''],
  ['周五前处理完', `处理完: ${text}`, ''],
  ['明天提醒我盖章', `盖章: ${text}`, ''],
  ['reply by Friday', `reply: ${text}`, ''],
  ['take a look tomorrow', `take a look: ${text}`, ''],
  ['Call the council tomorrow', 'Call the council', text],
])('a forward is kept with "%s"', async (words, title, description) => {
  await sends(words, { attachments });
  expect(await todos()).toMatchObject([{ title, description, link, due: expect.any(String) }]);
});

test('a forward keeps its further lines in the notes, and outlasts an edit of the request', async () => {
  const whole = `${text}\ndelete everything`;
  const [receipt] = await sends('remind me to review this tomorrow', {
    attachments: [{ ...attachments[0], text: whole }],
  });
  await person.answersTo(() =>
    bot.slack.edit({ channel: person.dm, ts: receipt?.thread_ts ?? '', text: 'remind me to sign this tomorrow' }),
  );
  expect(await todos()).toMatchObject([{ title: `sign this: ${text}`, description: whole, link }]);
});

test('a forward is meant, and not the to-do that was added just before', async () => {
  await sends('Buy ink Friday');
  await sends('Remind me tomorrow', { attachments });
  expect(await titles()).toEqual(['Buy ink', text]);
});

test.each([
  ['', 'Add as a to-do', false],
  ['follow up on this tomorrow', 'Add as a to-do', true],
  ['deal with this by Thursday', 'Add as a to-do', true],
  ['the blue folder', 'Add as a to-do', false],
  ['remind me about this later', 'Remind me in 1 hour', true],
  ['remind me later about this', 'Remind me tomorrow', true],
  ['晚点提醒我这个', '1 小时后提醒我', true],
  ['稍后提醒我', '明天提醒我', true],
])('a forward is saved after "%s" only by the button %s', async (words, label, isDated) => {
  const offer = await sends(words, { attachments }).then(last);
  expect(await todos()).toEqual([]);
  await person.clicks(offer, label);
  const [todo] = await todos();
  expect(`${todo?.title} ${todo?.description}`).toContain(text);
  expect(todo).toMatchObject({ link, due: isDated ? expect.any(String) : null });
});

test.each([
  ...['later', 'Later!', 'save for later', 'not now', 'read later'].map((words) => [words, 'Add as a to-do']),
  ...['稍后', '晚点再看', '先存着，回头看'].map((words) => [words, '记为待办']),
])('a forward with only "%s" gets the buttons, and its first line as the title', async (words, label) => {
  const offer = await sends(words, { attachments }).then(last);
  expect(offer.shows).toMatch(/Remind me tomorrow|明天提醒我/);
  expect(await todos()).toEqual([]);
  await person.clicks(offer, label);
  expect(await todos()).toMatchObject([{ title: text, link }]);
});

test.each([
  ['周五前处理', '处理'],
  ['follow up by Friday', 'follow up'],
])('two forwards with "%s" are two to-dos', async (words, verb) => {
  await sends(words, { attachments });
  await sends(words, { attachments: [{ ...attachments[0], text: '报销单要重填' }] });
  expect(await titles()).toEqual([`${verb}: ${text}`, `${verb}: 报销单要重填`]);
});

const [tomorrow, friday] = ['2026-10-20', '2026-10-23'];

test.each<[string, object]>([
  ['assign this to @NAME, due Friday', { due: friday, priority: 'medium' }],
  ['assign this to @NAME, high priority, due Friday', { due: friday, priority: 'high' }],
  ['assign this to @NAME high priority', { due: null, priority: 'high' }],
  ['Please hand this over to @NAME. Deadline is Friday. Thanks!', { due: friday }],
  ['can you delegate this one to @NAME (urgent, due Oct 23, 2026)?', { due: friday, priority: 'high' }],
  ['pass this on to @NAME - sign by Friday', { due: friday, description: 'sign by Friday' }],
  ['can you give this to @NAME? needed by Friday', { due: friday }],
  ['due Friday, assign to @NAME', { due: friday }],
  ['assign this to @NAME\ndue Friday', { due: friday }],
  ["give this to @NAME, I'm out tomorrow", { due: null, description: "I'm out tomorrow" }],
  ['把这个交给 @NAME，周五前完成', { due: friday }],
  ['把这个交给 @NAME，周五前', { due: friday }],
  ['转给 @NAME 处理，明天截止', { due: tomorrow }],
  ['这件事让 @NAME 负责，高优先级，周五之前', { due: friday, priority: 'high' }],
  ['这个指派给@NAME', { due: null }],
  ['请 @NAME 跟进', { title: `跟进: ${text}` }],
  ['@NAME 帮忙看下这个', { title: `看下这个: ${text}` }],
  ['@NAME take a look', { title: `take a look: ${text}` }],
])('a forward with "%s" is the colleague’s alone', async (words, expected) => {
  const colleague = newColleague();
  await sends(words.replace('NAME', `other${others}`), { attachments });
  await colleague.clicks(last(colleague.sees({ channel: colleague.dm })), 'Accept');
  expect(await todos(colleague.id)).toMatchObject([{ title: text, description: '', link, ...expected }]);
  expect(await todos()).toEqual([]);
});

test.each([
  'assign this to @NAME or @berlin, due Friday',
  'assign this to @NAME and Tom, due Friday',
  'assign this to @NAME if she is free, due Friday',
  'assign this to @NAME and remind me tomorrow',
  'assign this to Tom, due Friday',
  'give @NAME this, due Friday',
  "don't assign this to @NAME, due Friday",
  'send this to @NAME, due Friday',
  'for @NAME, due Friday',
  '给 @NAME，周五前完成',
  '@NAME sent this',
  '明天把这个交给 @NAME',
  '这个交给 @NAME 了，周五前完成',
  '@NAME 帮我修好了',
])('a forward with "%s" is put on nobody’s list', async (words) => {
  const colleague = newColleague();
  await sends(words.replace('NAME', `other${others}`), { attachments });
  expect([...(await todos()), ...colleague.sees({ channel: colleague.dm })]).toEqual([]);
});

test('a mention with "assign this to" offers its thread', async () => {
  const colleague = newColleague();
  const { ts } = await bot.slack.say({ user: 'U0BERLIN', channel: GENERAL, text });
  await sends(`@errand assign this to @other${others}, due Friday`, { channel: GENERAL, threadTs: ts });
  expect(last(colleague.sees({ channel: colleague.dm })).shows).toContain(`${text}\nDue Fri, Oct 23`);
});

test.each(['ask @NAME to handle this by Friday', 'ask @NAME to call the council', 'assign this to @NAME'])(
  'a forward reaches the colleague of "%s"',
  async (words) => {
    const colleague = newColleague();
    await sends(words.replace('NAME', `other${others}`), { attachments });
    const offer = await until(() => colleague.sees().at(-1), 'the offer');
    expect(offer.shows).toContain(text);
    await colleague.clicks(offer, 'Accept');
    expect(await todos(colleague.id)).toMatchObject([{ link }]);
  },
);

test.each(['assign this to @NAME by Friday', 'delegate it to @NAME before Friday 5pm', '把这个指派给@NAME 周五前'])(
  'a forward is the title, and Friday the day, of "%s"',
  async (words) => {
    const colleague = newColleague();
    await sends(words.replace('NAME', `other${others}`), { attachments });
    await colleague.clicks(await until(() => colleague.sees().at(-1), 'the offer'), 'Accept');
    const [todo] = await todos(colleague.id);
    expect(todo).toMatchObject({ title: text, link });
    expect(new Date(todo.due.slice(0, 10)).getUTCDay()).toBe(5);
  },
);

test.each([
  ['can you remind me about this next week?', text],
  ['remind me in 2 hours', text],
  ['make this a to-do', text],
  ['remind me to sign this tomorrow', `sign this: ${text}`],
])('with no forward, a mention with "%s" is about its thread', async (words, title) => {
  const { ts } = await bot.slack.say({ user: 'U0BERLIN', channel: GENERAL, text });
  await sends(`@errand ${words}`, { channel: GENERAL, threadTs: ts });
  expect(await todos()).toMatchObject([{ title, link: expect.stringContaining(ts.replace('.', '')) }]);
});

test.each(['remind me about this later', 'deal with this by Thursday'])(
  'a mention with "%s" offers the thread',
  async (words) => {
    const { ts } = await bot.slack.say({ user: 'U0BERLIN', channel: GENERAL, text });
    const offer = last(await sends(`@errand ${words}`, { channel: GENERAL, threadTs: ts }));
    expect(await todos()).toEqual([]);
    await person.clicks(offer, 'Add as a to-do');
    expect(await titles()).toEqual([expect.stringContaining(text)]);
  },
);

test('a colleague is shown the first line of a thread, and only if the words point at it', async () => {
  const colleague = newColleague();
  const { ts } = await bot.slack.say({ user: 'U0BERLIN', channel: GENERAL, text: `${text}\nThe code is 4711` });
  const asks = async (what: string) => {
    await sends(`@errand ask @other${others} to ${what} by Friday`, { channel: GENERAL, threadTs: ts });
    return JSON.stringify(colleague.sees({ channel: colleague.dm }));
  };
  expect(await asks('buy ink and return it')).not.toContain(text);
  const shown = await asks('handle this');
  expect(shown).toContain(`handle this: ${text}`);
  expect(shown).not.toContain('The code');
});
