import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { sql } from 'kysely';
import { defineHook } from '../../../../src/core/types/hook.ts';
import { CALLER_META } from '../../../../src/core/types/tool.ts';
import { type Bot, GENERAL, startBot, type Teammate, until } from '../../../support/bot.ts';
import { launch } from '../../../support/process.ts';
import { connect, post, tokenFor } from './support.ts';

const noArchive = defineHook({
  name: 'no-archive',
  tier: 'business',
  on: 'beforeTool',
  only: ['todos.archive'],
  run: () => ({ refuse: 'Archiving is turned off here.' }),
});

let bot: Bot;
beforeAll(async () => {
  bot = await startBot({ hooks: [noArchive], env: { ERRAND_PUBLIC_URL: 'https://errand.example/' } });
});
afterAll(() => bot.close());

async function newHost() {
  const person = bot.newPerson();
  const secret = await tokenFor(bot, person);
  const client = await connect(bot.url, secret);
  const call = (name: string, args: object = {}, _meta?: object) => client.callTool({ name, arguments: args, _meta });
  const titles = async () => (await call('list')).structuredContent.todos.map(({ title }) => title);
  return { person, secret, client, call, titles };
}

const asked = (person: Teammate, text: string) =>
  until(() => person.sees({ channel: person.dm }).find(({ shows }) => shows.includes(text)), 'a question in the DM');

describe('/mcp/todos', () => {
  test('shares the list with Slack, records its writes, and posts nothing', async () => {
    const { person, call, titles } = await newHost();
    const added = await call('add', { todos: [{ title: 'Water the 兰花 <b>', due: '2026-10-24' }] });
    expect(added.structuredContent.todos).toMatchObject([{ number: 1, author: person.id }]);
    expect(added.content[1].text).toMatch(/weekend/);
    expect(await titles()).toEqual(['Water the 兰花 <b>']);
    expect(await call('complete', { numbers: [9] })).toMatchObject({ isError: true });
    expect((await call('archive')).content[0].text).toBe('Archiving is turned off here.');
    await bot.idle();
    expect(person.sees()).toEqual([]);

    const ledger = await sql`select tool, effects.status from effects join tasks on tasks.id = task_id
      where tasks.person = ${person.id} order by effects.id`.execute(bot.db);
    expect(ledger.rows).toEqual([
      { tool: 'todos.add', status: 'done' },
      { tool: 'todos.complete', status: 'failed' },
    ]);
    expect((await person.runs('/todo list')).shows).toContain('Water the 兰花 <b>');
  });

  test('the token says who is calling, whatever the call claims', async () => {
    const [owner, other] = [await newHost(), await newHost()];
    await owner.call('add', { todos: [{ title: 'Private' }] });
    const claim = { workspace: bot.slack.teamId, person: owner.person.id, zone: 'UTC', channel: 'C0TEAM', traceId: '' };
    expect((await other.call('list', {}, { [CALLER_META]: claim })).structuredContent.todos).toEqual([]);
    for (const list of [owner.person.id, 'C0TEAM']) {
      expect(await other.call('list', { list }, { [CALLER_META]: claim })).toMatchObject({ isError: true });
    }
    expect((await other.call('list', { list: GENERAL })).structuredContent.total).toBe(0);
  });

  test('a delete waits for the button in the DM, and confirm counts for nothing', async () => {
    const { person, call, titles } = await newHost();
    await call('add', { todos: [{ title: 'Old plan' }, { title: 'Keep me' }] });
    const deleting = call('delete', { numbers: [1], confirm: true });
    const question = await asked(person, 'Old plan');
    expect(question.shows).toContain('Asked with your token "Laptop".');
    expect(await titles()).toEqual(['Old plan', 'Keep me']);
    expect((await person.clicks(question, 'Delete')).shows).toMatch(/Deleted/);
    expect((await deleting).structuredContent).toMatchObject({ count: 1 });

    const refused = call('delete', { numbers: [2] });
    await person.clicks(await asked(person, 'Keep me'), 'Cancel');
    expect(await refused).toMatchObject({ isError: true, content: [{ text: 'The person turned it down in Slack.' }] });
    expect(await call('delete', { numbers: [2, 7] })).toMatchObject({ isError: true });
    expect(await titles()).toEqual(['Keep me']);
  });

  test('a host that gives up and tries again does not make the person answer twice', async () => {
    const { person, secret, call, titles } = await newHost();
    await call('add', { todos: [{ title: 'Old plan' }] });
    const params = { name: 'delete', arguments: { numbers: [1] } };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
    for (const _try of [1, 2]) {
      await expect(post(bot.url, secret, { body, signal: AbortSignal.timeout(1000) })).rejects.toThrow();
      await asked(person, 'Old plan');
    }
    await bot.idle();
    expect(person.sees()).toHaveLength(1);
    await person.clicks(person.sees()[0], 'Delete');
    expect(await titles()).toEqual([]);
  });

  test('an import shows what it would add, and a repeated title asks as in Slack', async () => {
    const { person, call, titles } = await newHost();
    const importing = call('import', { todos: [{ title: 'Renew the passport' }] });
    await person.clicks(await asked(person, 'Import 1 to-do?'), 'Approve');
    await importing;
    const adding = call('add', { todos: [{ title: 'Renew the passport' }] });
    await person.clicks(await asked(person, 'Add anyway'), 'Cancel');
    expect(await adding).toMatchObject({ isError: true });
    expect(await titles()).toEqual(['Renew the passport']);
  });

  test('bad arguments are named, and odd characters do no harm', async () => {
    const { call, titles } = await newHost();
    expect((await call('add', { todos: [{ title: 'x', due: 'soon' }] })).content[0].text).toMatch(/due/);
    await call('add', { todos: [{ title: 'a\u0000b\ud83d' }] });
    expect(await titles()).toEqual([expect.stringMatching(/^a.?b/)]);
  });

  test('refuses a missing or wrong token, a foreign page, and a body that is too large or not JSON', async () => {
    const { secret } = await newHost();
    const status = async (changes: RequestInit, key = secret) => (await post(bot.url, key, changes)).status;
    expect((await post(bot.url, null)).headers.get('www-authenticate')).toMatch(/^Bearer/);
    expect([await status({}, null), await status({}, `${secret}0`), await status({})]).toEqual([401, 401, 200]);
    const origins = ['https://other.example', 'null', 'http://127.0.0.1:1', bot.url, 'https://errand.example'];
    expect(await Promise.all(origins.map((origin) => status({ headers: { origin } })))).toEqual([
      403, 403, 403, 200, 200,
    ]);
    const big = ' '.repeat(2_000_001);
    expect(await status({ body: big })).toBe(413);
    expect(await status({ body: new Blob([big]).stream(), duplex: 'half' })).toBe(413);
    expect([await status({ body: '{' }), await status({ body: '{"a":1}' })]).toEqual([400, 400]);
    expect(await status({ method: 'GET', body: null })).toBe(405);
  });

  test.each(['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection'])(
    'passes the conformance scenario %s',
    async (scenario) => {
      // The suite cannot send a header, so a proxy adds the token.
      const authorization = `Bearer ${await tokenFor(bot, bot.newPerson())}`;
      const proxy = createServer((incoming, outgoing) => {
        const options = { method: incoming.method, headers: { ...incoming.headers, authorization } };
        const forward = request(bot.url + incoming.url, options, (answer) =>
          answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
        );
        incoming.pipe(forward);
      });
      await once(proxy.listen(0, '127.0.0.1'), 'listening');
      const url = `http://127.0.0.1:${proxy.address().port}/mcp/todos`;
      const suite = launch(['node_modules/.bin/conformance', 'server', '--url', url, '--scenario', scenario], {});
      const code = await suite.exited.finally(() => proxy.close().closeAllConnections());
      expect(suite.output()).toMatch(/Passed: ([1-9])\/\1, 0 failed/);
      expect(code).toBe(0);
    },
  );
});

describe('/errand token', () => {
  async function creates(person: Teammate, name: string, channel = person.dm) {
    const message = await person.runs('/errand token', channel);
    await bot.slack.click({ user: person.id, message, label: 'Create token' });
    const modal = await until(() => bot.slack.modal(person.id), 'the form');
    const [secret] = JSON.stringify(modal).match(/errand_pat_\w+/);
    expect((await post(bot.url, secret)).status).toBe(401);
    const [answer] = await person.answersTo(() => bot.slack.submit({ user: person.id, values: { name } }));
    return { secret, answer };
  }

  test('shows the secret once, stores it nowhere, records its use and revokes it', async () => {
    const person = bot.newPerson();
    const { secret, answer } = await creates(person, 'Editor');
    expect(answer.shows).toMatch(/"Editor" now works.*never used/s);
    await (await connect(bot.url, secret)).callTool({ name: 'list', arguments: {} });

    const tables = await sql<{ name: string }>`select schemaname || '.' || tablename as name from pg_tables
      where schemaname in ('public', 'pgboss')`.execute(bot.db);
    const stored = [];
    for (const { name } of tables.rows)
      stored.push((await sql.raw(`select t::text from ${name} t`).execute(bot.db)).rows);
    expect(JSON.stringify(stored)).toContain('Editor');
    expect(JSON.stringify([stored, bot.logs, bot.slack.messages()])).not.toContain(secret.slice(11));

    const listed = await person.runs('/errand token');
    expect(listed.shows).toMatch(/last used/);
    expect((await person.clicks(listed, 'Revoke')).shows).toMatch(/Revoked the token "Editor".*no tokens/s);
    expect((await post(bot.url, secret)).status).toBe(401);
  });

  test('in a channel only its owner sees a token, and only they can revoke it', async () => {
    const [owner, other] = [bot.newPerson(), bot.newPerson({ locale: 'zh-CN' })];
    const { secret, answer } = await creates(owner, 'Editor', GENERAL);
    expect(other.sees()).toEqual([]);
    const [id] = answer.shows.match(/\b[0-9a-f]{10}\b/);
    expect((await other.runs(`/errand token revoke ${id}`)).shows).toContain('你没有这个令牌');
    expect((await post(bot.url, secret)).status).toBe(200);
  });

  test('the token of someone who has been deactivated stops working', async () => {
    const { person, secret } = await newHost();
    await bot.slack.updatePerson(person.id, { deactivated: true });
    await bot.travelTo('2026-10-19T13:30:00Z');
    expect((await post(bot.url, secret)).status).toBe(401);
  });
});
