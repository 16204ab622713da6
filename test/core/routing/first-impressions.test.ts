import { describe, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { useBot } from '../../features/todos/support.ts';
import { type Bot, GENERAL } from '../../support/bot.ts';

let bot: Bot;
useBot(
  (started) => {
    bot = started;
  },
  { config: { admins: ['U0NEWYORK'], access: { roles: { guest: { people: ['U0BERLIN'], workflows: ['todo'] } } } } },
);

describe('help', () => {
  test('is a few examples, and each button opens a page in its place', async () => {
    const person = bot.newPerson();
    const help = await person.says('help');
    expect(help.text.split('\n')).toHaveLength(4);
    expect(buttonLabels(help)).toEqual(['To-dos', 'Routines', 'Team', 'Tools', 'Reports', 'Account']);
    const page = await person.clicks(help, 'Reports');
    expect(page).toMatchObject({ ts: help.ts, shows: expect.stringContaining('/errand drafts') });
    expect(page.shows).not.toContain('/errand prd');
    const back = await person.clicks(page, 'Back');
    expect((await person.clicks(back, 'Reports')).shows).toContain('/errand drafts');
    expect((await person.runs('/errand help tools')).shows).not.toContain('runbooks');
    expect((await person.runs('/errand help Reports')).shows).toContain('/errand drafts');
    expect((await person.runs('/errand help nonsense')).text).toBe(help.text);
    expect((await person.runs('/todo help')).shows).toContain('/todo digest');
  });

  test('fits the role, and its buttons work in a channel', async () => {
    const admin = bot.person('U0NEWYORK');
    const page = await admin.clicks(await admin.runs('/errand help', GENERAL), 'Admin');
    expect(page).toMatchObject({ ephemeralTo: admin.id, shows: expect.stringContaining('freeze') });
    expect(buttonLabels(await bot.person('U0BERLIN').says('help'))).toEqual(['To-dos', 'Team']);
    expect((await bot.newPerson().runs('/errand help admin')).shows).not.toContain('freeze');
  });

  test.each([
    '你能做什么',
    '你能做什么？',
    '你可以帮我做什么',
    '你会干啥',
    '你有哪些功能',
    '怎么使用',
    '你能帮我干嘛呢',
  ])('answers %s', async (words) => {
    expect(buttonLabels(await bot.newPerson().says(words))).toContain('待办');
  });
});

test.each(['why is the sky blue?', '/errand prd a login page', '/errand help account'])(
  'after "%s", only an admin is told how to set a model',
  async (words) => {
    const ask = async (person: ReturnType<Bot['person']>) =>
      (await (words.startsWith('/') ? person.runs(words) : person.says(words))).shows;
    expect(await ask(bot.person('U0NEWYORK'))).toContain('ERRAND_MODEL');
    expect(await ask(bot.newPerson())).not.toContain('ERRAND_MODEL');
  },
);

describe('the language that a person is addressed in', () => {
  test.each([
    'ok',
    'OK thank you so much',
    'done 1',
    'undo',
    'help',
    'LGTM',
    'sounds good to me',
    'add fix CI',
    'https://example.com/a/b c',
  ])('stays Chinese after "%s"', async (words) => {
    const person = bot.newPerson();
    await person.says('明天下午三点开会');
    expect((await person.says(words)).shows).toMatch(/[\u4e00-\u9fff]{3}/);
    expect((await person.runs('/todo digest off')).shows).toMatch(/[\u4e00-\u9fff]/);
  });

  test.each(['谢谢', 'call 王小明 tomorrow', 'remember that my manager is 张三'])(
    'stays English after "%s"',
    async (words) => {
      const person = bot.newPerson();
      await person.says(words);
      expect((await person.runs('/todo digest off')).shows).toContain('The digest is off');
    },
  );

  test.each(['remind me to call the bank tomorrow', 'what’s overdue?'])('turns English after "%s"', async (words) => {
    const person = bot.newPerson();
    await person.says('明天下午三点开会');
    await person.says(words);
    expect((await person.runs('/todo digest off')).shows).toContain('The digest is off');
  });
});
