import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { startBot, type Teammate, until } from '../../support/bot.ts';
import { calls, plan, type Stage, setStage } from './stage.ts';

let stage: Stage;
let me: Teammate;
const DOWN = { status: 400 };
const outcomes = async () => (await stage.modelCalls(me.id)).map(({ outcome }) => outcome);

describe.each([
  ['openai', 'anthropic'],
  ['anthropic', 'openai'],
] as const)('on %s, with %s to fall back on', (provider, other) => {
  beforeAll(async () => {
    const prices = { [`${provider}/scripted`]: { input: 3, output: 15 } };
    const models = {
      fallback: `${other}/spare`,
      prices,
      timeoutSeconds: 4,
      limits: { turns: 6, tokens: 500_000, dollars: 1 },
    };
    stage = await setStage({ provider, config: { models, admins: ['U0BERLIN'] } });
  });
  beforeEach(() => {
    me = stage.bot.newPerson();
  });
  afterEach(() => stage.model.verify());
  afterAll(() => stage.close());

  test('a tool call and its result travel in the wire format', async () => {
    const read = { text: 'Let me look.', ...calls('files.read', { path: 'docs/gateway.md' }) };
    stage.model.will(read, { expect: '7421', text: 'On 7421.' });
    expect((await me.says('which port is the gateway on?')).shows).toContain('On 7421.');
    expect(stage.model.requests.map((request) => request.provider)).toEqual(Array(2).fill(provider));
  });

  test.each([
    ['a 429', { status: 429, retryAfter: 0 }, 'rate_limited'],
    ['a 500', { status: 500, retryAfter: 0 }, 'unavailable'],
    ['a body that is not JSON', { raw: '{"choices": [' }, 'unreadable'],
  ])('%s is tried once more, and then the fallback answers', async (_name, fault, outcome) => {
    stage.model.will(fault, fault, 'Blue.');
    expect((await me.says('what colour is the sky?')).shows).toContain('Blue.');
    expect(await outcomes()).toEqual([outcome, outcome, 'done']);
    expect(stage.model.requests.at(-1)).toMatchObject({ provider: other, model: 'spare' });
  });

  test('a model that hangs is left for the fallback', async () => {
    stage.model.will({ hang: true }, 'Blue.');
    expect((await me.says('what colour is the sky?')).shows).toContain('Blue.');
    expect(await outcomes()).toEqual(['timed_out', 'done']);
  });

  test('a call that was cut off is not made, and an answer that was cut off says so', async () => {
    const half = { ...calls('files.read', { path: 'docs/gateway.md' }), truncated: true };
    stage.model.will(half);
    stage.model.will({ expect: 'not_made', text: 'The port is', truncated: true });
    const { shows } = await me.says('which port is the gateway on?');
    expect(shows).toContain('was cut off');
    expect(shows).not.toContain('files.read');
  });

  if (provider === 'anthropic') return;

  test('with every model down in the middle, Retry goes on from that turn', async () => {
    stage.model.will(calls('files.list'), { status: 401, text: 'Bad key' }, DOWN);
    const failed = await me.says('what colour is the sky?');
    expect(failed.shows).toMatch(/openai\/scripted refused the request.*HTTP 401: Bad key[\s\S]*Nothing was changed/);
    stage.model.will('Blue.');
    await me.clicks(failed, 'Retry');
    expect(me.sees().at(-1)?.shows).toContain('Blue.');
  });

  test('with every model down, a request says so and can become a to-do', async () => {
    stage.model.will(DOWN, DOWN);
    const answer = await me.says('the fern, you know?');
    expect(answer.shows).toContain('openai/scripted refused');
    await me.clicks(answer, 'Add as a to-do');
    expect((await me.runs('/todo list')).shows).toContain('the fern');
  });

  test('what the rules can read never calls a model, nor does its reminder', async () => {
    for (const text of ['remind me to stretch in 5 minutes', 'write notes.txt tomorrow', 'thanks']) {
      await me.says(text);
    }
    await stage.bot.travelTo(new Date(stage.bot.clock.now().getTime() + 360_000).toISOString());
    expect(me.sees().at(-1)?.shows).toContain('stretch');
    expect(await outcomes()).toEqual([]);
  });

  test('a to-do that the rules cannot read is added by the model, with the usual receipt', async () => {
    stage.model.will(
      calls('todos.add', { todos: [{ title: 'Renew the passport', due: 'Thursday 3pm' }] }),
      'It will now.',
    );
    expect((await me.says('ugh, is that passport thing ever going to happen?')).shows).toMatch(
      /^Added.*Renew the passport.*Oct 22 15:00.*Undo/s,
    );
  });

  test.each(["I've set a reminder for you.", '好的，已为你设置提醒。'])(
    'a model that only ever says "%s" changes nothing, and the receipt shows it',
    async (claim) => {
      stage.model.will(claim);
      const answer = await me.says('the fern, you know?');
      expect(answer.shows).toMatch(
        /^The model’s answer below speaks of a change[\s\S]*Nothing was changed\.[\s\S]*Add as a to-do/,
      );
      expect(answer.text).toBe('Nothing was changed.');
    },
  );

  test('a secret in a request does not reach the model', async () => {
    stage.model.will('No.');
    await me.says('is scripted-anthropic-key a good key?');
    expect(stage.model.requests.map(({ text }) => /is (\S+) a good key/.exec(text)?.[1])).toEqual(['[hidden]']);
  });

  test('a model that says nothing usable is given up on', async () => {
    stage.model.will('', '<think>hm', '{"name": "ask_person", "arguments": {}}');
    expect((await me.says('what colour is the sky?')).shows).toMatch(/3 answers in a row[\s\S]*Nothing was changed/);
  });

  const look = calls('files.list');
  test.each([
    ['6 model turns', ['a', 'b', 'c', 'd', 'e', 'f'].map((path) => calls('files.list', { path }))],
    ['500,000 tokens', [{ ...look, usage: { input: 500_000, output: 1 } }]],
    ['1 US dollars', [{ ...look, usage: { input: 1, output: 70_000 } }]],
  ])('a task stops at its limit of %s', async (limit, replies) => {
    stage.model.will(...replies);
    expect((await me.says('what is there?')).shows).toContain(`limit of ${limit}`);
  });

  test('Cancel ends a call under way', async () => {
    await stage.bot.stop();
    await stage.bot.start({ cardAfterMs: 0 });
    stage.model.will({ calls: [plan(['Think', 'Tell'])] }, { hang: true });
    await stage.bot.slack.say({ user: me.id, channel: me.dm, text: 'what is it all for?' });
    await until(() => stage.model.requests.length === 2);
    const message = await until(() => me.sees().find(({ shows }) => shows.includes('Cancel')));
    await me.clicks(message, 'Cancel');
    await until(async () => (await outcomes()).length === 2);
    expect(await outcomes()).toEqual(['done', 'cancelled']);
    await stage.bot.stop();
    await stage.bot.start();
  });

  test('/errand cost shows a person their own use, and an admin the workspace', async () => {
    expect((await me.runs('/errand cost')).shows).toContain('No model calls so far');
    stage.model.will({ ...calls('files.list'), usage: { input: 10_000, output: 2000 } }, DOWN, 'Blue.');
    await me.says('what colour is the sky?');
    const { shows } = await me.runs('/errand cost');
    expect(shows).toMatch(/Today.+openai\/scripted.+1 \(\+1 failed\).+12,000.+0\.0600/);
    expect(shows).toMatch(/anthropic\/spare\W+Calls: 1\W+Tokens: 120\W+Cost: no price/);
    expect(shows).not.toContain('workspace');
    expect((await stage.bot.person('U0BERLIN').runs('/errand cost')).shows).toMatch(
      /The whole workspace[\s\S]*openai\/scripted/,
    );
  });
});

test('with no model, an open-ended request says what can be done and how to set one', async () => {
  const bot = await startBot();
  try {
    const { shows } = await bot.newPerson().says('Search the docs folder for MCP and write me a summary');
    expect(shows).toMatch(/to-dos and reminders[\s\S]*ERRAND_MODEL[\s\S]*Add as a to-do/);
  } finally {
    await bot.close();
  }
});
