import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { buttonLabels, type Sandbox, startSandbox, visibleText } from '../../../src/dev/sandbox/index.ts';
import { until } from '../../support/bot.ts';
import { createTestDatabase, type TestDatabase } from '../../support/database.ts';
import { CLI, launch, slackEnv } from '../../support/process.ts';

jest.setTimeout(120_000);

let slack: Sandbox;
let database: TestDatabase;
let bot: ReturnType<typeof launch>;

beforeAll(async () => {
  [slack, database] = await Promise.all([startSandbox({ retryDelaysMs: [] }), createTestDatabase()]);
});
afterAll(async () => {
  await bot?.kill('SIGKILL');
  await slack.close();
  await database.drop();
});

const journal = () => join(database.env.ERRAND_HOME, 'journal');

async function start(args = [CLI, 'start'], env = {}) {
  await bot?.kill('SIGKILL');
  bot = launch(args, { ...database.env, ...slackEnv(slack), JOURNAL: journal(), ...env });
  await bot.prints(/Errand is ready/);
}

function person(user: string) {
  slack.addPerson({ id: user, name: user.toLowerCase(), tz: 'UTC' });
  const channel = slack.dmChannel(user);
  const answers = () => slack.messages({ channel, fromBot: true });
  const sees = (pattern: RegExp) =>
    until(() => answers().find((message) => pattern.test(visibleText(message))), `${pattern}`, 60_000);
  return {
    user,
    answers,
    sees,
    say: (text: string) => slack.say({ user, channel, text }),
    run: (text: string) => slack.command({ user, channel, command: '/todo', text }),
    async list() {
      await this.run('list');
      return visibleText(await sees(/Open to-dos|Nothing on the list/));
    },
  };
}

const calledSince = (from: number, method: string) => slack.calls.slice(from).some((call) => call.method === method);

// One kill serves three people, since each restart costs seconds.
test('SIGKILL after the ack, while waiting for approval and while posting loses and doubles nothing', async () => {
  await start();
  const [acked, approving, posting] = [person('U0ACKED'), person('U0APPROVING'), person('U0POSTING')];
  await approving.say('add old report');
  await approving.sees(/Added/);
  await approving.run('delete old report');
  const approval = await approving.sees(/Delete this to-do/);

  // Slack takes the reply, and the bot dies before it can find that out.
  slack.fail({ method: 'chat.postMessage', channel: slack.dmChannel(posting.user), kind: 'drop_reply' });
  slack.fail({ method: 'conversations.replies', kind: 'delay', ms: 30_000, times: 9 });
  await posting.say('add water the plants');
  await posting.sees(/Added/);
  slack.fail({ method: 'users.info', kind: 'delay', ms: 30_000 });
  expect((await acked.say('add buy milk')).acked).toBe(true);
  await bot.kill('SIGKILL');
  expect(acked.answers()).toEqual([]);

  slack.clearFaults();
  const callsBefore = slack.calls.length;
  await start();
  await slack.click({ user: approving.user, message: approval, label: 'Delete' });
  await Promise.all([acked.sees(/Added.*buy milk/s), approving.sees(/Deleted/)]);
  await until(() => calledSince(callsBefore, 'conversations.replies'), 'the look-up of the unsure reply');

  expect((await acked.list()).match(/buy milk/g)).toHaveLength(1);
  expect((await posting.list()).match(/water the plants/g)).toHaveLength(1);
  expect(await approving.list()).toContain('Nothing on the list');
  expect([acked, posting, approving].map((someone) => someone.answers().length)).toEqual([2, 2, 3]);
});

test('SIGKILL mid-step, once the to-do is stored, ends with one to-do and one receipt', async () => {
  await start(['test/support/dying-bot.ts'], { DIE: '1' });
  const adding = person('U0ADDING');
  await adding.say('add renew the passport');
  expect(await bot.exited).toBe('SIGKILL');

  await start();
  await adding.sees(/Added.*#1.*✓ Create/s);
  expect((await adding.list()).match(/renew the passport/g)).toHaveLength(1);
  expect(adding.answers()).toHaveLength(2);
});

test('a write that kills the bot is not replayed: the person is asked, and finished steps do not run again', async () => {
  await start(['test/support/dying-bot.ts'], { DIE: '1' });
  const opening = person('U0OPENING');
  await opening.say('ticket restart the bot');
  expect(await bot.exited).toBe('SIGKILL');

  await start(['test/support/dying-bot.ts']);
  const question = await opening.sees(/cannot tell whether this happened/);
  expect(buttonLabels(question)).toEqual(['It happened', 'Retry', 'Skip']);
  await slack.click({ user: opening.user, message: question, label: 'It happened' });
  await opening.sees(/Ticket assumed/);
  expect(readFileSync(journal(), 'utf8')).toBe('prepared\nopened restart the bot\n');
});

test('SIGTERM lets the task in hand reach a checkpoint, and exits with 0', async () => {
  await start();
  const leaving = person('U0LEAVING');
  slack.fail({ method: 'users.info', kind: 'delay', ms: 500 });
  await leaving.say('add lock the door');
  expect(await bot.kill('SIGTERM')).toBe(0);
  expect(bot.output()).not.toContain(slack.botToken);

  await start();
  await leaving.sees(/Added.*lock the door/s);
  expect(leaving.answers()).toHaveLength(1);
});

test('an answer that is killed as its stream starts ends as one whole message', async () => {
  const me = person('U0STREAM');
  await start(['test/support/dying-bot.ts'], { DIE: '1' });
  const streaming = Promise.withResolvers<void>();
  const stopListening = slack.onChange(() => me.answers().some(({ stream }) => stream) && streaming.resolve());
  const { ts } = await me.say('talk');
  await streaming.promise;
  stopListening();
  await start(['test/support/dying-bot.ts']);

  await me.sees(/The whole answer/);
  await until(() => slack.messages({ threadTs: ts })[0].agentStatus === 'active', 'the status to end');
  await until(() => me.answers().length === 1, 'one message');
  expect(me.answers().map(visibleText)).toEqual(['The whole answer']);
  expect(me.answers()[0].stream).not.toBe('in_progress');
});
