// Every address here leads to a server that this file started on loopback.
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { startPostgres } from '../../bench/postgres.ts';
import { freePort } from '../../bench/processes.ts';
import { type Sandbox, startSandbox, visibleText } from '../../src/dev/sandbox/index.ts';
import { errand } from '../core/data/support.ts';
import { startRemote } from '../core/tools/fixtures/remote.ts';
import { RANDOM, until } from '../support/bot.ts';
import { createCompanyTls } from '../support/company-tls.ts';
import {
  describeWith,
  PROXY_PASSWORD,
  startPgBouncer,
  startPrometheus,
  startProxy,
  type Tinyproxy,
} from '../support/daemons.ts';
import { type ModelServer, startModelServer } from '../support/model-server.ts';
import { CLI, launch, slackEnv } from '../support/process.ts';

jest.setTimeout(240_000);

const ME = 'U0NEWYORK';
const METRICS_TOKEN = 'a-token-for-scraping';

describeWith(
  'tinyproxy',
  'pgbouncer',
  'prometheus',
  'openssl',
)('in a company’s network', () => {
  const home = mkdtempSync(join(tmpdir(), 'errand-network-'));
  const stops: (() => unknown)[] = [() => rmSync(home, { recursive: true, force: true })];
  const traces: string[] = [];
  let slack: Sandbox;
  let proxy: Tinyproxy;
  let model: ModelServer;
  let direct: string;
  let secure: Record<'slack' | 'model' | 'ops' | 'wiki', URL>;
  let collector: string;
  let env: Record<string, string>;

  async function started<Server>(starting: Server | Promise<Server>): Promise<Server> {
    const server = await starting;
    stops.push(() => (server.stop ?? server.close)());
    return server;
  }

  async function serve(answer: (body: string) => string) {
    const server = createServer(async (request, response) => response.end(answer(await text(request))));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    stops.push(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  }

  function start(variables: Record<string, string>) {
    const bot = launch([CLI, 'start'], variables);
    stops.push(() => bot.kill('SIGKILL'));
    return bot;
  }

  beforeAll(async () => {
    slack = await started(startSandbox({ limits: false }));
    proxy = await started(startProxy());
    model = await started(startModelServer());
    direct = await (await started(startPostgres())).createDatabase('company');
    const tls = await started(createCompanyTls());
    secure = {
      slack: await tls.secure(slack.apiUrl, '127.0.0.1'),
      model: await tls.secure(`${model.origin}/v1`),
      ops: await tls.secure((await started(startRemote())).url),
      wiki: await tls.secure(await serve(() => 'The office opens at nine.')),
    };
    collector = await serve((body) => (traces.push(body) ? '{}' : ''));
    const web = { allow: ['localhost'], allowPrivate: ['localhost'] };
    writeFileSync(join(home, 'web.yaml'), JSON.stringify({ web }));
    const child = { command: process.execPath, args: [resolve(CLI), 'mcp', 'web'], env: { ERRAND_CONFIG: 'web.yaml' } };
    const config = { admins: [ME], metrics: { token: METRICS_TOKEN }, mcpServers: { ops: { url: secure.ops }, child } };
    writeFileSync(join(home, 'errand.yaml'), JSON.stringify(config));
    env = {
      ...slackEnv(slack),
      SLACK_API_URL: secure.slack.href,
      ERRAND_HOME: home,
      ERRAND_CONFIG: join(home, 'errand.yaml'),
      DATABASE_URL: (await started(startPgBouncer(direct, { pool_mode: 'session' }))).url,
      HTTPS_PROXY: proxy.url,
      http_proxy: proxy.url,
      NODE_EXTRA_CA_CERTS: tls.authority,
    };
  });
  afterAll(async () => {
    for (const stop of stops.reverse()) await stop();
  });

  const mine = () => slack.messages({ visibleTo: ME, fromBot: true });
  const shows = (pattern: RegExp) =>
    until(() => mine().findLast((message) => pattern.test(visibleText(message))), `${pattern}`, 60_000).catch(
      (error) => {
        throw new Error(`${error.message} Slack shows:\n\n${mine().map(visibleText).join('\n\n')}`);
      },
    );
  const says = (words: string, more = {}) =>
    slack.say({ user: ME, channel: slack.dmChannel(ME), text: words, ...more });
  const runs = (command: string, words: string, channel = slack.dmChannel(ME)) =>
    slack.command({ user: ME, channel, command, text: words });

  test('the doctor tells of the proxy, the authority and the pooler', async () => {
    const { code, output } = await errand(['doctor'], env);
    expect(output).toContain(`ok    Proxy: https through ${proxy.origin}; http through ${proxy.origin}`);
    expect(output).toMatch(/warn {2}Proxy: .*\n.*Add localhost,127.0.0.1 to NO_PROXY/);
    expect(output).toMatch(/ok {4}Certificates: /);
    expect(output).toMatch(/ok {4}Database: .*through a pooler in session mode/);
    expect(code).toBe(0);
  });

  test('the doctor and the start name what is wrong with them', async () => {
    const bare = { ...env, ERRAND_CONFIG: join(home, 'web.yaml') };
    const { url: DATABASE_URL } = await started(startPgBouncer(direct, { pool_mode: 'transaction' }));
    const apiOnly = await started(startProxy({ tunnelPort: Number(secure.slack.port) }));
    const { code, output } = await errand(['doctor'], { ...bare, DATABASE_URL, http_proxy: apiOnly.url });
    expect(output).toMatch(/FAIL {2}Proxy: Socket Mode cannot connect: the proxy .* answered HTTP 403/);
    expect(output).toMatch(/FAIL {2}Database: .*pool_mode = session/);
    expect(code).toBe(1);
    const waiting = start({ ...bare, http_proxy: apiOnly.url });
    await waiting.prints(/answered HTTP 403.*Socket Mode cannot get through the proxy/);
    await waiting.kill('SIGKILL');

    for (const [wrong, cause] of [
      [{ DATABASE_URL }, /pooler in transaction or statement mode/],
      [{ HTTPS_PROXY: proxy.origin }, /HTTPS_PROXY: the proxy .*wants a user and password/],
      [{ NODE_EXTRA_CA_CERTS: '' }, /Slack cannot be reached.*certificate.*NODE_EXTRA_CA_CERTS/],
    ] as const) {
      expect(await errand(['start'], { ...bare, ...wrong })).toEqual({ code: 1, output: expect.stringMatching(cause) });
    }
  });

  test('the bot answers from behind the proxy and PgBouncer, and Prometheus counts it', async () => {
    const port = await freePort();
    const before = proxy.requests().length;
    const bot = start({
      ...env,
      PORT: String(port),
      ERRAND_MODEL: 'openai/scripted',
      ERRAND_MODEL_URL: secure.model.href,
      OTEL_EXPORTER_OTLP_ENDPOINT: collector,
      OTEL_BSP_SCHEDULE_DELAY: '200',
    });
    await bot.prints(/Errand is ready/);
    const prometheus = await started(startPrometheus(port, METRICS_TOKEN));

    const chores = Array.from({ length: 12 }, (_, at) => `chore ${String.fromCharCode(97 + at)}`);
    await Promise.all(chores.map((chore) => runs('/todo', `add ${chore}`)));
    await until(() => mine().filter((message) => /^Added/.test(visibleText(message))).length === 12, 'each receipt');
    await runs('/todo', 'add water the plants', RANDOM);
    await shows(/water the plants/);

    await says('', { files: [{ name: 'list.csv', content: Buffer.from('Title\nRenew the passport\n') }] });
    const preview = await shows(/Renew the passport.*Approve/s);
    await slack.click({ user: ME, message: preview, label: 'Approve' });
    await shows(/Imported 1 to-do/);
    await runs('/todo', 'export');
    const { files } = await until(() => mine().findLast((message) => message.files), 'the export');
    expect(String(slack.fileContent(files[0].id))).toContain('Renew the passport');

    await runs('/errand', 'tool ops.echo {"word": "remote"}');
    await shows(/echo got/);
    await runs('/errand', `tool child.fetch {"url": "${secure.wiki}"}`);
    await shows(/The office opens at nine/);

    slack.dropSockets();
    const sockets = () =>
      proxy
        .requests()
        .slice(before)
        .filter((line) => line === `CONNECT ${new URL(slack.url).host}`);
    await until(() => sockets().length > 1 && slack.connections() > 0, 'a new socket through the proxy');
    model.will('Blue.');
    await says('what colour is the sky?');
    await shows(/Blue\./);
    model.verify();

    await until(
      async () => (await prometheus.value('sum(errand_tasks_total{workflow="todo.add"})')) === 13,
      'the count',
      60_000,
    );
    expect(await prometheus.value('up{job="errand"}')).toBe(1);
    await until(() => traces.length > 0, 'a trace');

    const requests = proxy.requests().slice(before);
    expect(requests).toEqual(
      expect.arrayContaining([
        ...Object.values(secure).map(({ host }) => `CONNECT ${host}`),
        ...['GET .*/files/', 'POST .*/upload/', 'POST .*/response/'].map((line) => expect.stringMatching(line)),
        `POST ${collector}v1/traces`,
      ]),
    );
    expect(bot.output()).not.toContain(PROXY_PASSWORD);
    expect(await bot.kill('SIGTERM')).toBe(0);
  });

  test('the sandbox, and a command that asks the running bot, go round the proxy', async () => {
    const local = { ERRAND_HOME: join(home, 'trial'), PORT: '0', ERRAND_SANDBOX_PORT: '0', HTTP_PROXY: proxy.url };
    const requests = await proxy.requestsDuring(async () => {
      await start(local).prints(/Errand is ready/);
      expect((await errand(['ask', 'add buy milk'], local)).output).toContain('buy milk');
    });
    expect(requests).toEqual([]);
  });
});
