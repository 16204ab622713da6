import { expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { until } from '../../support/bot.ts';
import { bot, later, person, ran, say, script, sees, titles, useEngine } from './support.ts';

useEngine();

test('a slow task has one card, which shows each step and then becomes the answer', async () => {
  const held = Promise.withResolvers<string>();
  script.middle = () => held.promise;
  await say('run three');
  expect(buttonLabels(await sees(/✓ First.*\d ms.*⏳ Second/s))).toEqual(['Details', 'Cancel']);
  held.resolve('Finally');
  await bot.idle();
  expect(person.sees().map(({ shows }) => shows)).toEqual([expect.stringMatching(/^Finally.*✓ Third/s)]);
});

test('the end of a task over a minute long is a new message in its thread', async () => {
  const held = Promise.withResolvers<string>();
  script.middle = () => held.promise;
  const { ts } = await say('run three');
  await sees(/⏳ Second/);
  bot.setTime(later(600_000));
  held.resolve('Finally');
  await bot.idle();
  expect(person.sees({ threadTs: ts }).map(({ shows }) => shows)).toEqual([
    expect.stringContaining('Finally'),
    expect.stringContaining('The three: finished.'),
  ]);
});

test('where the card may not be edited any more, the answer is posted anew', async () => {
  const held = Promise.withResolvers<string>();
  script.middle = () => held.promise;
  await say('run three');
  await sees(/⏳ Second/);
  await until(
    async () => !(await bot.db.selectFrom('outbox').select('id').where('dueAt', 'is not', null).executeTakeFirst()),
  );
  bot.slack.fail({ method: 'chat.update', kind: 'error', error: 'edit_window_closed', times: 99 });
  held.resolve('Finally');
  expect((await sees(/Finally/).finally(() => bot.slack.clearFaults())).edits).toBe(0);
});

test('an edit of a message whose task is still running does not start it a second time', async () => {
  const held = Promise.withResolvers<string>();
  script.middle = () => held.promise;
  const { ts } = await say('run three');
  await bot.slack.edit({ channel: person.dm, ts, text: 'run patient' });
  await sees(/left the edit alone/);
  held.resolve('Finally');
  await bot.idle();
  expect(titles()).toEqual(['open one']);
});

test('a failure shows its cause and the writes made, and Retry goes on from the failed step', async () => {
  script.middle = () => {
    throw new Error('The printer is on fire');
  };
  const card = await person.says('run three');
  expect(card.shows).toMatch(/failed.*The printer is on fire.*Already done.*Open ticket one.*❌ Second/s);

  script.middle = () => 'Put out';
  await person.clicks(card, 'Retry');
  expect((await sees(/Put out/)).ts).toBe(card.ts);
  expect(ran).toEqual(['first', 'second', 'second']);
  expect(titles()).toEqual(['open one']);
  expect((await person.clicks(card, 'Retry')).shows).toContain('already been dealt with');
});

test('a state is retried as often as it says, and no more', async () => {
  script.middle = () => Promise.reject(new Error('Still broken'));
  await say('run patient');
  await sees(/failed.*Still broken/s);
  expect(ran).toEqual(['first', 'second', 'second', 'second']);
});

test('a state that outlasts its time-out fails, and can start no write afterwards', async () => {
  const late = Promise.withResolvers();
  script.middle = (task) => {
    task.signal.addEventListener('abort', () =>
      late.resolve(task.call('tickets.open', { title: 'two' }).catch(() => 'stopped')),
    );
    return new Promise(() => {});
  };
  expect((await person.says('run hasty')).shows).toContain('did not finish within 0.05 s');
  expect(await late.promise).toBe('stopped');
  expect(titles()).toEqual(['open one']);
});

test('Cancel stops a running task and says what it had already done', async () => {
  const held = Promise.withResolvers();
  const tried = Promise.withResolvers();
  script.middle = async (task) => {
    await held.promise;
    tried.resolve(await task.call('tickets.open', { title: 'two' }).catch(() => 'stopped'));
  };
  await say('run three');
  await bot.slack.click({ user: person.id, message: await sees(/⏳ Second/), label: 'Cancel' });
  held.resolve(null);
  expect(await tried.promise).toBe('stopped');
  await sees(/cancelled.*Already done.*Open ticket one/s);
  expect(titles()).toEqual(['open one']);
});

test('a stalled worker that wakes after its task was taken over cannot write', async () => {
  const held = Promise.withResolvers();
  const tried = Promise.withResolvers();
  script.middle = async (task) => {
    await held.promise;
    tried.resolve(await task.call('tickets.open', { title: 'stale' }).catch((error) => error.name));
  };
  await say('run three');
  await sees(/⏳ Second/);
  // What another replica's claim does to the row.
  await sql`update tasks set attempt = attempt + 1 where person = ${person.id}`.execute(bot.db);
  held.resolve(null);
  expect(await tried.promise).toBe('Fenced');
  expect(titles()).toEqual(['open one']);
  await bot.slack.click({ user: person.id, message: await sees(/⏳ Second/), label: 'Cancel' });
});

test('a loop of 80 steps and an answer of 20,000 characters are shown whole', async () => {
  expect((await person.says('run loop')).shows.match(/✓ Count/g)).toHaveLength(80);
  script.middle = () => 'a<b & '.repeat(3400);
  const pages = await person.answersTo(() => say('run three'));
  expect(pages.flatMap(({ shows }) => shows.replaceAll('\n', '').match(/a<b/g))).toHaveLength(3400);
});

test("a person's requests start in order, and a slow one lets the next go", async () => {
  await Promise.all([1, 2, 3, 4, 5].map((number) => say(`add read chapter ${number}`)));
  await bot.idle();
  expect((await person.runs('/todo list')).shows.match(/chapter \d\n#\d/g)).toEqual(
    [1, 2, 3, 4, 5].map((n) => `chapter ${n}\n#${n}`),
  );

  const held = Promise.withResolvers<string>();
  script.middle = () => held.promise;
  await say('run three');
  await say('add overtake the slow task');
  await sees(/Added.*overtake/s);
  held.resolve('Slow one done');
  await sees(/Slow one done/);
});

test('the request, the decision and each step, hook and tool call are traced, and logs carry the task id', async () => {
  await person.says('add trace this tomorrow 10am');
  const traces = await bot.db.selectFrom('traces').selectAll().where('person', '=', person.id).orderBy('id').execute();
  expect(traces.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    'request message',
    'decision todo.add',
    'step understand',
    'step check',
    'tool todos.list',
    'hook beforeTool:near-duplicate',
    'tool todos.add',
    'hook afterTool:non-working-day',
    'step create',
    'hook beforeOutput:redaction',
    'step remind',
    'task todo.add',
  ]);
  expect(JSON.parse(bot.logs.findLast((line) => line.includes('task ended'))).taskId).toBe(traces[0].taskId);
});

test('a secret in an error reaches neither the card nor the log', async () => {
  script.middle = () =>
    Promise.reject(new Error(`Refused ${bot.slack.botToken} at postgres://errand:hunter2@db/errand`));
  const card = await person.says('run three');
  expect(card.shows).toContain('Refused [hidden] at postgres://errand:[hidden]@db/errand');
  expect(bot.logs.join('')).not.toMatch(new RegExp(`hunter2|${bot.slack.botToken}`));
});
