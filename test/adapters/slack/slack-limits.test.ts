import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { defineWorkflow } from '../../../src/core/tasks/define-workflow.ts';
import { type Bot, GENERAL, startBot, until } from '../../support/bot.ts';
import { types } from '../../support/refusals.ts';

const PARAGRAPHS = Array.from({ length: 48 }, (_, number) => `P${number}.`);

const essay = defineWorkflow<{ write: unknown }>({
  name: 'essay',
  version: 1,
  title: 'Essay',
  audience: 'origin',
  command: 'essay',
  start: 'write',
  states: {
    write: {
      label: 'Write',
      run() {
        const text = PARAGRAPHS.map((mark) => `${mark} ${'Words and more words. '.repeat(120)}`).join('\n\n');
        return { done: { view: { summary: 'Essay', parts: [{ kind: 'markdown', text }] } } };
      },
    },
  },
});

let bot: Bot;
beforeAll(async () => {
  bot = await startBot({ slackLimits: true, workflows: [essay] });
});
afterAll(() => bot.close());

test("a long answer arrives whole and in order under Slack's limits, and lets another person's go first", async () => {
  const [writer, other] = [bot.newPerson(), bot.newPerson()];
  const posts = () => bot.slack.calls.filter(({ method }) => method === 'chat.postMessage');
  await types(bot, writer, '/errand essay', GENERAL);
  await until(() => posts().some(({ ok }) => !ok), 'the limit');
  const before = posts().length;
  await bot.slack.say({ user: other.id, channel: GENERAL, text: '@errand add milk' });
  await bot.idle();

  expect(
    posts()
      .slice(before)
      .find(({ ok }) => ok)?.args.text,
  ).toBe('Added: milk');
  expect(other.sees({ channel: GENERAL }).flatMap(({ shows }) => shows.match(/P\d+\./g) ?? [])).toEqual(PARAGRAPHS);
  expect(posts().filter(({ ok }) => !ok).length).toBeLessThan(posts().length / 2);
});

test("a first DM does not wait while a crowd's have used up conversations.open", async () => {
  const person = bot.newPerson();
  await person.says('remind me in 30 minutes to stretch');
  bot.slack.fail({ method: 'conversations.open', kind: 'rate_limit', retryAfter: 600 });
  await bot.travelTo(new Date(bot.clock.now().getTime() + 1800_000).toISOString());
  expect(person.sees({ channel: person.dm }).at(-1)?.text).toBe('Reminder: stretch');
});

test("in a channel that one person floods, another's answer takes one of the next posts", async () => {
  const [flooder, other] = [bot.newPerson(), bot.newPerson()];
  const channel = 'C0FLOOD';
  bot.slack.addChannel({ id: channel, name: 'flood', members: [flooder.id, other.id], botIsMember: true });
  const answers = () => other.sees({ channel }).map(({ text }) => text);
  for (let at = 0; at < 20; at++) await bot.slack.say({ user: flooder.id, channel, text: `@errand add item ${at}x` });
  await until(() => bot.slack.calls.some(({ ok, args }) => !ok && args.channel === channel), 'the limit');
  await bot.slack.say({ user: other.id, channel, text: '@errand add call the bank' });
  const tried = bot.db.selectFrom('outbox').selectAll().where('person', '=', other.id);
  await until(async () => (await tried.execute()).some(({ error, ts }) => error ?? ts), 'a try');
  const before = answers().length;
  await until(() => answers().includes('Added: call the bank'), 'the answer');
  expect(answers().indexOf('Added: call the bank')).toBeLessThan(before + 5);
  await bot.db.deleteFrom('outbox').where('person', '=', flooder.id).execute();
});
