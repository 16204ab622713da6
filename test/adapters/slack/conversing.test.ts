import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { buildManifest } from '../../../src/adapters/slack/manifest.ts';
import { SUGGESTED_PROMPTS } from '../../../src/dev/sandbox/model.ts';
import { defineHook, defineWorkflow, type StepContext, textView } from '../../../src/index.ts';
import { type Bot, GENERAL, startBot, type Teammate, until } from '../../support/bot.ts';
import { hurry } from '../../support/refusals.ts';
import { ticketServer } from '../../support/tickets.ts';

type Step = (task: StepContext) => unknown;

let bot: Bot;
let me: Teammate;
let steps: Step[];
let thread: { channel: string; threadTs: string };
let guarded = false;
let started = 0;

const chat = defineWorkflow({
  name: 'chat',
  version: 1,
  title: 'Chat',
  trigger: /^chat$/,
  command: 'chat',
  audience: 'origin',
  converses: true,
  start: 'turn',
  states: { turn: { label: 'Think', run: (task, { n = 0 }) => steps[n](task) } },
});
const codeName = defineHook({
  name: 'code-name',
  tier: 'business',
  on: 'beforeOutput',
  when: () => guarded,
  run: ({ value }) => (JSON.stringify(value).includes('Blue Falcon') ? { refuse: 'That is not public.' } : undefined),
});

const next = (n: number) => ({ next: 'turn', data: { n } });
const shown = () => me.sees(thread).map(({ shows }) => shows);
const status = () => bot.slack.messages(thread)[0].agentStatus;
const sees = (text: string) => until(() => me.sees(thread).find(({ shows }) => shows.includes(text)), text);
const calls = (method: string) => bot.slack.calls.filter((call) => call.method === method);
const later = (minutes: number) => bot.setTime(new Date(bot.clock.now().getTime() + minutes * 60_000).toISOString());

/** Also calls off the later checks of earlier statuses, which would be counted, or use up a fault. */
async function forgetCalls(): Promise<void> {
  await sql`delete from outbox where address->>'inDoubt' = 'true'`.execute(bot.db);
  bot.slack.calls.length = 0;
}

async function ask(...given: Step[]): Promise<void> {
  steps = given;
  const text = thread.channel === me.dm ? 'chat' : '@errand chat';
  thread.threadTs = (await bot.slack.say({ user: me.id, channel: thread.channel, text })).ts;
}

/** A step that the test drives, as a model would. */
function model() {
  const begun = Promise.withResolvers<StepContext>();
  const outcome = Promise.withResolvers<unknown>();
  const step: Step = (task) => {
    begun.resolve(task);
    task.signal.addEventListener('abort', () => outcome.reject(task.signal.reason));
    return outcome.promise;
  };
  return {
    step,
    writes: async (text: string) => (await begun.promise).stream(text),
    async ends(how: unknown) {
      await begun.promise;
      if (how instanceof Error) outcome.reject(how);
      else outcome.resolve(how);
      await bot.idle();
    },
  };
}

async function streaming(text = 'First words ') {
  const writer = model();
  await ask(writer.step);
  await writer.writes(text);
  return { ...writer, message: await sees(text.split(' ')[0]) };
}

beforeAll(async () => {
  bot = await startBot({ workflows: [chat], hooks: [codeName], servers: [ticketServer(() => {})] });
});
afterAll(() => bot.close());
beforeEach(async () => {
  // Refusals are forgotten, and a restart gives the streams a new budget.
  started += calls('chat.startStream').length;
  if (started > 10) started = await bot.restart().then(() => 0);
  later(11);
  bot.slack.clearFaults();
  bot.slack.setTrouble({ noAgentFeatures: false });
  await forgetCalls();
  guarded = false;
  me = bot.newPerson();
  thread = { channel: me.dm, threadTs: '' };
});

describe('a task that converses', () => {
  test('shows the status, streams, and ends as one message with thumbs', async () => {
    const { writes, ends, message } = await streaming();
    await until(() => status() === 'processing', 'the status');
    await writes('First words and more ');
    expect(await sees('and more')).toMatchObject({ ts: message.ts, stream: 'in_progress' });
    await ends({ done: 'The answer' });

    expect(me.sees(thread)).toMatchObject([{ ts: message.ts, shows: 'The answer', stream: 'completed' }]);
    expect(calls('chat.postMessage')).toEqual([]);
    await until(() => status() === 'active', 'the status to end');
    expect((await me.clicks(me.sees(thread)[0], 'Helpful')).shows).toContain('Noted as helpful');
  });

  test('puts what it says, then the card, then the answer, and waits for a person in between', async () => {
    const first = model();
    const write: Step = async (task) => {
      await task.call('tickets.open', { title: 'one' });
      await task.ask({ view: textView('Go on?'), choices: [{ value: 'yes', label: 'Yes' }] });
      return next(2);
    };
    const speak: Step = async (task) => {
      const outcome = await first.step(task);
      task.say(textView('I will open one.'));
      return outcome;
    };
    await ask(speak, write, () => ({ done: 'Opened.' }));
    await first.writes('I will ');
    await sees('I will');
    await first.ends(next(1));
    await until(() => status() === 'suspended', 'the status to wait');
    await me.clicks(await sees('Go on?'), 'Yes');

    expect(shown()[0]).toBe('I will open one.');
    expect(shown()[1]).toMatch(/^Chat\n.*tickets\.open.*Details/s);
    expect(shown().at(-1)).toBe('Opened.');
    await until(() => status() === 'active', 'the status to end');
  });

  test('moves the answer below a card that came after its stream', async () => {
    await ask(async (task) => {
      task.stream('Looking now ');
      await until(() => me.sees({ channel: me.dm }).length > 0, 'the stream');
      await task.call('tickets.open', { title: 'one' });
      return { done: 'Opened.' };
    });
    await bot.idle();
    expect(shown()).toEqual([expect.stringContaining('tickets.open'), 'Opened.']);
  });

  test.each([[{ done: null }], [next(1)]])('removes text that nothing takes the place of: %j', async (outcome) => {
    const { ends } = await streaming();
    steps.push(() => ({ done: null }));
    await ends(outcome);
    expect(shown()).toEqual([]);
  });

  test('keeps the text of a step that fails', async () => {
    await (await streaming()).ends(new Error('The model is down.'));
    expect(shown()).toEqual(['First words\nThis answer was cut short.', expect.stringContaining('The model is down.')]);
    await until(() => status() === 'active', 'the status to end');
  });

  test('Retry leaves one whole answer, and not the text that was cut short', async () => {
    await (await streaming()).ends(new Error('The model is down.'));
    steps[0] = () => ({ done: 'First words, and the rest.' });
    await bot.slack.click({ user: me.id, message: await sees('Retry'), label: 'Retry' });
    await bot.idle();
    expect(shown()).toEqual(['First words, and the rest.']);
  });

  test('is cancelled by its own person’s Stop, and not by another’s', async () => {
    me = bot.person('U0BERLIN');
    thread.channel = GENERAL;
    const { writes } = await streaming();
    await until(() => status() === 'processing', 'the status');
    await bot.slack.pressStop({ user: 'U0NEWYORK', ...thread });
    await writes('First words go on ');
    await sees('go on');
    await bot.slack.pressStop({ user: me.id, ...thread });
    await bot.idle();
    expect(shown()).toEqual(['First words go on\nThis answer was cut short.', expect.stringContaining('cancelled')]);
    await until(() => status() === 'active', 'the status to end');
  });

  test('answers a command on its card, or below it once it has streamed', async () => {
    steps = [() => ({ done: 'At once' })];
    expect(await me.answersTo(() => me.runs('/errand chat'))).toMatchObject([{ shows: 'At once' }]);

    const { step, writes, ends } = model();
    steps = [step];
    await bot.slack.command({ user: me.id, channel: me.dm, command: '/errand', text: 'chat' });
    await writes('First words ');
    thread.threadTs = (
      await until(() => me.sees({ channel: me.dm }).find(({ stream }) => stream), 'the stream')
    ).thread_ts;
    await ends({ done: 'The answer' });
    expect(shown()).toEqual([expect.stringMatching(/^Chat\n✓ Think/), 'The answer']);
  });
});

describe('what is streamed', () => {
  test('has no half-written secret, no ping and no live link', async () => {
    const start = 'Hello <!here> @channel [bank](https://evil.example/a) https://evil.example/b key';
    const { writes, ends, message } = await streaming(`${start} ghp_abcdefghij`);
    await writes(`${start} ghp_abcdefghijklmnopqrstuvwxyz done `);
    expect(await sees('[hidden] done')).toMatchObject({ ts: message.ts, pings: [], mentions: [], unfurls: false });
    await ends({ done: null });
    expect(JSON.stringify(bot.slack.calls)).not.toMatch(/ghp_|evil\.example/);
  });

  test('has nothing of a phrase that a hook refuses', async () => {
    guarded = true;
    const { ends } = await streaming('Here it is. The name is Blue ');
    await ends({ done: 'Here it is. The name is Blue Falcon.' });
    expect(shown()).toEqual(['That is not public.']);
    expect(JSON.stringify(bot.slack.calls)).not.toContain('Blue');
  });
});

describe('when Slack does not stream', () => {
  test('a workspace without agent features gets the card, edits and plain buttons, and is not asked twice', async () => {
    bot.slack.setTrouble({ noAgentFeatures: true });
    for (const round of [1, 2]) {
      await forgetCalls();
      const { step, writes, ends } = model();
      await ask(step);
      await sees('Cancel');
      await writes('First words ');
      await sees('First words');
      await writes('First words and more ');
      await sees('and more');
      await ends({ done: 'The answer' });
      expect(shown()).toEqual(['The answer\nHelpful\nNot helpful']);
      expect(bot.slack.calls.some(({ ok }) => !ok)).toBe(round === 1);
    }
    expect(await bot.db.selectFrom('outbox').select('id').where('error', 'is not', null).execute()).toEqual([]);
  });

  test.each([
    ['the text begins anew', () => {}, 'Other words '],
    ['the stream has died', () => later(6), 'First words Other '],
    [
      'an append gets no answer',
      () => bot.slack.fail({ method: 'chat.appendStream', kind: 'drop_reply' }),
      'First words Other ',
    ],
  ])('edits take over when %s', async (_when, happen, text) => {
    const { writes, ends, message } = await streaming();
    happen();
    await writes(text);
    await until(() => calls('chat.update').length > 0, 'an edit');
    expect(shown()).toEqual([text.trim()]);
    await ends({ done: 'The answer' });
    expect(me.sees(thread)).toMatchObject([{ ts: message.ts, shows: 'The answer' }]);
  });

  test.each([
    { method: 'chat.startStream', kind: 'drop_reply' },
    { method: 'chat.startStream', kind: 'rate_limit', retryAfter: 60 },
    { method: 'chat.stopStream', kind: 'error', error: 'something_new', times: 99 },
  ] as const)('$kind of $method still ends as one whole message', async (fault) => {
    bot.slack.fail(fault);
    await (await streaming()).ends({ done: 'The answer' });
    expect(me.sees(thread).map(({ shows, stream }) => [shows, stream])).toEqual([['The answer', undefined]]);
  });

  test('a step that runs again in another worker goes on in the same message', async () => {
    const { message } = await streaming();
    steps = [() => ({ done: 'Other words' })];
    // As after a crash: the worker has lost the task, and its job is gone.
    await bot.db
      .updateTable('tasks')
      .set((task) => ({ attempt: task('attempt', '+', 1), status: 'queued', jobId: null }))
      .where('person', '=', me.id)
      .execute();
    await bot.restart();
    await bot.idle();
    expect(me.sees(thread)).toMatchObject([{ ts: message.ts, shows: 'Other words', stream: 'completed' }]);
    await until(() => status() === 'active', 'the status to end');
  });
});

test('the manifest declares an agent only when asked, with the prompts that the sandbox shows', () => {
  expect(JSON.stringify(buildManifest('Errand', null))).not.toMatch(/agent_|assistant:write/);
  expect(buildManifest('Errand', null, undefined, true)).toMatchObject({
    features: { agent_view: { suggested_prompts: SUGGESTED_PROMPTS } },
    oauth_config: { scopes: { bot: expect.arrayContaining(['assistant:write']) } },
    settings: { event_subscriptions: { bot_events: expect.arrayContaining(['agent_session_stopped']) } },
  });
});

test('a status that Slack refuses for a while is put right afterwards', async () => {
  const { ends } = await streaming();
  await until(() => status() === 'processing', 'the status');
  bot.slack.fail({ method: 'agents.sessions.setStatus', kind: 'error', error: 'team_added_to_org', times: 5 });
  await ends({ done: 'The answer' });
  await sees('The answer');
  await hurry(bot, () => calls('agents.sessions.setStatus').length > 6 && status() === 'active');
  expect(status()).toBe('active');
});

describe('a status that lands after the task has ended is put right, across an outage and a restart', () => {
  const LATE_MS = 1500;
  const comesToRest = async () => {
    await until(() => status() === 'active', 'the end of the task');
    bot.slack.fail({ method: 'agents.sessions.setStatus', kind: 'http_500', times: 999 });
    await sleep(LATE_MS);
    await bot.restart();
    bot.slack.clearFaults();
    await hurry(bot, () => status() === 'active');
    expect(status()).toBe('active');
  };

  test('when it was set by itself', async () => {
    bot.slack.fail({ method: 'agents.sessions.setStatus', kind: 'late', ms: LATE_MS });
    await ask(() => ({ done: 'The answer' }));
    await comesToRest();
  });

  test('when the bot that set it is gone before Slack answers', async () => {
    bot.slack.fail({ method: 'agents.sessions.setStatus', kind: 'delay', ms: 2 * LATE_MS });
    await ask(() => ({ done: 'The answer' }));
    await until(() => status() === 'active', 'the end of the task');
    await bot.restart();
    await until(
      () => calls('agents.sessions.setStatus').some(({ args }) => args.status === 'processing'),
      'the late call',
    );
    await hurry(bot, () => status() === 'active');
    expect(status()).toBe('active');
  });

  test('when it came with the end of a stream', async () => {
    const first = model();
    await ask(first.step, () => sleep(LATE_MS / 3).then(() => ({ done: 'The answer' })));
    await first.writes('First words ');
    await sees('First');
    bot.slack.fail({ method: 'chat.stopStream', kind: 'delay', ms: LATE_MS });
    void first.ends(next(1)).catch(() => {});
    await comesToRest();
  });
});
