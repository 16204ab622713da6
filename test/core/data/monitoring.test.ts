import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { createLogger } from '../../../src/core/logger.ts';
import { usageIn } from '../../../src/core/traces/metrics.ts';
import { startTelemetry } from '../../../src/core/traces/telemetry.ts';
import { traceRow } from '../../../src/core/traces/trace.ts';
import { newSecret, saveToken } from '../../../src/features/tokens/store.ts';
import { hashOf } from '../../../src/lib/ids.ts';
import { type Bot, startBot } from '../../support/bot.ts';
import { ticketServer } from '../../support/tickets.ts';

interface Span {
  name: string;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
}

const TOKEN = 'a-token-for-scraping';
const received: { path: string; body: string }[] = [];
const collector = createServer(async (request, response) => {
  received.push({ path: request.url ?? '', body: await text(request) });
  response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
});
const tickets = () => [ticketServer(() => {})];
let bot: Bot;

beforeAll(async () => {
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(collector.address() as AddressInfo).port}/` };
  bot = await startBot({ env, config: { admins: ['U0NEWYORK'], metrics: { token: TOKEN } }, servers: tickets() });
});

afterAll(async () => {
  await bot.close();
  collector.close();
});

const scrape = (token?: string) =>
  fetch(`${bot.url}/metrics`, { headers: token ? { authorization: `Bearer ${token}` } : {} });

async function tokenOf(person: string): Promise<string> {
  const secret = newSecret();
  await saveToken(bot.db, { workspace: bot.slack.teamId, person, hash: hashOf(secret), name: 'test' }, bot.clock.now());
  return secret;
}

test('a scrape without a token is told of metrics.token', async () => {
  const response = await scrape();
  expect([response.status, await response.text()]).toEqual([401, expect.stringContaining('metrics.token')]);
});

test('the first scrape already counts what came before it, and names nobody', async () => {
  const person = bot.newPerson();
  await person.says('add buy oat milk');
  await person.says('add buy rye bread');
  await person.runs('/errand tool tickets.close {"title": "stale"}');
  const response = await scrape(TOKEN);
  const metrics = await response.text();
  expect(response.headers.get('content-type')).toContain('version=0.0.4');
  expect(metrics.split('\n')).toEqual(
    expect.arrayContaining([
      'errand_requests_total{via="message",outcome="saved"} 2',
      'errand_tasks_total{workflow="todo.add",outcome="done"} 2',
      'errand_task_duration_seconds_count{workflow="todo.add"} 2',
      'errand_tool_calls_total{tool="todos.add",outcome="done"} 2',
      'errand_asks_pending 1',
      'errand_tasks_active 0',
      'errand_messages_unsent 0',
      'errand_server_up{server="tickets"} 1',
      'errand_database_up 1',
      'errand_slack_connected 1',
      'errand_config_ok 1',
    ]),
  );
  expect(metrics).toContain('process_resident_memory_bytes');
  expect(metrics).not.toMatch(/^# TYPE \w+_total gauge/m);
  expect(metrics).not.toMatch(/U0PERSON|milk/);

  await person.says('add buy tea');
  expect(await (await scrape(TOKEN)).text()).toContain('errand_tasks_total{workflow="todo.add",outcome="done"} 3');
});

test("metrics need the configured token or an admin's", async () => {
  const tokens = [undefined, `${TOKEN}x`, await tokenOf('U0BERLIN'), await tokenOf('U0NEWYORK')];
  const answers = await Promise.all(tokens.map(scrape));
  expect(answers.map(({ status }) => status)).toEqual([401, 401, 403, 200]);
  for (const refused of answers.slice(0, 3)) expect(await refused.text()).not.toContain('errand_');
});

test('the tokens of a long answer count, though its trace is cut', () => {
  const detail = { agent: 'writer', inputTokens: 120, outputTokens: 4000, cost: 6e-7, text: 'word '.repeat(4000) };
  const event = { kind: 'model', name: 'openai/x', outcome: 'done', detail } as const;
  const row = traceRow({ workspace: 'T', person: 'U' }, null, new Date(), event);
  expect(usageIn(row.detail)).toEqual({ input: 120, output: 4000, cost: 6e-7 });
});

test("a task is one trace across a restart, and holds nobody's words", async () => {
  const person = bot.newPerson();
  const approval = await person.runs('/errand tool tickets.close {"title": "private words"}');
  await bot.stop();
  await bot.start({ servers: tickets() });
  await person.clicks(approval, 'Approve');
  const task = await bot.db.selectFrom('tasks').select('id').where('person', '=', person.id).executeTakeFirstOrThrow();
  await bot.stop();

  const spans = received
    .flatMap(({ body }) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans as Span[])
    .filter(({ traceId }) => traceId === task.id.replaceAll('-', ''));
  const roots = spans.filter(({ parentSpanId }) => !parentSpanId);
  expect(roots.map(({ name }) => name)).toEqual([expect.stringMatching(/^task /)]);
  expect(spans.filter(({ parentSpanId }) => parentSpanId === roots[0]?.spanId).map(({ name }) => name)).toEqual(
    expect.arrayContaining(['request command', 'ask approval', 'tool tickets.close']),
  );
  expect(new Set(received.map(({ path }) => path))).toEqual(new Set(['/v1/traces']));
  expect(received[0]?.body).toContain('{"key":"service.name","value":{"stringValue":"errand"}}');
  expect(JSON.stringify(received)).not.toMatch(/private words|U0PERSON/);
});

test('the usual variables turn traces off, and a bad address is named', async () => {
  const start = (env: Record<string, string>) => startTelemetry(env, createLogger('silent', []));
  const endpoint = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(collector.address() as AddressInfo).port}` };
  expect(await start({})).toBeNull();
  expect(await start({ ...endpoint, OTEL_SDK_DISABLED: 'TRUE' })).toBeNull();
  expect(await start({ ...endpoint, OTEL_TRACES_EXPORTER: 'none' })).toBeNull();
  await expect(start({ OTEL_EXPORTER_OTLP_ENDPOINT: 'collector:4318' })).rejects.toThrow('not a usable address');
});
