import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { saveMessages } from '../../../src/core/outbox/store.ts';
import { textView } from '../../../src/core/types/view.ts';
import { type Bot, GENERAL, startBot, type Teammate, until } from '../../support/bot.ts';

let bot: Bot;
let person: Teammate;

const say = (text: string, channel = person.dm) => bot.slack.say({ user: person.id, channel, text });
const stored = async () =>
  (await bot.db.selectFrom('todos').select('title').where('list', '=', person.id).orderBy('number').execute()).map(
    ({ title }) => title,
  );
const ready = async () => (await fetch(`${bot.url}/readyz`)).status;

/** Every write of a task fails while `work` runs. */
async function withTasksDown(work: () => Promise<void>) {
  await sql`alter table tasks rename to tasks_away`.execute(bot.db);
  try {
    await work();
  } finally {
    await sql`alter table tasks_away rename to tasks`.execute(bot.db);
  }
}

describe.each(['socket', 'http'] as const)('coming in over %s', (mode) => {
  beforeAll(async () => {
    bot = await startBot({ mode, settings: { requestsPerMinute: 20 } });
  });
  afterAll(() => bot.close());
  beforeEach(() => {
    person = bot.newPerson();
  });

  test('a mention that arrives as message and app_mention, then again as a retry, is one task and one answer', async () => {
    const { ts } = await say('@errand add milk', GENERAL);
    await bot.slack.redeliver(ts);
    await bot.idle();
    await bot.slack.redeliver(ts);
    await bot.idle();
    expect(await stored()).toEqual(['milk']);
    expect(person.sees({ channel: GENERAL, threadTs: ts })).toHaveLength(1);
  });

  test.each([true, false])('a message edited to add the mention is served once (in a thread: %s)', async (inThread) => {
    const threadTs = inThread ? (await say('@errand add bread', GENERAL)).ts : undefined;
    await bot.idle();
    const { ts } = await bot.slack.say({ user: person.id, channel: GENERAL, threadTs, text: 'add milk' });
    await bot.idle();
    const edit = () => bot.slack.edit({ channel: GENERAL, ts, text: '@errand add milk' });
    expect(await person.answersTo(edit)).toMatchObject([{ text: 'Added: milk' }]);
  });

  test("Errand's own posts and edits start nothing", async () => {
    await person.clicks(await person.says('add milk'), 'Undo');
    await person.says('list');
    const tasks = await bot.db
      .selectFrom('tasks')
      .select('person')
      .where('person', 'in', [person.id, bot.slack.botUserId])
      .execute();
    expect(tasks).toHaveLength(3);
  });

  test('an event that cannot be saved gets no ack, and its retry is served', async () => {
    await withTasksDown(async () => expect((await say('add milk')).acked).toBe(false));
    await until(() => person.sees({ channel: person.dm }).some(({ shows }) => shows.includes('Added')));
    expect(await stored()).toEqual(['milk']);
  });

  test('a command or a click that cannot be saved is told so', async () => {
    const receipt = await person.says('add milk');
    await withTasksDown(async () => {
      await bot.slack.command({ user: person.id, channel: person.dm, command: '/todo', text: 'add bread' });
      await bot.slack.click({ user: person.id, message: receipt, label: 'Undo' });
      await until(() => person.sees().filter(({ shows }) => shows.includes('Nothing was saved')).length === 2);
      expect(person.sees().filter(({ shows }) => shows.startsWith('“Undo”: Nothing was saved'))).toHaveLength(1);
    });
    await bot.idle();
    expect(await stored()).toEqual(['milk']);
  });

  (process.env.ERRAND_TEST_DATABASE_URL ? test : test.skip)(
    'a command whose connection is lost is not said to be unsaved',
    async () => {
      await sql`
      create function hang_up() returns trigger language plpgsql as $$
      begin perform pg_terminate_backend(pg_backend_pid()), pg_sleep(1); return null; end $$`.execute(bot.db);
      await sql`create trigger hang_up after insert on tasks execute function hang_up()`.execute(bot.db);
      await bot.slack.command({ user: person.id, channel: person.dm, command: '/todo', text: 'add bread' });
      const { shows } = await until(() => person.sees({ channel: person.dm })[0]);
      await sql`drop function hang_up cascade`.execute(bot.db);
      expect(shows).toContain('I cannot tell whether that was saved');
    },
  );

  test('over the limit of requests, each further one is refused, and Slack is asked once who the person is', async () => {
    await Promise.all(Array.from({ length: 22 }, (_, number) => say(`add read chapter ${number}`)));
    await bot.idle();
    expect(await stored()).toHaveLength(20);
    expect(person.sees().filter(({ shows }) => shows.includes('20 requests a minute'))).toHaveLength(2);
    expect(
      bot.slack.calls.filter(({ method, args }) => method === 'users.info' && args.user === person.id),
    ).toHaveLength(1);

    bot.setTime(new Date(bot.clock.now().getTime() + 61_000).toISOString());
    expect((await person.says('add one more')).shows).toContain('Added');
  });

  test('a message over 40,000 characters is refused', async () => {
    await bot.slack.say({ user: person.id, channel: person.dm, text: `add ${'x'.repeat(40_000)}`, raw: true });
    await bot.idle();
    expect(person.sees({ channel: person.dm })).toMatchObject([
      { shows: expect.stringContaining('40,000 characters') },
    ]);
    expect(await stored()).toEqual([]);
  });

  if (mode === 'http') {
    test('a wrong signature gets 401, and the health checks need none', async () => {
      const event = { type: 'message', channel: person.dm, user: person.id, text: 'add milk', ts: '1.1' };
      const headers = {
        'content-type': 'application/json',
        'x-slack-request-timestamp': String(Math.floor(Date.now() / 1000)),
        'x-slack-signature': `v0=${'0'.repeat(64)}`,
      };
      const response = await fetch(`${bot.url}/slack/events`, {
        method: 'POST',
        headers,
        body: JSON.stringify({ event }),
      });
      expect(response.status).toBe(401);
      expect([(await fetch(`${bot.url}/healthz`)).status, await ready()]).toEqual([200, 200]);
      expect(await stored()).toEqual([]);
    });
  } else {
    test('a socket that stays open but delivers nothing is replaced, and /readyz says so meanwhile', async () => {
      bot.slack.silenceSockets();
      await until(async () => (await ready()) === 503, '/readyz to fail');
      await until(async () => (await ready()) === 200, '/readyz to recover', 50_000);
      expect((await person.says('add milk')).shows).toContain('Added');
    });
  }
});

describe('going out', () => {
  beforeAll(async () => {
    bot = await startBot();
  });
  afterAll(() => bot.close());
  beforeEach(() => {
    person = bot.newPerson();
    bot.slack.clearFaults();
  });

  test.each([
    { kind: 'drop_reply' },
    { kind: 'drop_request' },
    { kind: 'http_500' },
    { kind: 'error', error: 'internal_error' },
    { kind: 'rate_limit', retryAfter: 1 },
  ] as const)('after $kind the answer shows once, in a thread and at the top level', async (fault) => {
    bot.slack.fail({ method: 'chat.postMessage', ...fault });
    await person.says('add milk');
    bot.slack.fail({ method: 'chat.postMessage', ...fault });
    await person.runs('/todo list');
    expect(person.sees().map(({ shows }) => shows.split(/\s/)[0])).toEqual(['Added', 'Open']);
  });

  test('a look-up that keeps failing does not hold the conversation up for good', async () => {
    bot.slack.fail({ method: 'chat.postMessage', kind: 'drop_request' });
    bot.slack.fail({ method: 'conversations.history', kind: 'http_500', times: 99 });
    expect((await person.runs('/todo add milk')).shows).toContain('Added');
  });

  test('stopping sends the replies that are ready', async () => {
    bot.slack.fail({ method: 'chat.postMessage', kind: 'delay', ms: 1000 });
    for (const text of ['add apples', 'add bread'])
      await bot.slack.command({ user: person.id, channel: person.dm, command: '/todo', text });
    const waiting = bot.db.selectFrom('outbox').select('id').where('person', '=', person.id);
    await until(async () => (await waiting.execute()).length === 2);
    await bot.stop();
    const sent = person.sees({ channel: person.dm });
    await bot.start();
    expect(sent).toHaveLength(2);
  });

  test('a first send that arrives after the second is deleted', async () => {
    bot.slack.fail({ method: 'chat.postMessage', kind: 'late', ms: 1500 });
    await person.says('add milk');
    await until(() =>
      bot.slack.calls.some(({ method, args }) => method === 'chat.delete' && args.channel === person.dm),
    );
    expect(person.sees()).toHaveLength(1);
  });

  test('an edit that arrives after a newer one is put right', async () => {
    const message = { id: `late:${person.id}`, workspace: bot.slack.teamId, person: person.id, taskId: null };
    const show = async (text: string) => {
      const address = { kind: 'direct' } as const;
      await saveMessages(bot.db, [{ ...message, lane: message.id, address, urgency: 'reply', view: textView(text) }]);
      await bot.idle();
    };
    await show('first');
    bot.slack.fail({ method: 'chat.update', channel: person.dm, kind: 'late', ms: 4000 });
    await show('second');
    await show('third');
    const seconds = () => bot.slack.calls.filter(({ ok, args }) => ok && args.text === 'second');
    await until(() => seconds().length === 2, 'the late edit');
    await until(() => person.sees({ channel: person.dm })[0].shows === 'third', 'the newest version to be back');
    expect(person.sees({ channel: person.dm })).toHaveLength(1);
  });

  test('so is one that a dead sender may have left on the way', async () => {
    const { ts } = await person.says('add milk');
    const edits = () => bot.slack.calls.filter(({ method, args }) => method === 'chat.update' && args.ts === ts);
    await sql`
      update outbox set version = version + 1, due_at = now(), lease = gen_random_uuid(), leased_until = now()
      where ts = ${ts}`.execute(bot.db);
    await until(() => edits().length >= 2, 'the edit to be made again');
    expect(person.sees({ channel: person.dm })).toHaveLength(1);
  });

  test('a 429 holds back that channel alone, and its messages keep their order', async () => {
    bot.slack.fail({ method: 'chat.postMessage', channel: person.dm, kind: 'rate_limit', retryAfter: 3 });
    for (const text of ['add apples', 'add bread'])
      await bot.slack.command({ user: person.id, channel: person.dm, command: '/todo', text });
    const other = bot.newPerson();
    await bot.slack.say({ user: other.id, channel: other.dm, text: 'add milk' });
    await bot.idle();
    const posts = bot.slack.calls.filter(
      ({ method, args }) => method === 'chat.postMessage' && [person.dm, other.dm].includes(args.channel),
    );
    expect(posts.filter(({ ok }) => !ok)).toHaveLength(1);
    expect(posts.filter(({ ok }) => ok).map(({ args }) => args.text)).toEqual([
      'Added: milk',
      'Added: apples',
      'Added: bread',
    ]);
  });

  test('a private answer that cannot be shown in the channel comes as a DM', async () => {
    bot.slack.fail({ method: 'chat.postEphemeral', kind: 'error', error: 'user_not_in_channel' });
    expect(await person.says('@errand list', { channel: GENERAL })).toMatchObject({ channel: person.dm });
  });

  test('when Slack cannot say who the person is, the task waits and never guesses the zone', async () => {
    bot.slack.fail({ method: 'users.info', kind: 'rate_limit', retryAfter: 1 });
    await say('add call the bank tomorrow 10am');
    expect(
      (await until(() => person.sees({ channel: person.dm }).find(({ shows }) => shows.includes('Added')))).shows,
    ).toContain('10:00 (America/New_York)');
  });
});
