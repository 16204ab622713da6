import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { MAX_FACTS, saveFact } from '../../../src/features/memory/store.ts';
import { type Bot, GENERAL, RANDOM, startBot, type Teammate } from '../../support/bot.ts';

let bot: Bot;
let person: Teammate;

beforeAll(async () => {
  bot = await startBot();
});
afterAll(() => bot.close());
beforeEach(() => {
  person = bot.newPerson();
});

const listed = async (who = person, channel?: string) => (await who.runs('/errand memory', channel)).shows;
const mention = (text: string, channel = GENERAL) => person.says(`@errand ${text}`, { channel });

test('a fact is kept once, across a restart, for its owner alone', async () => {
  const text = 'my baseline is DeepFM & my desk is +1 415 555 0132';
  expect((await person.says(`Remember that ${text}`)).shows).toContain(`Remembered: ${text}`);
  await person.says(`remember that ${text}.`);
  await bot.stop();
  await bot.start();
  expect(await listed()).toMatch(/1 fact\b.*DeepFM & my desk is \+1 415 555 0132/s);
  const other = bot.newPerson();
  expect(await listed(other)).toContain('I remember nothing yet');
  expect((await other.says('forget that my baseline is DeepFM')).shows).toContain('I remember nothing about');
});

test('forgetting shows what, and waits for the button', async () => {
  await person.says('Remember that my baseline is DeepFM');
  await person.says('Remember that I like tea');
  const asked = await person.says('forget my baseline');
  expect(asked.shows).toMatch(/Forget this\?.*my baseline is DeepFM/s);
  expect(buttonLabels(asked)).toEqual(['Delete', 'Cancel']);
  await person.replies(asked, 'yes');
  await person.clicks(asked, 'Cancel');
  expect(await listed()).toContain('2 facts');

  expect((await person.clicks(await person.says('forget my baseline'), 'Delete')).shows).toContain('Forgot 1 fact');
  expect(await listed()).toMatch(/1 fact\b.*I like tea/s);
});

test('of several matches one can be picked, and "everything" spares what came after the question', async () => {
  for (const fact of ['my baseline is DeepFM', 'my baseline is DIN', 'I like tea']) {
    await person.says(`Remember that ${fact}`);
  }
  const which = await person.says('forget my baseline');
  expect(which.shows).toMatch(/1\. my baseline is DIN.*2\. my baseline is DeepFM/s);
  await person.clicks(which, 'Only 2');
  expect(await listed()).toMatch(/2 facts.*DIN/s);

  const all = await person.says('forget everything');
  await person.says('Remember that I like coffee');
  await person.clicks(all, 'Delete');
  expect(await listed()).toMatch(/1 fact\b.*coffee/s);
});

test("a list's Forget button asks too, and the list is then redrawn", async () => {
  await person.says('Remember that I like tea');
  const list = await person.runs('/errand memory');
  const asked = await person.clicks(list, 'Forget');
  await person.clicks(asked, 'Delete');
  expect(person.sees().find(({ ts }) => ts === list.ts)?.shows).toContain('I remember nothing yet');
});

test('in Chinese, a word finds the sentence that holds it', async () => {
  expect((await person.says('记住：我负责准备项目周报材料')).shows).toContain('已记住：我负责准备项目周报材料');
  await person.says('记住我常用的基线是 DeepFM');
  expect((await person.runs('/errand memory 周报')).shows).toMatch(/1 条.*周报材料/s);
  await person.clicks(await person.says('忘掉我的基线'), '删除');
  expect(await listed()).not.toContain('DeepFM');
});

test('to-dos stay to-dos', async () => {
  await person.says('remember to call Mum tomorrow');
  await person.says("don't forget the milk");
  expect((await person.runs('/todo list')).shows).toMatch(/call Mum.*milk/is);
  expect(await listed()).toContain('I remember nothing yet');
  expect((await person.says('forget the milk reminder')).shows).toMatch(/Delete.*to-do/s);
  expect((await person.says('forget my baseline')).shows).toContain('I remember nothing about “my baseline”');
});

test('a fact told in a channel stays private, unless it is plainly shared', async () => {
  const colleague = bot.newPerson();
  bot.slack.addChannel({ id: RANDOM, name: 'random', members: [colleague.id], botIsMember: true });
  await mention('remember that my salary review is in May');
  await mention('remember for this channel that we ship on Tuesdays');
  await person.runs('/errand memory', GENERAL);
  await mention('forget my salary review');
  const seen = colleague.sees({ channel: GENERAL }).map(({ shows }) => shows);
  expect(seen).toEqual([expect.stringContaining('we ship on Tuesdays')]);
  expect(await listed(colleague, GENERAL)).toMatch(/1 fact\b.*we ship on Tuesdays/s);
  expect(await listed(colleague, RANDOM)).toContain('I remember nothing yet');
});

test.each([
  [`remember that my key is ghp_${'a1'.repeat(18)}`, 'secret'],
  ['remember that my password is swordfish', 'secret'],
  ['remember that my card is 4111 1111 1111 1111', 'secret'],
  ['remember that', 'Say what to remember'],
  [`remember that ${'long '.repeat(300)}`, 'at most 1000 characters'],
  ['remember for this channel that we ship on Tuesdays', 'say it there'],
])('%# is refused, with the cause', async (text, cause) => {
  expect((await person.says(text)).shows).toContain(cause);
  expect(await listed()).toContain('I remember nothing yet');
});

test('a full memory is paged, and takes no more', async () => {
  await person.says('Remember that I like tea');
  const { workspace } = await bot.db.selectFrom('facts').select('workspace').executeTakeFirstOrThrow();
  for (let number = 1; number < MAX_FACTS; number++) {
    const fact = { text: `fact ${number}`, owner: person.id, author: person.id, statedAt: new Date(number) };
    await saveFact(bot.db, workspace, fact);
  }
  expect((await person.says('Remember that I like coffee')).shows).toContain('at most 500 facts');
  expect((await person.clicks(await person.runs('/errand memory'), 'Next')).shows).toContain('21–40 of 500');
});
