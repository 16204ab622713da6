import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { buildManifest, scopesFor } from '../../../src/adapters/slack/manifest.ts';
import { defineWorkflow, textView } from '../../../src/index.ts';
import { checkConfig } from '../../../src/wiring/config.ts';
import { type Bot, everything, GENERAL, RANDOM, startBot, TEAM, type Teammate, until } from '../../support/bot.ts';

const SCOPES = scopesFor(checkConfig({}, '/errand.yaml'));
const LONG = '长'.repeat(2000);

/** Its card is posted with a question, and then edited into a long answer. */
const essay = defineWorkflow({
  name: 'essay',
  version: 1,
  command: 'essay',
  title: 'Essay',
  risk: 'read',
  audience: 'origin',
  async run(task) {
    await task.ask({ view: textView('Begin?'), choices: [{ value: 'yes', label: 'Begin' }] });
    return LONG;
  },
});

let bot: Bot;
let person: Teammate;
let others = 0;

const sends = (text: string, more: object = {}, who = person) =>
  who.answersTo(() => bot.slack.say({ user: who.id, channel: who.dm, text, ...more }));
const runs = (line: string, channel: string) => {
  const [command = '', ...words] = line.split(' ');
  return person.answersTo(() => bot.slack.command({ user: person.id, channel, command, text: words.join(' ') }));
};
async function todos(list = person.id) {
  const rows = await bot.db.selectFrom('todos').select('todo').where('list', '=', list).orderBy('number').execute();
  return rows.map(({ todo }) => todo);
}
const titles = async (list?: string) => (await todos(list)).map(({ title }) => title);

function newcomer(details: object): Teammate {
  const id = `W0OTHER${++others}`;
  bot.slack.addPerson({ id, name: `other${others}`, tz: 'UTC', ...details });
  return bot.person(id);
}

beforeAll(async () => {
  bot = await startBot({ grid: true, workflows: [essay] });
});
afterAll(() => bot.close());
beforeEach(() => {
  bot.slack.install(buildManifest('Errand', null));
  person = bot.newPerson();
});

describe('Enterprise Grid', () => {
  const colleague = () => newcomer({ teamId: 'T0SALES', enterpriseId: bot.slack.enterpriseId });

  test('a colleague from another workspace can write, run commands and click, also after a change of profile', async () => {
    const sales = colleague();
    await sales.says('add buy milk');
    await bot.slack.updatePerson(sales.id, { displayName: 'Sales teammate' });
    await sales.clicks(await sales.runs('/todo list'), 'Done');
    expect(await todos(sales.id)).toMatchObject([{ title: 'buy milk', status: 'done' }]);
  });

  test.each([
    ['another organisation', { teamId: 'T0VENDOR', enterpriseId: 'E0VENDOR' }],
    ['a workspace of no organisation', { teamId: 'T0VENDOR' }],
    ["the organisation's guests", { teamId: 'T0SALES', enterpriseId: 'E0SANDBOX', guest: true }],
  ])('someone of %s is refused', async (_kind, details) => {
    const visitor = newcomer(details);
    expect((await visitor.says('add buy milk')).shows).toMatch(/access/i);
    expect(await titles(visitor.id)).toEqual([]);
  });

  test("a colleague reads only those of this workspace's public channels that they are in", async () => {
    await bot.slack.say({ user: person.id, channel: GENERAL, text: 'The merger is on' });
    const read = `/errand tool slack.read {"channel": "${GENERAL}"}`;
    const sales = colleague();
    expect((await sales.runs(read)).shows).not.toContain('merger');
    await bot.slack.say({ user: sales.id, channel: GENERAL, text: 'Hello' });
    expect((await sales.runs(read)).shows).toContain('merger');
  });
});

describe('a command where Errand cannot post', () => {
  const places = {
    'a DM with a colleague': () => bot.slack.openConversation([person.id, 'U0BERLIN']),
    'a DM with oneself': () => bot.slack.openConversation([person.id]),
    'a group DM': () => bot.slack.openConversation([person.id, 'U0BERLIN', 'U0NEWYORK']),
    'a public channel': () => RANDOM,
  };

  test.each(Object.entries(places))('in %s is answered there, to its sender alone', async (_name, open) => {
    const channel = open();
    const there = { channel, ephemeralTo: person.id };
    expect(await runs('/errand add buy milk', channel)).toMatchObject([{ ...there, text: 'Added: buy milk' }]);
    const list = await runs('/todo list', channel);
    expect(list).toMatchObject([there]);
    expect(await person.clicks(list[0], 'Done')).toMatchObject(there);
    expect(await todos()).toMatchObject([{ status: 'done' }]);
    expect(bot.person('U0BERLIN').sees({ channel })).toEqual([]);
  });

  test('says so if the answer was meant for the whole channel', async () => {
    expect(everything(await runs('/errand add buy milk', RANDOM))).toContain('only you see this');
  });

  test.each(Object.entries(places))('in %s goes on in the DM if it asks, and says so there', async (_name, open) => {
    const channel = open();
    const [card, ...rest] = await runs('/errand essay', channel);
    expect(rest).toMatchObject([{ channel, ephemeralTo: person.id, shows: 'I have answered in our DM.' }]);
    expect(await person.clicks(card, 'Begin')).toMatchObject({ channel: person.dm, ts: card.ts });
  });

  test.each(['/todo export', '/errand console'])('"%s" delivers to the DM, and shows something there', async (line) => {
    await person.says('add buy milk');
    const channel = places['a DM with a colleague']();
    const answers = await runs(line, channel);
    expect(new Set(answers.map((answer) => answer.channel))).toEqual(new Set([channel, person.dm]));
  });

  test('is answered in the DM if its response URL has expired', async () => {
    bot.slack.fail({ method: 'response_url', kind: 'error', error: 'expired_url' });
    const answers = await runs('/todo buy milk', places['a DM with a colleague']());
    expect(answers).toMatchObject([{ channel: person.dm, text: 'Added: buy milk' }]);
  });
});

describe('a group DM that Errand is in', () => {
  const open = () => bot.slack.openConversation([person.id, 'U0BERLIN', bot.slack.botUserId]);

  test('is like a private channel: mentions are answered, other talk is not, and own lists stay private', async () => {
    const channel = open();
    expect(await sends('add buy bread', { channel })).toEqual([]);
    await person.says('add see the dentist');
    expect(await sends('@errand add buy milk', { channel })).toMatchObject([{ channel, text: 'Added: buy milk' }]);
    await sends('@errand show my list', { channel });
    expect(everything(bot.person('U0BERLIN').sees({ channel }))).not.toContain('dentist');
  });

  test('has a list of its own, whose reminders come there', async () => {
    const channel = open();
    await sends('@errand remind us to book the room in 10 minutes', { channel });
    expect(await titles(channel)).toEqual(['book the room']);
    const later = new Date(bot.clock.now().getTime() + 11 * 60_000).toISOString();
    expect(await person.answersTo(() => bot.travelTo(later))).toMatchObject([{ channel }]);
  });

  test('can be read from inside it, and from nowhere else', async () => {
    const channel = open();
    await sends('The party is a surprise', { channel });
    const read = `/errand tool slack.read {"channel": "${channel}"}`;
    expect(everything(await runs(read, channel))).toContain('surprise');
    expect(everything(await runs(read, person.dm))).not.toContain('surprise');
  });
});

describe('who wrote it', () => {
  test('a person who posts through an app is answered', async () => {
    await sends('add buy milk', { app: 'Voice desk' });
    await sends('@errand add buy bread', { app: 'Voice desk', channel: GENERAL });
    expect(await titles()).toEqual(['buy milk', 'buy bread']);
  });

  test("another app's bot gets no answer, and no refusal that it might answer", async () => {
    const robot = newcomer({ bot: true });
    expect(await sends('@errand add buy milk', { app: 'Robot', channel: GENERAL }, robot)).toEqual([]);
    expect(await sends('add buy milk', { app: 'Robot' }, robot)).toEqual([]);
    expect(await titles(robot.id)).toEqual([]);
  });

  test("Slackbot's notices are not requests", async () => {
    const user = 'USLACKBOT';
    expect(await sends('This person has paused their notifications', { user })).toEqual([]);
    expect(await sends('Reminder: @errand add buy milk', { user, channel: GENERAL })).toEqual([]);
    expect(await bot.db.selectFrom('tasks').select('id').where('person', '=', user).execute()).toEqual([]);
  });
});

describe('files', () => {
  const files = [{ name: 'plan.csv', content: Buffer.from('title\nbook the room\n') }];

  test('one that arrives as a Slack Connect stub is known by its name', async () => {
    const members = [person.id, newcomer({ teamId: 'T0VENDOR' }).id];
    bot.slack.addChannel({ id: 'C0SHARED', name: 'shared', members, botIsMember: true });
    expect(everything(await sends('@errand', { channel: 'C0SHARED', files }))).toContain('plan.csv');
    const runsFile = { name: 'runs.csv', content: Buffer.from('run,step,auc\nwide,1,0.71\ndeep,1,0.78\n') };
    expect(everything(await sends('@errand', { channel: 'C0SHARED', files: [runsFile] }))).toMatch(/deep.*0\.78/s);
  });

  test("Slack's login page is not imported, and the missing scope is named", async () => {
    const scopes = SCOPES.filter((scope) => scope !== 'files:read');
    bot.slack.install(buildManifest('Errand', null, scopes));
    await bot.slack.say({ user: person.id, channel: person.dm, text: 'import', files });
    await until(() => /login page.*files:read/.test(everything(person.sees())), 'the cause');
    expect(await titles()).toEqual([]);
  });
});

describe('what Slack makes of typed text', () => {
  test.each([
    ['remind me to call Ann on +49 30 1234 5678 tomorrow 10am', 'call Ann on +49 30 1234 5678'],
    ['add ring 415-555-0132', 'ring 415-555-0132'],
  ])('the phone number in "%s" stays as typed', async (text, title) => {
    expect((await person.says(text)).shows).toContain(title);
    expect(await titles()).toEqual([title]);
  });

  test('a date that was taken for a phone number is a date', async () => {
    const [receipt] = await sends('add pay rent <tel:2026-11-02|2026-11-02>', { raw: true });
    expect(receipt.shows).toContain('Nov 2');
    expect(await titles()).toEqual(['pay rent']);
  });

  test.each([`<#${TEAM}|team>`, `<#${TEAM}|>`, `<#${TEAM}>`])('%s after a to-do is its tag', async (token) => {
    await sends(`add buy milk ${token} tomorrow`, { raw: true });
    expect(await todos()).toMatchObject([{ title: 'buy milk', tags: ['team'] }]);
  });

  test('such a tag can be added, listed by and removed', async () => {
    await person.runs('/todo buy milk #general #home');
    await person.runs('/todo 写周报#team');
    await person.runs('/todo tag 2 #random');
    expect((await person.runs('/todo list #general')).shows).toMatch(/^(?!.*写周报).*buy milk/s);
    await person.runs('/todo untag 1 #general');
    expect((await todos()).map(({ tags }) => tags.toSorted())).toEqual([['home'], ['random', 'team']]);
  });

  test.each(['post the notes in #team and #general', 'tell #team about the launch', '在#team里发通知'])(
    'in "%s" it is the channel',
    async (text) => {
      await person.runs(`/todo add ${text}`);
      expect(await todos()).toMatchObject([{ title: expect.stringContaining(`<#${TEAM}|team>`), tags: [] }]);
    },
  );
});

describe('someone of another organisation, in a shared channel', () => {
  test('is neither assigned nor offered a to-do, and the refusal says why', async () => {
    const visitor = newcomer({ teamId: 'T0VENDOR', enterpriseId: 'E0VENDOR' });
    const name = `@other${others}`;
    bot.slack.addChannel({ id: 'C0SHARED', name: 'shared', members: [person.id, visitor.id], botIsMember: true });
    await runs('/todo team add Book the venue Friday', 'C0SHARED');
    for (const line of [`/todo team assign 1 ${name}`, `/todo team add ask ${name} to sign by Friday`])
      expect(everything(await runs(line, 'C0SHARED'))).toContain('in another organisation');
    expect(everything(await sends(`Ask ${name} to sign by Friday`))).toContain('in another organisation');
    expect((await todos('C0SHARED')).map(({ assignee }) => assignee ?? null)).toEqual([null]);
    expect(visitor.sees({ channel: visitor.dm })).toEqual([]);
  });
});

test.each(['show my #team todos', 'my #team to-dos', 'what are my open #team tasks?', '我的#team待办'])(
  '"%s" is my own list by that tag, though a channel has its name',
  async (words) => {
    await sends('Fix the door tomorrow #team');
    await sends('Buy ink tomorrow');
    const shown = everything(await sends(words));
    expect(shown).toContain('Fix the door');
    expect(shown).not.toContain('Buy ink');
  },
);

test.each([' ', '\n'])("an app's footer after %j is no part of the request", async (gap) => {
  await sends(`remind me to buy paper tomorrow${gap}*Sent using* <@U0BERLIN>`, { app: 'Notes', raw: true });
  expect(await todos()).toMatchObject([{ title: 'buy paper', description: '' }]);
});

test('a card is edited into a Chinese answer that is over the limit in bytes, and not in characters', async () => {
  const card = await person.runs('/errand essay');
  const before = bot.slack.calls.length;
  expect(await person.clicks(card, 'Begin')).toMatchObject({ ts: card.ts, shows: expect.stringContaining(LONG) });
  expect(bot.slack.calls.slice(before).filter(({ ok }) => !ok)).toEqual([]);
});
