import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { defineWorkflow } from '../../src/index.ts';
import { type Bot, GENERAL, RANDOM, startBot, TEAM } from '../support/bot.ts';

const [ADA, BEN, GUEST, OUTSIDER] = ['U0NEWYORK', 'U0BERLIN', 'U0GUEST', 'U0OUTSIDER'];
let bot: Bot;
let given: Record<string, unknown>;
// biome-ignore lint/suspicious/noExplicitAny: the tool's output, or its refusal
let got: any;

const aloud = defineWorkflow({
  name: 'aloud',
  version: 1,
  title: 'Read',
  audience: 'origin',
  trigger: /^aloud$/,
  start: 'read',
  label: 'Read',
  async run(task) {
    got = await task.call('slack.read', given).then(
      ({ output }) => output,
      ({ message }) => ({ refused: message }),
    );
    return 'Read.';
  },
});

async function read(args: object, channel?: string, by = ADA) {
  [given, got] = [{ ...args }, null];
  await bot.person(by).says(channel ? '@errand aloud' : 'aloud', channel ? { channel } : {});
  return got;
}
const texts = ({ messages }) => messages.map(({ text }) => text);
const say = (channel: string, text: string, more = {}) => bot.slack.say({ user: BEN, channel, text, ...more });

beforeAll(async () => {
  const roles = { guest: { people: ['guests'], workflows: ['aloud'], tools: ['slack'] } };
  bot = await startBot({ workflows: [aloud], config: { access: { roles } } });
  bot.slack.addPerson({ id: GUEST, name: 'guest', guest: true });
  bot.slack.addPerson({ id: OUTSIDER, name: 'outsider', teamId: 'T0OTHER' });
  const add = (name: string, members: string[], isPrivate = false) =>
    bot.slack.addChannel({ id: `C0${name.toUpperCase()}`, name, members, private: isPrivate, botIsMember: true });
  add('leads', [ADA, BEN], true);
  add('pair', [ADA, BEN], true);
  add('trio', [ADA, BEN, 'U0SHANGHAI'], true);
  add('bens', [BEN], true);
  add('open', [BEN]);
  add('small', [ADA, BEN]);
  add('guests', [ADA, GUEST]);
  add('guests2', [ADA, GUEST]);
  add('connect', [ADA, OUTSIDER]);
  add('busy', [BEN]);
  await say('C0LEADS', 'The merger is off');
});
afterAll(() => bot.close());

test('a channel is read by id, name or token, with names, times, links and what was forwarded', async () => {
  const { ts } = await say(GENERAL, 'Legal agrees');
  const root = await say(TEAM, 'Launch on Friday, @shanghai', {
    forward: { channel: GENERAL, ts },
    table: [['a', 'b']],
  });
  await say(TEAM, 'Agreed', { threadTs: root.ts });
  for (const channel of [TEAM, '#Team', 'team', `<#${TEAM}|>`, `#team (${TEAM})`]) {
    expect(await read({ channel })).toEqual({
      channel: '#team (C0TEAM)',
      nextCursor: null,
      messages: [
        {
          author: 'Berlin teammate (U0BERLIN)',
          time: expect.stringMatching(/^Mon 2026-10-19 08:/),
          text: expect.stringMatching(/^Launch on Friday, @Shanghai teammate.*forwarded.*Legal agrees.*a \| b$/s),
          link: `${bot.slack.url}archives/${TEAM}/p${root.ts.replace('.', '')}`,
          replies: 1,
        },
      ],
    });
  }
  expect(bot.slack.calls.map(({ method }) => method)).not.toContain('chat.getPermalink');
});

test('a link gives its message with the thread, whether or not it names the thread', async () => {
  const root = await say('C0OPEN', 'Which day?');
  await say('C0OPEN', 'Friday', { threadTs: root.ts });
  const { messages } = await read({ link: (await read({ channel: 'C0OPEN' })).messages[0].link });
  const { link } = messages[1];
  for (const form of [link, link.split('?')[0], `<${link.replace('&', '&amp;')}|here>`]) {
    expect((await read({ link: form })).messages).toMatchObject([
      { text: 'Which day?' },
      { text: 'Friday', linked: true },
    ]);
  }
  expect((await read({ link: link.replace(/p\d+.*/, 'p1000000000000001') })).refused).toContain('no such message');
  expect((await read({ link: `${bot.slack.url}page` })).refused).toContain('no link to a Slack message');
});

test('pages lose and repeat nothing, and words and days narrow them', async () => {
  const all = Array.from({ length: 60 }, (_, at) => (at === 3 ? 'Café LAUNCH moved' : `note ${at}`));
  let last = '';
  for (const text of all) last = (await say('C0BUSY', text)).ts;
  for (const text of all) await say('C0BUSY', text, { threadTs: last });
  const newer = await read({ channel: 'busy' });
  const older = await read({ channel: 'busy', cursor: newer.nextCursor });
  expect([...texts(older), ...texts(newer), older.nextCursor]).toEqual([...all, null]);
  const { link } = newer.messages.at(-1);
  const start = await read({ link });
  const rest = await read({ link, cursor: start.nextCursor });
  expect([...texts(start), ...texts(rest), rest.nextCursor]).toEqual(['note 59', ...all, null]);
  const today = { channel: 'busy', query: 'launch cafe', since: '2026-10-19', until: '2026-10-19' };
  expect(texts(await read(today))).toEqual(['Café LAUNCH moved']);
  expect(texts(await read({ channel: 'busy', until: '2026-10-18' }))).toEqual([]);
  expect(texts(await read({ channel: 'busy', since: '2026-10-19T09:00' }))).toEqual([]);
});

test.each([
  ['a public channel that the asker has not joined', 'C0OPEN', undefined, ADA],
  ["the asker's private channel, in the DM", 'C0LEADS', undefined, ADA],
  ['a private channel, in itself', 'C0LEADS', 'C0LEADS', ADA],
  ['a private channel, in one whose members are all in it', 'C0LEADS', 'C0PAIR', ADA],
  ['a public channel, in one of full members', 'C0OPEN', GENERAL, ADA],
  ['a public channel, in one whose guest is in both', 'C0GUESTS2', 'C0GUESTS', ADA],
  ['a shared channel, in itself', 'C0CONNECT', 'C0CONNECT', ADA],
  ["a guest's own channel", 'C0GUESTS', undefined, GUEST],
])('it reads %s', async (_what, channel, where, by) => {
  expect(await read({ channel }, where, by)).toHaveProperty('messages');
});

test.each([
  ["somebody else's private channel", 'C0BENS', undefined, ADA],
  ['the same by name', '#bens', undefined, ADA],
  ["somebody else's DM", 'D0BERLIN', undefined, ADA],
  ["the asker's DM", 'D0NEWYORK', undefined, ADA],
  ['a private channel, in a public one with the same members', 'C0LEADS', 'C0SMALL', ADA],
  ['a private channel, in one with a further member', 'C0LEADS', 'C0TRIO', ADA],
  ['a public channel, in front of a guest', TEAM, 'C0GUESTS', ADA],
  ['a public channel, in front of another organisation', TEAM, 'C0CONNECT', ADA],
  ['a public channel that a guest is not in', TEAM, undefined, GUEST],
])('it refuses %s, as if there were no such channel', async (_what, channel, where, by) => {
  const { refused } = await read({ channel }, where, by);
  expect(refused).toContain('reads only channels');
  expect(await read({ channel: 'C0NOWHERE' }, where, by)).toEqual({ refused });
});

test('a command whose answer is private reads for the asker alone, wherever it is typed', async () => {
  const answers = await bot.person(ADA).answersTo(() =>
    bot.slack.command({
      user: ADA,
      channel: GENERAL,
      command: '/errand',
      text: 'tool slack.read {"channel": "#leads"}',
    }),
  );
  const holding = answers.filter(({ shows }) => shows.includes('The merger is off'));
  expect(holding.map(({ ephemeralTo }) => ephemeralTo)).toEqual([ADA]);
});

test('a channel without Errand, a missing scope and a rate limit each say so', async () => {
  expect((await read({ channel: RANDOM })).refused).toContain('Invite it');
  bot.slack.fail({ method: 'conversations.history', kind: 'error', error: 'missing_scope' });
  expect((await read({ channel: TEAM })).refused).toContain('lacks a scope');
  bot.slack.fail({ method: 'conversations.history', kind: 'rate_limit', retryAfter: 60 });
  expect((await read({ channel: TEAM })).refused).toContain('Try again in 60 s');
});
