import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import type { TimelineEntry } from '../../src/console/contract.ts';
import { defineHook } from '../../src/core/types/hook.ts';
import { calls, type Stage, setStage } from '../features/assistant/stage.ts';
import { documents, numberOf, presses, REVIEW, versionsOf, withButton } from '../features/drafts/support.ts';
import type { Bot, Teammate } from '../support/bot.ts';
import { CLI, launch } from '../support/process.ts';
import { addCopies } from './history.ts';
import { ADMIN, addAdmin, type Console, flaky, linkFor, signIn } from './support.ts';

const folder = mkdtempSync(join(tmpdir(), 'errand-console-'));
let stage: Stage;
let bot: Bot;
let admin: Console;
let me: Teammate;
let mine: Console;

const noForbidden = defineHook({
  name: 'no-forbidden',
  only: ['todos.add'],
  tier: 'business',
  on: 'beforeTool',
  when: ({ value }) => JSON.stringify(value).includes('forbidden'),
  run: () => ({ refuse: 'That is not allowed here.' }),
});

beforeAll(async () => {
  const config = {
    admins: [ADMIN],
    publish: { folder },
    requestsPerMinute: 1000,
    mcpServers: { broken: { command: process.execPath, args: ['-e', 'console.error("no key"); process.exit(1)'] } },
  };
  stage = await setStage({
    settings: { home: join(folder, 'sandbox') },
    config,
    workflows: [flaky(), documents({ publish: { folder } })],
    hooks: [noForbidden],
  });
  bot = stage.bot;
  admin = await signIn(bot, addAdmin(bot));
});
beforeEach(async () => {
  me = bot.newPerson();
  mine = await signIn(bot, me);
});
afterEach(() => stage.model.verify());
afterAll(async () => {
  await stage.close();
  rmSync(folder, { recursive: true });
});

const latest = async () => mine.get(`tasks/${(await mine.get('tasks')).tasks[0].id}`);
const found = async (query: string, session = mine) =>
  (await session.get(`tasks?${query}`)).tasks.map(({ words }) => words);
const flat = (timeline: TimelineEntry[]) => timeline.flatMap((entry) => [entry, ...(entry.events ?? [])]);

async function asksAnAgent() {
  stage.model.will(calls('files.read', { path: 'docs/gateway.md' }), 'Port 7421.');
  return me.says('Which port does docs/gateway.md name?');
}

describe('tasks', () => {
  test("a member sees their own, and an admin everyone's", async () => {
    await me.runs('/todo Water the ferns');
    const { id } = await latest();
    const other = await signIn(bot, bot.newPerson());
    expect([await found(''), await found('', other), await found('q=ferns', admin)]).toEqual([
      ['Water the ferns'],
      [],
      ['Water the ferns'],
    ]);
    expect([await other.status(`tasks/${id}`), await admin.status(`tasks/${id}`)]).toEqual([404, 200]);
    for (const action of ['cancel', 'retry']) expect((await other.post(`tasks/${id}/${action}`)).status).toBe(404);
    expect((await other.get('stats')).total.done).toBe(0);
  });

  test('search takes every word literally, in any case and script, and looks at causes too', async () => {
    for (const title of ['Cut 50% of R&D <notes>', 'Cut 500 ribbons', '准备项目周报']) await me.runs(`/todo ${title}`);
    await me.says('flaky export');
    expect(await found('q=CUT+50%25')).toEqual(['Cut 50% of R&D <notes>']);
    expect(await found('q=r%26d')).toHaveLength(1);
    expect(await found('q=周报')).toEqual(['准备项目周报']);
    expect([await found('q=warehouse'), await found('status=failed')]).toEqual([['flaky export'], ['flaky export']]);
  });

  test('a timeline has the steps, with their model calls, tool calls and hooks', async () => {
    await asksAnAgent();
    const { timeline, answer, tokens } = await latest();
    const inSteps = timeline.flatMap(({ events = [] }) => events);
    expect(inSteps).toEqual(
      expect.arrayContaining([
        expect.objectContaining({
          kind: 'tool',
          name: 'files.read',
          input: expect.stringContaining('gateway.md'),
          output: expect.stringContaining('7421'),
        }),
        expect.objectContaining({ kind: 'model', input: expect.stringContaining('7421'), output: 'Port 7421.' }),
        expect.objectContaining({ kind: 'hook', name: 'beforeAgent:permissions', outcome: 'allow' }),
      ]),
    );
    expect(timeline.slice(0, 3).map(({ kind }) => kind)).toEqual(['request', 'decision', 'step']);
    expect(timeline.filter(({ kind }) => kind === 'step').map(({ name }) => name)).toEqual(['Work on the request']);
    expect(answer).toContainEqual({ kind: 'markdown', text: 'Port 7421.' });
    expect(tokens).toBeGreaterThan(0);
  });

  test('once retention has taken the traces, its steps and calls still show', async () => {
    await asksAnAgent();
    await bot.db.deleteFrom('traces').where('person', '=', me.id).execute();
    expect(flat((await latest()).timeline)).toContainEqual(
      expect.objectContaining({ name: 'files.read', output: expect.stringContaining('7421') }),
    );
  });

  test("a write shows its result, and a pasted key and Slack's response URL do not show", async () => {
    await me.runs('/todo Rotate xoxb-1234-5678-abcdefgh');
    const task = await latest();
    expect(flat(task.timeline).find(({ name }) => name === 'todos.add').output).toContain('Rotate [hidden]');
    expect(JSON.stringify([task, await mine.get('tasks')])).not.toMatch(/xoxb-1234|responseUrl/);
  });

  test('an unused link to the console is hidden from a model and an admin, in its thread or pasted', async () => {
    const link = await linkFor(me);
    const code = link.split('/').at(-1);
    stage.model.will('It signs you in.');
    await me.replies(me.sees().at(-1), `What is ${link} for?`);
    const { id } = await latest();
    expect(stage.model.requests.at(-1).text).toContain('/console/enter/[hidden]');
    expect(JSON.stringify([await admin.get(`tasks/${id}`), await admin.get('tasks')])).not.toContain(code);
  });

  test('a failed task says why, and Retry finishes it in Slack, once', async () => {
    await me.says('flaky import');
    const { id, status, cause } = await latest();
    expect([status, cause]).toEqual(['failed', 'The warehouse did not answer in 30 s.']);
    expect((await mine.post(`tasks/${id}/retry`)).status).toBe(200);
    expect(me.sees().some(({ shows }) => shows.includes('Fetched.'))).toBe(true);
    const steps = (await latest()).timeline.filter(({ kind }) => kind === 'step');
    expect(steps.map(({ name, outcome }) => `${name} ${outcome}`)).toEqual(['Fetch failed', 'Fetch done']);
    expect((await mine.post(`tasks/${id}/retry`)).status).toBe(409);
  });

  test('an admin cancels a waiting task, and the timeline names them', async () => {
    await me.runs('/todo Keep me');
    await me.runs('/todo delete 1');
    const { id, question } = await latest();
    expect(question.text).toContain('Keep me');
    expect((await admin.post(`tasks/${id}/cancel`)).status).toBe(200);
    const { status, timeline } = await latest();
    expect([status, timeline.at(-1)]).toEqual(['cancelled', expect.objectContaining({ name: 'cancel', by: '@admin' })]);
    expect((await me.runs('/todo list')).shows).toContain('Keep me');
  });

  test('a long history is paged, searched to its start, and counted whole', async () => {
    await me.runs('/todo Feed the cat');
    await addCopies(bot.db, (await latest()).id, { count: 4500, days: 20 });
    const first = await mine.get('tasks');
    expect(first.tasks).toHaveLength(50);
    expect((await found(`before=${first.next}`))[0]).toBe('Feed the cat copy-50.');
    for (const session of [mine, admin]) {
      for (const copy of [1999, 2000, 4500]) {
        const words: string[] = [];
        for (let page = { tasks: [], next: '' }; page.next !== null; ) {
          page = await session.get(`tasks?q=copy-${copy}.${page.next && `&before=${page.next}`}`);
          words.push(...page.tasks.map((task) => task.words));
        }
        expect(words).toEqual([`Feed the cat copy-${copy}.`]);
      }
    }
    const { total } = await mine.get('stats?days=30');
    expect([total.done, total.medianMs, total.slowMs]).toEqual([
      4501,
      expect.closeTo(50.5, -0.1),
      expect.closeTo(95.5, -0.1),
    ]);
    // It is 08:00 in New York, so seven days reach back six and a third.
    expect((await mine.get('stats?days=7')).total.done).toBeCloseTo((4500 * (6 + 1 / 3)) / 20, -1);
  });
});

describe('drafts', () => {
  async function begins() {
    await me.says('document');
    return numberOf(withButton(me, 'Publish'));
  }

  test('an edit is a version, with its diff, and the approval in Slack follows it', async () => {
    const draft = await begins();
    const markdown = REVIEW.replace('slower', 'much slower');
    expect((await mine.post(`drafts/${draft}/edit`, { base: 1, markdown })).body).toEqual({
      version: 2,
      outcome: 'saved',
      conflict: null,
    });
    expect(await mine.get(`drafts/${draft}`)).toMatchObject({
      markdown,
      sources: [{ title: 'din.csv' }],
      versions: [{ version: 2, cause: 'edited', linesAdded: 1, linesRemoved: 1 }, { version: 1 }],
    });
    expect((await mine.get(`drafts/${draft}/versions/2`)).diff).toContain(
      '-Training is slower.\n+Training is much slower.',
    );
    expect(withButton(me, 'Publish').shows).toContain('much slower');
    await presses(bot, me, 'Publish');
    expect((await mine.get(`drafts/${draft}`)).publications).toMatchObject([{ version: 2, status: 'published' }]);
    await presses(bot, me, 'Withdraw');
    await presses(bot, me, 'Approve');
    expect(await mine.get('stats')).toMatchObject({
      total: { linesAdded: 1, linesRemoved: 1, published: 1, withdrawn: 1 },
      drafts: { begun: 1, edited: 1 },
    });
    // No task reviews it any more, so the edit's own task goes on to wait.
    expect((await mine.post(`drafts/${draft}/restore`, { version: 1 })).body.version).toBe(3);
    expect((await versionsOf(bot, draft)).at(-1)).toBe(REVIEW);
  });

  test('the findings are those of Slack, and a version is published once they are confirmed', async () => {
    const path = `drafts/${await begins()}`;
    const markdown = REVIEW.replace('Training is slower.', 'Recall is 0.93.');
    await mine.post(`${path}/edit`, { base: 1, markdown });
    const { check } = await mine.get(path);
    expect(check).toMatchObject({ problems: [expect.stringContaining('Line 9: 0.93')], hasFigures: true });
    expect(withButton(me, 'Publish').shows).toContain(check.problems[0]);
    expect((await mine.post(`${path}/publish`, { version: 2 })).body.error).toBe('check_failed');
    for (const step of ['confirm', 'publish']) {
      expect((await mine.post(`${path}/${step}`, { version: 1 })).status).toBe(409);
      expect((await admin.post(`${path}/${step}`, { version: 2 })).status).toBe(404);
    }
    await mine.post(`${path}/confirm`, { version: 2 });
    expect((await mine.post(`${path}/publish`, { version: 2 })).body.done).toBe(true);
    expect(await mine.get(path)).toMatchObject({
      check: { problems: [], confirmations: [{ figure: '0.93' }] },
      publications: [{ version: 2, status: 'published' }],
    });
  });

  test('an edit of an old version merges, or is kept aside until the person insists', async () => {
    const draft = await begins();
    const edit = async (from: string, to: string) =>
      (await mine.post(`drafts/${draft}/edit`, { base: 1, markdown: REVIEW.replace(from, to) })).body;
    await edit('slower', 'costly');
    expect(await edit('Run it again', 'Run it twice')).toMatchObject({ version: 3, outcome: 'merged' });
    const { conflict } = await edit('slower', 'cheap');
    expect(conflict.texts.join()).toContain('Training is cheap.');
    await mine.post(`drafts/${draft}/resolve`, { conflict: conflict.id });
    expect((await versionsOf(bot, draft)).at(-1)).toMatch(/is cheap.*Run it twice/s);
  });

  test('a bad edit is refused with its reason, and only the author edits a private draft', async () => {
    const draft = await begins();
    const edit = (session: Console, markdown: unknown) => session.post(`drafts/${draft}/edit`, { base: 1, markdown });
    expect(await edit(mine, ' ')).toMatchObject({
      status: 422,
      body: { message: expect.stringContaining('cannot be empty') },
    });
    expect((await edit(mine, 'x'.repeat(200_001))).body.message).toContain('200,000');
    expect((await edit(mine, 7)).status).toBe(400);
    const other = await signIn(bot, bot.newPerson());
    expect([await other.status(`drafts/${draft}`), await other.status(`drafts/${draft}/versions/1`)]).toEqual([
      404, 404,
    ]);
    expect([(await edit(other, 'Mine')).status, (await edit(admin, 'Mine')).status]).toEqual([404, 422]);
    expect((await admin.get(`drafts/${draft}`)).editable).toBe(false);
    expect([(await mine.get('drafts?q=training')).drafts.length, (await other.get('drafts')).drafts.length]).toEqual([
      1, 0,
    ]);
    expect(await versionsOf(bot, draft)).toEqual([REVIEW]);
  });
});

describe('feedback', () => {
  test("a person's last verdict on an answer counts, and the answer stays as it was", async () => {
    const answer = await asksAnAgent();
    expect((await me.clicks(answer, 'Helpful')).shows).toContain('Noted as helpful');
    await me.clicks(answer, 'Not helpful');
    expect(me.sees().find(({ ts }) => ts === answer.ts).shows).toBe(answer.shows);
    expect((await latest()).feedback).toEqual({ helpful: 0, unhelpful: 1 });
    expect((await mine.get('stats')).total).toMatchObject({ helpful: 0, unhelpful: 1, done: 1 });
  });

  test("is offered on a draft's preview, which goes on waiting, and not on a to-do's receipt", async () => {
    expect(JSON.stringify(await me.runs('/todo Buy milk'))).not.toContain('Helpful');
    await me.says('document');
    await presses(bot, me, 'Helpful');
    expect(await latest()).toMatchObject({ status: 'waiting', feedback: { helpful: 1 } });
  });
});

test("the charts count what was blocked, on the person's own day", async () => {
  await me.runs('/todo Read the forbidden file');
  await me.runs('/todo Keep me');
  await me.clicks(await me.runs('/todo delete 1'), 'Cancel');
  const { days } = await mine.get('stats?days=7');
  expect(days).toHaveLength(7);
  expect(days.at(-1)).toMatchObject({ day: '2026-10-19', refused: 1, rejected: 1, done: 1, stopped: 2 });
});

test("the registry has each server's health, and only a person's own schedules and templates", async () => {
  await me.runs('/errand schedule every Monday at 9am status');
  await me.replies(await asksAnAgent(), 'save this as a template called Ports');
  const [own, all, others] = [
    await mine.get('registry'),
    await admin.get('registry'),
    await (await signIn(bot, bot.newPerson())).get('registry'),
  ];
  const broken = ({ servers }) => servers.find(({ name }) => name === 'broken');
  expect(broken(all)).toMatchObject({
    state: expect.not.stringMatching('ready'),
    problem: expect.stringContaining('no key'),
  });
  expect(broken(own).problem).toBe('');
  expect(own.servers.find(({ name }) => name === 'todos').state).toBe('ready');
  for (const [kind, name] of Object.entries({
    workflows: 'flaky',
    agents: 'researcher',
    skills: 'weekly-report',
    hooks: 'feedback',
    templates: 'Ports',
  })) {
    expect(own[kind]).toContainEqual(expect.objectContaining({ name }));
  }
  expect(all.schedules).toMatchObject([{ words: 'status', nextAt: '2026-10-19T13:00:00.000Z' }]);
  expect([others.schedules, others.templates]).toEqual([[], []]);
});

test('the results of errand eval show, and a damaged file counts as no run', async () => {
  const row = { text: 'add milk tomorrow', now: '2026-03-08T09:00:00', accept: ['2026-03-09'], label: 'todo_write' };
  for (const kind of ['dates', 'intents']) {
    mkdirSync(join(folder, kind));
    writeFileSync(join(folder, kind, 'rows.jsonl'), JSON.stringify(row));
  }
  await launch([CLI, 'eval', '--corpus', folder], { ERRAND_HOME: folder }).exited;
  writeFileSync(join(folder, 'sandbox/evals/tasks.json'), '{"at": ');
  const { language, tasks } = await mine.get('evals');
  expect(language.figures[0]).toMatchObject({ name: 'dates right', value: 100, rows: 1, met: true });
  expect(tasks).toBeNull();
});
