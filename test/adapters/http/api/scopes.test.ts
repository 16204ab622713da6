import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { defineHook } from '../../../../src/core/types/hook.ts';
import { DEFAULT_SCOPES } from '../../../../src/features/tokens/scopes.ts';
import { documents, publicationsOf } from '../../../features/drafts/support.ts';
import { type Bot, startBot, until } from '../../../support/bot.ts';
import { type TicketCall, ticketServer } from '../../../support/tickets.ts';
import { post, tokenFor } from '../mcp/support.ts';
import { callerOf } from './support.ts';

const ADMIN = 'U0BERLIN';
const tickets: TicketCall[] = [];
const wikiCalls: string[] = [];
let bot: Bot;

function wikiServer() {
  const server = new McpServer({ name: 'wiki', version: '1' });
  const said = (text: string) => ({ content: [{ type: 'text' as const, text }] });
  const annotations = { destructiveHint: false };
  server.registerTool('publish_page', { inputSchema: {}, annotations }, () => said(`page ${wikiCalls.push('page')}`));
  server.registerTool('tidy', { inputSchema: {}, annotations }, async () => {
    const requestedSchema = { type: 'object' as const, properties: {} };
    return said((await server.server.elicitInput({ message: 'Drop old pages?', requestedSchema })).action);
  });
  return { name: 'wiki', server, waived: ['publish_page', 'tidy'] };
}

const fridayGuard = defineHook({
  name: 'friday',
  tier: 'business',
  on: 'beforeTool',
  only: ['tickets.open'],
  run: () => ({ ask: { view: { summary: 'On a Friday?', parts: [] }, choices: [{ value: 'go', label: 'Go on' }] } }),
});

beforeAll(async () => {
  const onCall = (call: TicketCall) => {
    tickets.push(call);
    if (call.args.title === 'stuck') throw new Error('It is locked.');
  };
  bot = await startBot({
    workflows: [documents()],
    hooks: [fridayGuard],
    servers: [ticketServer(onCall), wikiServer()],
    config: { admins: [ADMIN] },
  });
});
afterAll(() => bot.close());

const usual = (person = bot.newPerson()) => callerOf(bot, person, DEFAULT_SCOPES);
const callsAbout = (title: string) => tickets.filter(({ args }) => args.title === title);
const lacks = (scope: string) => ({
  status: 403,
  body: { error: 'missing_scope', message: expect.stringContaining(`--scopes ${scope}`), details: { scope } },
});

describe('a token that was not granted approve', () => {
  test('cannot approve its destructive call, by a choice or by words, but its owner can in Slack', async () => {
    const api = await usual();
    const { approval } = await api.asks('/errand tool tickets.close {"title": "own"}');
    expect(approval).toMatchObject({ canDecide: false, missingScopes: ['approve'] });
    expect(await api.post(`/approvals/${approval.id}`, { choice: 'approve' })).toMatchObject(lacks('approve'));
    expect(await api.post(`/approvals/${approval.id}`, { text: 'yes' })).toMatchObject(lacks('approve'));
    expect(await api.asks('yes')).toMatchObject({ status: 'declined', cause: expect.stringContaining('"approve"') });
    await api.asks('approve');
    expect(callsAbout('own')).toEqual([]);

    await bot.idle();
    await api.person.clicks(api.person.sees().at(-1), 'Approve');
    expect(callsAbout('own')).toHaveLength(1);
  });

  test('can call its own request off, and answer a plain question', async () => {
    const api = await usual();
    const { approval } = await api.asks('/errand tool tickets.close {"title": "called off"}');
    expect((await api.post(`/approvals/${approval.id}`, { choice: 'reject' })).body.task.status).toBe('cancelled');
    await api.asks('/todo add water the plants');
    const { approval: again } = await api.asks('/todo add water the plants');
    const answered = await api.post(`/approvals/${again.id}`, { choice: again.choices[0].value });
    expect(answered.body.task.status).toBe('done');
  });

  test("cannot pass a hook's question about an outside write", async () => {
    const api = await usual();
    const { approval } = await api.asks('/errand tool tickets.open {"title": "friday"}');
    expect(await api.post(`/approvals/${approval.id}`, { choice: 'go' })).toMatchObject(lacks('approve'));
    expect((await api.asks('go on')).status).toBe('declined');
    expect(callsAbout('friday')).toEqual([]);
  });

  test('cannot make an approved call again with Retry', async () => {
    const api = await usual();
    const strong = await callerOf(bot, api.person, ['approve', 'ask']);
    const { id, approval } = await api.asks('/errand tool tickets.close {"title": "stuck"}');
    expect((await strong.post(`/approvals/${approval.id}`, { choice: 'approve' })).body.task.status).toBe('failed');
    expect(await api.post(`/tasks/${id}/retry`)).toMatchObject(lacks('approve'));
    expect(callsAbout('stuck')).toHaveLength(1);
    expect((await strong.post(`/tasks/${id}/retry`)).status).toBeLessThan(300);
  });

  test('cannot accept what a server asks in the middle of a call', async () => {
    const api = await usual();
    const { id } = (await api.post('/ask?wait=0', { text: '/errand tool wiki.tidy {}' })).body;
    const { id: askId } = await until(async () => (await api.get(`/tasks/${id}`)).body.approval, 'the question');
    expect(await api.post(`/approvals/${askId}`, { choice: 'approve' })).toMatchObject(lacks('approve'));
    await api.post(`/approvals/${askId}`, { choice: 'reject' });
    await bot.idle();
    expect((await api.get(`/tasks/${id}`)).body.view.text).toContain('decline');
  });

  test('gets neither a token nor a link to the console by asking', async () => {
    const api = await usual();
    const answers = [await api.asks('/errand token create'), await api.asks('/errand console')];
    expect(answers.map(({ status }) => status)).toEqual(['done', 'done']);
    expect(JSON.stringify(answers)).not.toMatch(/errand_pat_|console\/enter/);
    const { status } = await fetch(`${bot.url}/local/tokens`, { method: 'POST', headers: api.auth, body: '{}' });
    expect(status).toBe(401);
  });
});

describe('a token that was not granted publish', () => {
  test('cannot publish a draft, press its Publish or vouch for it, even with approve', async () => {
    const api = await callerOf(bot, bot.newPerson(), ['ask', 'approve']);
    const { approval } = await api.asks('document');
    const [{ number }] = (await api.get('/drafts')).body.items;
    expect(await api.post(`/approvals/${approval.id}`, { choice: 'approve' })).toMatchObject(lacks('publish'));
    expect(await api.post(`/drafts/${number}/publish`, { version: 1 })).toMatchObject(lacks('publish'));
    expect(await api.post(`/drafts/${number}/confirm`, { version: 1 })).toMatchObject(lacks('publish'));
    const vouch = { draft: number, version: 1, figures: [{ figure: '1', line: 'x' }] };
    expect((await api.asks(`/errand tool drafts.confirm ${JSON.stringify(vouch)}`)).cause).toContain('"publish"');
    expect(await publicationsOf(bot, number)).toEqual([]);

    const publisher = await callerOf(bot, api.person, ['publish']);
    expect((await publisher.post(`/drafts/${number}/publish`, { version: 1 })).status).toBe(200);
    expect(await publicationsOf(bot, number)).toHaveLength(1);
  });

  test('cannot reach a waived publishing tool, by name, by a template or by a schedule', async () => {
    const api = await usual();
    const call = 'tool wiki.publish_page {}';
    await api.person.runs(`/errand ${call}`);
    await api.person.says('save this as template page');
    expect(wikiCalls).toHaveLength(1);

    expect((await api.asks(`/errand ${call}`)).cause).toContain('"publish"');
    expect((await api.asks('run template page')).cause).toContain('"publish"');
    expect((await api.asks(`/errand schedule every day at 9am ${call}`)).status).toBe('done');
    await bot.travelTo('2026-10-19T13:00:05Z');
    expect(api.person.sees().at(-1).shows).toContain('"publish"');
    expect(wikiCalls).toHaveLength(1);
  });

  test("cannot reach it through its owner's schedules either", async () => {
    const api = await usual();
    await api.person.runs('/errand tool wiki.publish_page {}');
    const before = wikiCalls.length;
    expect((await api.asks('/errand template save morning')).cause).toContain('"publish"');

    await api.person.runs('/errand schedule every day at 10am tool wiki.publish_page {}');
    await api.person.runs('/errand schedule pause 1');
    expect((await api.asks('/errand schedule resume 1')).status).toBe('done');
    await bot.travelTo('2026-10-19T14:00:05Z');
    expect(api.person.sees().at(-1).shows).toContain('"publish"');
    expect(wikiCalls).toHaveLength(before);
  });
});

test("an admin's token can freeze, but needs approve to lift that or to take over schedules", async () => {
  const api = await usual(bot.person(ADMIN));
  expect((await api.asks('/errand freeze incident')).status).toBe('done');
  expect((await api.asks('/errand unfreeze')).cause).toContain('"approve"');
  expect((await api.asks('/errand takeover U0SHANGHAI')).cause).toContain('"approve"');
  expect((await (await callerOf(bot, bot.person(ADMIN), ['ask', 'approve'])).asks('/errand unfreeze')).status).toBe(
    'done',
  );
});

describe('scopes and expiry', () => {
  const get = (path: string, secret: string) =>
    fetch(bot.url + path, { headers: { authorization: `Bearer ${secret}` } });

  test('each scope opens its own routes and no other', async () => {
    const opened = async (scope: 'read' | 'todos' | 'metrics') => {
      const api = await callerOf(bot, bot.person(ADMIN), [scope]);
      const asked = api.post('/ask', { text: 'help' });
      const tried = [api.get('/tasks'), asked, post(bot.url, api.token), get('/metrics', api.token)];
      return (await Promise.all(tried)).map(({ status }) => status);
    };
    expect(await opened('read')).toEqual([200, 403, 403, 403]);
    expect(await opened('todos')).toEqual([403, 403, 200, 403]);
    expect(await opened('metrics')).toEqual([403, 403, 403, 200]);
  });

  test('the form grants approve only where it is ticked', async () => {
    const person = bot.newPerson();
    const creates = async (values: object) => {
      await bot.slack.click({ user: person.id, message: await person.runs('/errand token'), label: 'Create token' });
      const [secret] = JSON.stringify(await until(() => bot.slack.modal(person.id))).match(/errand_pat_\w+/);
      await person.answersTo(() => bot.slack.submit({ user: person.id, values: { name: 'Agent', ...values } }));
      return (await get('/api/v1/me', secret)).json();
    };
    expect(await creates({})).toMatchObject({
      scopes: DEFAULT_SCOPES,
      expiresAt: expect.stringMatching(/^2027-01-17/),
    });
    const strong = await creates({ scopes: ['approve'], expires: 'never' });
    expect(strong).toMatchObject({ scopes: ['read', 'approve'], expiresAt: null });
    expect((await person.runs('/errand token')).shows).toMatch(/scopes: read, approve.*never expires/);
  });

  test('an expired token opens nothing, and says so', async () => {
    const admin = bot.person(ADMIN);
    const secret = await tokenFor(bot, admin, { days: 0.1 });
    const tryAll = () => Promise.all([get('/api/v1/me', secret), get('/metrics', secret), post(bot.url, secret)]);
    expect((await tryAll()).map(({ status }) => status)).toEqual([200, 200, 200]);
    await bot.travelTo('2026-10-19T18:00:00Z');
    for (const answer of await tryAll()) {
      expect([answer.status, (await answer.json()).error]).toEqual([401, 'token_expired']);
    }
    expect((await admin.runs('/errand token')).shows).toContain('expired');
  });
});
