import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { defineWorkflow } from '../../../../src/core/tasks/define-workflow.ts';
import { type Bot, startBot, until } from '../../../support/bot.ts';
import { type TicketCall, ticketServer } from '../../../support/tickets.ts';
import { callerOf, endless, lunch } from './support.ts';

const APPROVER = 'U0BERLIN';
const LIMIT = 12;
const tickets: TicketCall[] = [];
let isBroken = true;
let bot: Bot;

const flaky = defineWorkflow({
  name: 'flaky',
  version: 1,
  title: 'Flaky',
  trigger: /^try the oven$/,
  start: 'heat',
  states: { heat: { label: 'Heat', run: () => (isBroken ? Promise.reject(new Error('No gas.')) : { done: 'Hot.' }) } },
});

beforeAll(async () => {
  bot = await startBot({
    workflows: [flaky, lunch, endless],
    servers: [ticketServer((call) => tickets.push(call))],
    config: { requestsPerMinute: LIMIT, tools: { 'tickets.close': { approvers: [APPROVER] } } },
    cardAfterMs: 50,
  });
});
afterAll(() => bot.close());

describe('asking', () => {
  test('an answer carries the view, the steps and the writes, and Slack hears nothing', async () => {
    const api = await callerOf(bot);
    const { status, body } = await api.post('/ask', { text: 'remind me to call the bank tomorrow at 3pm' });
    expect(status).toBe(200);
    expect(body).toMatchObject({ status: 'done', workflow: 'todo.add', via: 'api' });
    expect(body.view.text).toMatch(/call the bank/i);
    expect(body.steps.map(({ status }) => status)).toEqual(expect.arrayContaining(['done']));
    expect(body.effects).toMatchObject([{ tool: 'todos.add', status: 'done' }]);
    expect(api.person.sees()).toEqual([]);
    expect((await api.person.runs('/todo list')).shows).toMatch(/call the bank/i);
  });

  test.each(['check that a < b & c', 'tell <!channel> about it', 'write &lt; and &amp; in full'])(
    '"%s" stays text',
    async (title) => {
      const api = await callerOf(bot);
      expect((await api.asks(`/todo add ${title}`)).request).toBe(`/todo add ${title}`);
      expect((await api.asks('/todo list')).view.text).toContain(title);
      expect(JSON.stringify((await api.person.runs('/todo list')).blocks)).not.toContain('<!channel>');
    },
  );

  test.each([
    ['/errand help', 'reply'],
    ['/errand status', 'status'],
    ['/errand drafts', 'drafts'],
    ['/errand weekly', 'weekly-report'],
    ['/errand schedules', 'schedules'],
    ['/errand schedule every Monday at 9 show my to-dos', 'schedule.add'],
    ['/errand templates', 'templates'],
    ['/errand memory', 'memory'],
    ['明天下午三点提醒我开会', 'todo.add'],
  ])('"%s" goes where it would from Slack', async (text, workflow) => {
    expect((await (await callerOf(bot)).asks(text)).workflow).toBe(workflow);
  });

  test('one key is one task, however often and however close together it is sent', async () => {
    const [api, other] = [await callerOf(bot), await callerOf(bot)];
    const send = (from = api, text = '/todo add water the plants') =>
      from.post('/ask', { text }, { 'idempotency-key': 'k1' });
    const answers = [...(await Promise.all([send(), send(), send()])), await send()];
    expect(new Set(answers.map(({ body }) => body.id)).size).toBe(1);
    expect((await api.get('/tasks')).body.items).toHaveLength(1);
    expect(await send(api, '/todo add feed the cat')).toMatchObject({
      status: 409,
      body: { error: 'idempotency_key_reused' },
    });
    expect((await send(other)).body.id).not.toBe(answers[0].body.id);
  });

  test('past the limit it is 429, and the key can be used a minute later', async () => {
    const api = await callerOf(bot);
    for (let sent = 0; sent < LIMIT; sent++) await api.post('/ask?wait=0', { text: '/errand help' });
    const send = () => api.post('/ask', { text: '/errand help' }, { 'idempotency-key': 'late' });
    const refused = await send();
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '60']);
    await bot.travelTo(new Date(bot.clock.now().getTime() + 61_000).toISOString());
    expect((await send()).body.status).toBe('done');
  });

  test('a token cannot be traded for a link to the console', async () => {
    const api = await callerOf(bot);
    expect(JSON.stringify(await api.asks('/errand console'))).not.toContain('/console/enter');
    await bot.idle();
    expect(JSON.stringify(api.person.sees())).toContain('/console/enter');
  });

  test('a file can be fetched after Slack has had it, by its owner alone', async () => {
    const [api, other] = [await callerOf(bot), await callerOf(bot)];
    await api.asks('/todo add 买牛奶');
    const { id } = await api.asks('/todo export');
    await bot.idle();
    const [file] = (await api.get(`/tasks/${id}`)).body.files;
    const response = await fetch(bot.url + file.url, { headers: api.auth });
    const content = Buffer.from(await response.arrayBuffer());
    expect(content.toString()).toContain('买牛奶');
    expect(content.length).toBe(file.bytes);
    expect(response.headers.get('content-disposition')).toMatch(/^attachment.*\.csv$/);
    expect((await fetch(bot.url + file.url, { headers: other.auth })).status).toBe(404);
  });
});

describe('tasks', () => {
  test('pages hold each task once, though more arrive meanwhile', async () => {
    const api = await callerOf(bot);
    for (const title of ['one', 'two', 'three']) await api.asks(`/todo add ${title}`);
    const first = (await api.get('/tasks?limit=2')).body;
    await api.asks('/todo add four');
    const second = (await api.get(`/tasks?limit=2&cursor=${first.next}`)).body;
    expect([...first.items, ...second.items].map(({ request }) => request.slice(10))).toEqual(['three', 'two', 'one']);
    expect(second.next).toBeNull();
    expect((await api.get('/tasks?status=failed')).body.items).toEqual([]);
  });

  test('a running task shows its step, and is cancelled once', async () => {
    const api = await callerOf(bot);
    const { status, body } = await api.post('/ask?wait=0', { text: 'boil the ocean' });
    expect(status).toBe(202);
    await until(async () => (await api.get(`/tasks/${body.id}`)).body.steps[0]?.label === 'Boil');
    expect((await api.post(`/tasks/${body.id}/cancel`)).body.status).toBe('cancelled');
    expect((await api.post(`/tasks/${body.id}/cancel`)).status).toBe(409);
  });

  test('a failed task says why, and only it can be tried again', async () => {
    const api = await callerOf(bot);
    const failed = await api.asks('try the oven');
    expect(failed).toMatchObject({ status: 'failed', cause: 'No gas.' });
    isBroken = false;
    expect((await api.post(`/tasks/${failed.id}/retry`)).body).toMatchObject({
      status: 'done',
      view: { text: 'Hot.' },
    });
    expect((await api.post(`/tasks/${failed.id}/retry`)).status).toBe(409);
  });
});

describe('approvals and questions', () => {
  test('a deletion waits for a choice, which words cannot stand in for, and is decided once', async () => {
    const api = await callerOf(bot);
    await api.asks('/todo add old plan');
    const { status, body } = await api.post('/ask', { text: '/todo delete old plan' });
    expect([status, body.status, body.effects]).toEqual([202, 'waiting', []]);
    const path = `/approvals/${body.approval.id}`;
    expect((await api.get('/approvals')).body.items).toEqual([body.approval]);
    expect((await api.post(path, { text: 'yes' })).status).toBe(400);
    expect((await api.post(path, { choice: 'sure' })).body.details).toEqual({ choices: ['approve', 'reject'] });

    const decided = (await api.post(path, { choice: 'approve' })).body;
    expect(decided.task).toMatchObject({ status: 'done', effects: [{ tool: 'todos.delete', status: 'done' }] });
    expect(decided.approval.answer).toMatchObject({ choice: 'approve', by: api.person.id });
    expect((await api.post(path, { choice: 'reject' })).status).toBe(409);
    expect((await api.get('/approvals')).body.items).toEqual([]);
  });

  test('what needs an approver is theirs to decide, and they see nothing else of the task', async () => {
    const [api, approver] = [await callerOf(bot), await callerOf(bot, bot.person(APPROVER))];
    const { id, approval } = await api.asks('/errand tool tickets.close {"title": "a < b"}');
    expect(approval).toMatchObject({ canDecide: false, deciders: [APPROVER] });
    expect((await api.post(`/approvals/${approval.id}`, { choice: 'approve' })).status).toBe(403);
    expect(tickets).toEqual([]);

    expect((await approver.get('/approvals')).body.items).toMatchObject([{ id: approval.id, canDecide: true }]);
    expect((await approver.post(`/approvals/${approval.id}`, { choice: 'approve' })).body.task).toBeNull();
    expect((await api.get(`/tasks/${id}?wait=20`)).body.status).toBe('done');
    expect(tickets).toMatchObject([{ args: { title: 'a < b' } }]);
    expect((await approver.get(`/tasks/${id}`)).status).toBe(404);
  });

  test('a question takes free text', async () => {
    const api = await callerOf(bot);
    const { approval } = await api.asks('order lunch');
    const { task } = (await api.post(`/approvals/${approval.id}`, { text: 'fish & <chips>' })).body;
    expect(task.view.text).toBe('Ordered fish & <chips>');
  });

  test('a form is checked as Slack would check it', async () => {
    const api = await callerOf(bot);
    const { approval } = await api.asks('order lunch');
    const fills = (values: object) => api.post(`/approvals/${approval.id}`, { choice: 'menu', values });
    for (const [values, problem] of [
      [{}, /dish: It must be filled in/],
      [{ dish: 'x'.repeat(21) }, /dish: .*20/],
      [{ dish: 'soup', day: '2026-02-30' }, /day: Write it like/],
      [{ dish: 'soup', size: 'xl' }, /size: /],
      [{ dish: 'soup', tip: '5' }, /tip/],
    ]) {
      expect((await fills(values)).body.message).toMatch(problem);
    }
    expect((await fills({ dish: 'soup' })).body.task.view.text).toBe('Ordered soup, s, null');
  });
});
