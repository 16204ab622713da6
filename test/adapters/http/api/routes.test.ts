import { createHmac } from 'node:crypto';
import { request } from 'node:http';
import { connect } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { MAX_BODY_BYTES } from '../../../../src/adapters/http/body.ts';
import { revokeToken } from '../../../../src/features/tokens/store.ts';
import { documents } from '../../../features/drafts/support.ts';
import { type Bot, startBot } from '../../../support/bot.ts';
import { tokenFor } from '../mcp/support.ts';
import { type Caller, callerOf } from './support.ts';

const OPEN = ['GET /healthz', 'GET /readyz', 'POST /slack/events'];
const REFUSALS = [401, 403, 404];
const MALFORMED = [
  'x',
  '0',
  '-1',
  '1e99',
  '99999999999999999999',
  '%00',
  '%zz',
  '%ED%A0%80',
  '%27',
  ':id',
  '__proto__',
];
const BAD_BODIES = ['', '{', 'null', '"\\u0000"', '{"text": 5}', '['.repeat(100_000), Buffer.from([0xff, 0xfe])];
const BAD_QUERIES = [
  'limit=0',
  'limit=1e1',
  'limit=1&limit=2',
  'cursor=%00',
  'cursor=%zz',
  'wait=999',
  'status=x',
  'x=1',
];
/** A body that each route would act on, were the caller allowed. */
const BODIES = { publish: { version: 1 }, confirm: { version: 1 }, edit: { base: 1, markdown: '# Mine' } };

let bot: Bot;
let owner: Caller;
let other: Caller;
let ids: Record<string, string>;
let cookie: string;

function guarded(): string[] {
  return bot.routes.filter((route) => !OPEN.includes(route));
}

/** Calls a route of the table, with the owner's ids for its parameters unless `segment` is given. */
async function call(
  route: string,
  headers: object,
  changes: { segment?: string; query?: string; body?: unknown } = {},
) {
  const [method, pattern] = route.split(' ');
  const own = (_all, kind: string, name: string) => `/${kind}/${changes.segment ?? ids[kind] ?? name}`;
  const path = pattern.replace(/\/([\w-]+)\/:(\w+)/g, own);
  const usual = pattern.includes('approvals') ? { choice: 'approve' } : { baseVersion: 1, markdown: '# Mine' };
  const response = await fetch(`${bot.url}${path}${changes.query ? `?${changes.query}` : ''}`, {
    method,
    headers: { 'content-type': 'application/json', ...headers },
    body: method === 'GET' ? undefined : (changes.body ?? JSON.stringify(BODIES[path.split('/').at(-1)] ?? usual)),
    redirect: 'manual',
  });
  return { status: response.status, text: await response.text() };
}

/** The routes whose answer is not as it should be. */
async function failures(
  routes: string[],
  send: (route: string) => Promise<{ status: number; text?: string }>,
  allowed: number[],
) {
  const failed: string[] = [];
  for (const route of routes) {
    const { status, text = '' } = await send(route);
    if (!allowed.includes(status) || /DIN|secret errand/.test(text))
      failed.push(`${route}: ${status} ${text.slice(0, 200)}`);
  }
  return failed;
}

/** The status that comes while the body is still unfinished. */
function statusOfUnfinished(route: string, headers: object, sent: Buffer): Promise<{ status: number }> {
  const [method, path] = route.split(' ');
  return new Promise((resolve, reject) => {
    const sending = request(bot.url + path, { method, headers: { ...owner.auth, ...headers } }, ({ statusCode }) => {
      resolve({ status: statusCode });
      sending.destroy();
    });
    sending.on('error', reject).write(sent);
  });
}

function openSocket() {
  const { hostname, port } = new URL(bot.url);
  return connect(Number(port), hostname);
}

/** For what `fetch` would tidy up before sending. */
function sendRaw(message: string): Promise<string> {
  const socket = openSocket();
  socket.write(message);
  return readText(socket);
}

beforeAll(async () => {
  bot = await startBot({
    mode: 'http',
    workflows: [documents()],
    config: { webhooks: { ci: { format: 'json', token: 'own', channel: 'C0TEAM' } } },
  });
  [owner, other] = [await callerOf(bot), await callerOf(bot)];
  const { approval } = await owner.asks('document');
  await owner.asks('/todo add secret errand');
  const { id, files } = await owner.asks('/todo export');
  const [draft] = (await owner.get('/drafts')).body.items;
  ids = { hooks: 'ci', tasks: id, files: files[0].id, approvals: approval.id, drafts: draft.number, versions: '1' };
  const [path] = JSON.stringify(await other.person.runs('/errand console')).match(/\/console\/enter\/\w+/);
  const entered = await fetch(bot.url + path, { method: 'POST', redirect: 'manual' });
  [cookie] = entered.headers.get('set-cookie').split(';');
});
afterAll(() => bot.close());

describe('every route but the health checks and Slack’s', () => {
  test('the table holds every way in', () => {
    const families = new Set(bot.routes.map((route) => route.split('/')[1]));
    expect([...families]).toEqual(expect.arrayContaining(['api', 'console', 'mcp', 'local', 'metrics', 'slack']));
  });

  test.each([
    ['no token', {}],
    ['a wrong token', { authorization: `Bearer errand_pat_${'0'.repeat(48)}` }],
    ['a token that is not text', { authorization: 'Bearer \xff\xfe' }],
    ['a wrong cookie', { cookie: `errand_console=${'0'.repeat(64)}` }],
  ])('refuses %s', async (_what, headers) => {
    expect(await failures(guarded(), (route) => call(route, headers), REFUSALS)).toEqual([]);
  });

  test('refuses a revoked token', async () => {
    const { auth, person } = await callerOf(bot);
    const { id, workspace } = await bot.db
      .selectFrom('tokens')
      .selectAll()
      .where('person', '=', person.id)
      .executeTakeFirst();
    await revokeToken(bot.db, { workspace }, id, bot.clock.now());
    // The secret of a calendar or a sign-in is its address, and a wrong one is not found.
    const routes = guarded().filter((route) => !/\/(?:calendar|oauth)\//.test(route));
    expect(await failures(routes, (route) => call(route, auth), [401])).toEqual([]);
  });

  test('refuses the token of someone with no role', async () => {
    bot.slack.addPerson({ id: 'U0GUEST', name: 'guest', tz: 'UTC', locale: 'en-US', guest: true });
    const auth = { authorization: `Bearer ${await tokenFor(bot, bot.person('U0GUEST'))}` };
    expect(await failures(guarded(), (route) => call(route, auth), REFUSALS)).toEqual([]);
    expect((await call('POST /mcp/todos', auth)).status).toBe(403);
  });

  test("refuses a token that names someone else, as only the data folder's key may", async () => {
    const api = guarded().filter((route) => route.includes('/api/v1'));
    const headers = { ...other.auth, 'errand-person': owner.person.id };
    expect(await failures(api, (route) => call(route, headers), [401])).toEqual([]);
  });

  test("refuses another person's ids, and changes nothing", async () => {
    const withIds = guarded().filter((route) => /:(?:id|number)/.test(route));
    const bodies = (route: string) => (/restore|resolve/.test(route) ? '{"version": 1, "conflict": "x"}' : undefined);
    const send = (route: string) => call(route, { ...other.auth, cookie }, { body: bodies(route) });
    expect(await failures(withIds, send, [403, 404])).toEqual([]);
    for (const list of ['/approvals', '/drafts']) expect((await other.get(list)).body.items).toEqual([]);
    expect((await owner.get(`/drafts/${ids.drafts}`)).body).toMatchObject({ latest: 1, publications: [] });
    for (const route of withIds.filter((route) => route.startsWith('GET /api'))) {
      expect((await call(route, owner.auth)).status).toBe(200);
    }
  });
});

describe('bad input', () => {
  const signedIn = () => ({ ...other.auth, cookie });

  test.each(MALFORMED)('the id %s is not found', async (segment) => {
    const routes = guarded().filter((route) => route.includes('/:'));
    expect(await failures(routes, (route) => call(route, signedIn(), { segment }), [400, 401, 404])).toEqual([]);
  });

  test.each(BAD_QUERIES)('the query %s is refused by the API, and breaks nothing else', async (query) => {
    const routes = guarded().filter((route) => route.startsWith('GET') && !route.includes('/:'));
    const send = (route: string) => call(route, signedIn(), { query });
    expect(
      await failures(
        routes.filter((route) => route.includes('/api/v1')),
        send,
        [400],
      ),
    ).toEqual([]);
    for (const route of routes) expect((await send(route)).status).toBeLessThan(500);
  });

  test('a malformed body is refused', async () => {
    const routes = bot.routes.filter((route) => !/^GET|cancel|retry|sign-out/.test(route));
    const headers = { ...owner.auth, cookie, accept: 'application/json, text/event-stream' };
    for (const body of BAD_BODIES) {
      expect(await failures(routes, (route) => call(route, headers, { body }), [400, 401, 404, 405])).toEqual([]);
    }
  });

  test.each([
    ['nothing', ' \n', 400],
    ['over 40,000 characters', 'x'.repeat(40_001), 400],
    ['characters that PostgreSQL cannot store', '/todo add a\u0000b\ud800', 200],
  ])('a request of %s', async (_what, text, status) => {
    for (const _repeat of [1, 2]) {
      expect((await other.post('/ask', { text }, { 'idempotency-key': 'odd' })).status).toBe(status);
    }
  });

  test.each([
    ['that it states', { 'content-length': 10 * MAX_BODY_BYTES }, 1],
    ['that it does not state', { 'transfer-encoding': 'chunked' }, MAX_BODY_BYTES + 1],
  ])('every route refuses a body of a size %s before it has all come', async (_how, headers, bytes) => {
    const sent = Buffer.alloc(bytes, ' ');
    expect(await failures(bot.routes, (route) => statusOfUnfinished(route, headers, sent), [413])).toEqual([]);
  });

  test('a body at the limit that states no size is read whole', async () => {
    const body = new Blob([JSON.stringify({ text: '/errand help' }).padStart(MAX_BODY_BYTES)]).stream();
    const response = await fetch(`${bot.url}/api/v1/ask`, {
      method: 'POST',
      headers: other.auth,
      body,
      duplex: 'half',
    });
    expect(await response.json()).toMatchObject({ status: 'done' });
  });

  test.each(['{', 'null'])('the body %s is refused even with Slack’s signature', async (body) => {
    const time = Math.floor(Date.now() / 1000);
    const signature = createHmac('sha256', bot.slack.signingSecret).update(`v0:${time}:${body}`).digest('hex');
    const headers = { 'x-slack-request-timestamp': time, 'x-slack-signature': `v0=${signature}` };
    expect((await call('POST /slack/events', headers, { body })).status).toBe(400);
  });

  test('Slack’s signature is checked on a body that states no size', async () => {
    const body = JSON.stringify({ type: 'url_verification', challenge: 'echo' });
    const time = Math.floor(Date.now() / 1000);
    const signature = createHmac('sha256', bot.slack.signingSecret).update(`v0:${time}:${body}`).digest('hex');
    const response = await fetch(`${bot.url}/slack/events`, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'x-slack-request-timestamp': `${time}`,
        'x-slack-signature': `v0=${signature}`,
      },
      body: new Blob([body]).stream(),
      duplex: 'half',
    });
    expect(await response.json()).toEqual({ challenge: 'echo' });
  });

  test.each(['/%68ealthz', '/api/../healthz', '/healthz/'])('the path %s is not taken for another', async (path) => {
    expect(await sendRaw(`GET ${path} HTTP/1.0\r\nhost: localhost\r\n\r\n`)).toMatch(/^HTTP\/1.1 404/);
  });

  test('a health check needs no Host', async () => {
    expect(await sendRaw('GET /healthz HTTP/1.0\r\n\r\n')).toMatch(/^HTTP\/1.1 200/);
  });

  test.each([
    ['that it states', 'content-length: 99\r\n\r\n{"text": "half"}'],
    ['that it does not state', 'transfer-encoding: chunked\r\n\r\n10\r\n{"text": "half"}\r\n'],
  ])('a caller who hangs up partway through a body of a size %s starts no task', async (_how, rest) => {
    const { token, get } = await callerOf(bot);
    const head = `POST /api/v1/ask HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${token}\r\n`;
    await readText(openSocket().end(head + rest));
    expect((await get('/tasks')).body.items).toEqual([]);
  });

  test('none of it was logged as a fault', () => {
    expect(bot.logs.filter((line) => line.includes('an HTTP request failed'))).toEqual([]);
  });
});

test('the OpenAPI document describes each route of the API, and no other', async () => {
  const { openapi, paths } = (await owner.get('/openapi.json')).body;
  const described = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace(/\{(\w+)\}/g, ':$1')}`),
  );
  expect(openapi).toBe('3.1.0');
  expect(described.sort()).toEqual(bot.routes.filter((route) => route.includes('/api/v1')).sort());
});

test('the OpenAPI document refers to its named schemas', async () => {
  const { schemas } = (await owner.get('/openapi.json')).body.components;
  expect(Object.keys(schemas).sort()).toEqual([
    'Approval',
    'Draft',
    'DraftSummary',
    'Error',
    'File',
    'Task',
    'TaskSummary',
    'View',
  ]);
  expect(schemas.Task.properties.view.anyOf).toEqual([{ $ref: '#/components/schemas/View' }, { type: 'null' }]);
  expect(schemas.Task.required).toContain('output');
});
