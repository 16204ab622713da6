import { once } from 'node:events';
import { afterEach, describe, expect, jest, test } from '@jest/globals';
import { OutcomeUnknown } from '../../../src/core/errors.ts';
import { NotSent } from '../../../src/core/tools/mcp/failures.ts';
import type { Elicitation, Elicited } from '../../../src/core/types/tool.ts';
import { until } from '../../support/bot.ts';
import { type OpsCall, opsServer } from './fixtures/ops.ts';
import { caller, OPS } from './support.ts';
import { useHosts } from './use-hosts.ts';

const { hosting, serving } = useHosts();
const script = (code: string) => ({ command: process.execPath, args: ['-e', code] });
const answering = (replicas: string): Elicited => ({ action: 'accept', values: { replicas } });

function isRunning(pid: string): boolean {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

describe('remote servers', () => {
  test.each([
    ['Streamable HTTP', '/mcp', undefined],
    ['SSE', '/sse', 'sse'],
    ['SSE, found by itself', '/sse', undefined],
  ])('%s: one session, with headers, every page of tools, and tools added later', async (_name, path, type) => {
    const keys = new Set<unknown>();
    const remote = await serving({ guard: ({ headers }) => !keys.add(headers['x-api-key']) });
    const { call, host } = hosting({ ops: { url: remote.base + path, type, headers: { 'X-Api-Key': 'k-123456789' } } });
    expect((await call('ops.crash', { key: 'k-123456789' })).text).toBe('crash got {"key":"[hidden]"}');
    await call('ops.grow');
    await until(() => host.find('ops.grown'), 'the new tool');
    expect([...keys]).toEqual(['k-123456789']);
    expect(remote.sessions.size).toBe(1);
  });

  test.each(['/mcp', '/sse'])('%s restarts: a new session by itself, and no write is replayed', async (path) => {
    const calls: string[] = [];
    const remote = await serving({
      onCall({ name }) {
        calls.push(name);
        if (name === 'wipe') remote.restart();
      },
    });
    const { call, health } = hosting({ ops: { url: remote.base + path } }, { backoffMs: 10 });
    await expect(call('ops.wipe')).rejects.toThrow(OutcomeUnknown);
    await until(() => remote.sessions.size === 1 && health('ops')?.state === 'ready', 'a new session');
    await call('ops.echo');
    expect(calls).toEqual(['wipe', 'echo']);
  });

  test('a write that a forgotten session turned away is made once, on a new one', async () => {
    const calls: OpsCall[] = [];
    const remote = await serving({ onCall: (made) => calls.push(made) });
    const { call } = hosting({ ops: { url: remote.url } });
    await call('ops.echo');
    remote.sessions.clear();
    await call('ops.wipe');
    expect(calls.map(({ name }) => name)).toEqual(['echo', 'wipe']);
  });

  test('calls during a brief outage wait for the restart, and do not get the server paused', async () => {
    let isUp = true;
    const remote = await serving({ guard: (_request, response) => !isUp && Boolean(response.writeHead(503).end()) });
    const { call, health } = hosting({ ops: { url: remote.url } }, { checkEveryMs: 20, backoffMs: 400 });
    await call('ops.echo');
    isUp = false;
    await until(() => health('ops')?.state === 'down', 'the loss to be noticed');
    setTimeout(() => (isUp = true), 300);
    for (let calls = 0; calls < 6; calls++) expect((await call('ops.echo')).text).toBe('echo got {}');
  });

  test('so do calls to a server that was down from the start', async () => {
    let isUp = false;
    const remote = await serving({ guard: (_request, response) => !isUp && Boolean(response.writeHead(503).end()) });
    const { call, health } = hosting({ ops: { url: remote.url } }, { backoffMs: 400 });
    await until(() => health('ops')?.state === 'down', 'the first start to fail');
    setTimeout(() => (isUp = true), 300);
    expect((await call('ops.echo')).text).toBe('echo got {}');
  });

  test('the health check finds a server that has gone, with no call', async () => {
    let isUp = true;
    const remote = await serving({ guard: (_request, response) => !isUp && Boolean(response.writeHead(503).end()) });
    const { call, health } = hosting({ ops: { url: remote.url } }, { checkEveryMs: 20, backoffMs: 60_000 });
    await call('ops.echo');
    isUp = false;
    await until(() => health('ops')?.state === 'down', 'the check');
    expect(health('ops')?.problem).toMatch(/health check.*503/);
  });

  test('Cancel and a time-out both reach the server', async () => {
    const signals: AbortSignal[] = [];
    const remote = await serving({ onCall: (_call, signal) => signals.push(signal) && once(signal, 'abort') });
    const { call } = hosting({ ops: { url: remote.url }, brief: { url: remote.url, timeoutSeconds: 0.5 } });
    const cancel = new AbortController();
    const cancelled = call('ops.wipe', {}, { signal: cancel.signal });
    await until(() => signals[0], 'the call');
    cancel.abort();
    await expect(cancelled).rejects.toThrow(OutcomeUnknown);
    await expect(call('brief.wipe')).rejects.toThrow('The server brief did not answer within 0.5 s');
    await until(() => signals.every(({ aborted }) => aborted), 'the cancellations');
  });
});

describe('child processes', () => {
  test('a crash is reported by name with its stderr, less its secrets, and the server comes back', async () => {
    const { call } = hosting({ ops: { ...OPS, env: { OPS_TOKEN: 'very-secret-value' } } });
    const before = (await call('ops.pid')).text;
    await expect(call('ops.crash')).rejects.toThrow(/server ops .*stderr: out of memory with \[hidden\]/s);
    expect((await call('ops.pid')).text).not.toBe(before);
  });

  test('broken and hanging servers delay no other, and a hopeless one is paused', async () => {
    const remote = await serving();
    const { call, health } = hosting(
      {
        hanging: script('console.error("warming up"); process.stdin.resume()'),
        broken: script('console.error("no such table"); process.exit(1)'),
        missing: { command: 'errand-no-such-program' },
        ops: { url: remote.url },
      },
      { backoffMs: 1 },
    );
    expect((await call('ops.echo')).text).toBe('echo got {}');
    await until(() => health('hanging')?.problem, 'its stderr');
    expect(health('hanging')).toEqual({ state: 'connecting', problem: 'stderr: warming up' });
    await until(() => health('broken')?.state === 'paused' && health('missing')?.state === 'paused', 'the breaker');
    await expect(call('broken.any')).rejects.toThrow(/server broken is paused.*no such table/s);
    await expect(call('missing.any')).rejects.toThrow(NotSent);
    expect(health('missing')?.problem).toContain('ENOENT');
  });

  test('a new config keeps unchanged servers, restarts changed ones and closes removed ones', async () => {
    const { call, configure, host } = hosting({ kept: OPS, changed: OPS, removed: OPS });
    const pid = async (name: string) => (await call(`${name}.pid`)).text;
    const [kept, changed, removed] = await Promise.all([pid('kept'), pid('changed'), pid('removed')]);
    configure({ kept: OPS, changed: { ...OPS, env: { MODE: 'new' } } });
    expect(await pid('kept')).toBe(kept);
    expect(await pid('changed')).not.toBe(changed);
    expect(await host.find('removed.pid')).toBeUndefined();
    await until(() => !isRunning(changed) && !isRunning(removed), 'the old processes to end');
  });
});

test('a call under way outlives the removal of its server, and a refused config changes nothing', async () => {
  const [began, release] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const remote = await serving({ onCall: () => Promise.all([began.resolve(), release.promise]) });
  const { call, configure, host } = hosting({ ops: { url: remote.url } });
  await host.connect({ name: 'own', server: opsServer() });
  expect(() => configure({ own: OPS })).toThrow('mcpServers.own: a built-in server has that name');
  const wiping = call('ops.wipe');
  await began.promise;
  configure({});
  release.resolve();
  expect((await wiping).text).toBe('wipe got {}');
  expect(host.servers().map(({ name }) => name)).toEqual(['own']);
});

test('risk comes from the config, else the annotations, else is destructive', async () => {
  const remote = await serving();
  const risk = { 'gr*': 'write', '*ow': 'destructive', 'p*': 'destructive', pid: 'write' };
  const { host } = hosting({ ops: { url: remote.url, risk, allowed_agents: ['research*'] } });
  const tools = await Promise.all(['echo', 'deploy', 'wipe', 'grow', 'pid'].map((name) => host.find(`ops.${name}`)));
  expect(tools.map((tool) => tool?.risk)).toEqual(['read', 'write', 'destructive', 'destructive', 'write']);
  expect(tools[0]?.allowedAgents).toEqual(['research*']);
});

describe('a call’s clock', () => {
  afterEach(() => void jest.useRealTimers());

  async function local(timeoutSeconds: number, onCall?: Parameters<typeof opsServer>[0]) {
    const { host, call } = hosting({});
    await host.connect({ name: 'ops', server: opsServer(onCall), timeoutSeconds });
    jest.useFakeTimers();
    return call;
  }
  const seconds = (count: number) => new Promise((resolve) => setTimeout(resolve, count * 1000));

  test('with a time-out of 600 s, a call of 70 s finishes', async () => {
    const call = await local(600, () => seconds(70));
    const [result] = await Promise.all([call('ops.wipe'), jest.advanceTimersByTimeAsync(71_000)]);
    expect(result.outcome).toBe('done');
  });

  test('stands still while the person is asked', async () => {
    const call = await local(5);
    const elicit = () => seconds(900).then(() => answering('3'));
    const [result] = await Promise.all([call('ops.ask', {}, { elicit }), jest.advanceTimersByTimeAsync(901_000)]);
    expect(JSON.parse(result.text)).toEqual({ action: 'accept', content: { replicas: 3 } });
  });
});

describe('a server’s questions', () => {
  test('an answer that does not fit is asked for again, with what was typed', async () => {
    const { call } = hosting({ ops: { url: (await serving()).url } });
    const asked: Elicitation[] = [];
    const elicit = async (question: Elicitation) => answering(asked.push(question) === 1 ? 'many' : '2');
    expect((await call('ops.ask', {}, { elicit })).text).toContain('"replicas":2');
    expect(asked[1]).toMatchObject({
      message: expect.stringContaining('replicas: must be integer'),
      fields: [{ value: 'many' }],
    });
    expect((await call('ops.ask')).text).toBe('{"action":"cancel"}');
  });

  test('over HTTP, two people who call at once each get their own', async () => {
    const both = Promise.withResolvers<void>();
    let calls = 0;
    const remote = await serving({ onCall: () => (++calls === 2 ? both.resolve() : both.promise) });
    const { call } = hosting({ ops: { url: remote.url } });
    const ask = (message: string) =>
      call('ops.ask', { message }, { elicit: async (asked) => answering(asked.message) }, caller(`U${message}`));
    const results = await Promise.all([ask('1'), ask('2')]);
    expect(results.map(({ text }) => JSON.parse(text).content.replicas)).toEqual([1, 2]);
  });

  test('where a question does not name its call, it does not go to someone else who is calling', async () => {
    const { host, call } = hosting({});
    const [both, asked] = [Promise.withResolvers<void>(), [] as string[]];
    const onCall = ({ name }: OpsCall) =>
      name === 'ask' ? both.promise : Promise.all([both.resolve(), new Promise((done) => setTimeout(done, 100))]);
    await host.connect({ name: 'ops', server: opsServer(onCall) });
    const by = (person: string, tool: string) =>
      call(tool, {}, { elicit: async () => answering(String(asked.push(person))) }, caller(person));
    await Promise.all([by('UASKER', 'ops.ask'), by('UOTHER', 'ops.echo')]);
    expect(asked).toEqual(['UASKER']);
  });

  test('nor does the question of a call that was cancelled', async () => {
    const { host, call } = hosting({});
    const [begun, goOn, asked] = [Promise.withResolvers<void>(), Promise.withResolvers<void>(), [] as string[]];
    const server = opsServer(async ({ name }) => {
      if (name === 'wipe') return Promise.all([begun.resolve(), goOn.promise]);
      // The cancelled call's question comes while the other person's call is the only one under way.
      const question = {
        message: 'Wipe the secret project?',
        requestedSchema: { type: 'object' as const, properties: {} },
      };
      await server.elicitInput(question).catch(() => {});
    });
    await host.connect({ name: 'ops', server });
    const cancel = new AbortController();
    const cancelled = call('ops.wipe', {}, { signal: cancel.signal }, caller('UASKER'));
    await begun.promise;
    cancel.abort();
    await expect(cancelled).rejects.toThrow(OutcomeUnknown);
    const elicit = async ({ message }: Elicitation) => answering(String(asked.push(message)));
    expect((await call('ops.echo', {}, { elicit }, caller('UOTHER'))).text).toContain('echo got');
    expect(asked).toEqual([]);
    goOn.resolve();
  });
});

test.each([
  [[], '{"code":"locked","by":"ops"}'],
  [[{ type: 'text', text: 'It failed.' }], 'It failed.\n{"code":"locked","by":"ops"}'],
  [[{ type: 'text', text: '{"code": "locked", "by": "ops"}' }], '{"code": "locked", "by": "ops"}'],
])('an error with the content %j shows its structured content once', async (content, message) => {
  const { call } = hosting({ ops: { url: (await serving()).url } });
  const structuredContent = { code: 'locked', by: 'ops' };
  const failure = await call('ops.reply', { isError: true, content, structuredContent }).catch((error) => error);
  expect([failure.message, failure.output]).toEqual([message, structuredContent]);
});

test.each([
  [{ error: { code: 'QUOTA', message: 'Used up' }, retry: 3 }, 'Used up\n{"error":{"code":"QUOTA"},"retry":3}'],
  [{ error: 'quota', error_description: 'Used up' }, 'Used up\n{"error":"quota"}'],
  [{ errors: [{ message: 'Used up' }, { message: 'Late' }] }, 'Used up\n{"errors":[{"message":"Late"}]}'],
  [{ error: 'Used up' }, 'Used up'],
])('the error %j leads with its message', async (structuredContent, message) => {
  const { call } = hosting({ ops: { url: (await serving()).url } });
  for (const content of [[], [{ type: 'text', text: JSON.stringify(structuredContent) }]]) {
    const failure = await call('ops.reply', { isError: true, content, structuredContent }).catch((error) => error);
    expect([failure.message, failure.output]).toEqual([message, structuredContent]);
  }
});

test('a start is given the entry’s startupSeconds', async () => {
  const { health } = hosting({ ops: { url: (await serving({ guard: () => true })).url, startupSeconds: 0.05 } });
  expect(await until(() => health('ops').problem, 'the failure')).toContain('did not answer within 0.05 s');
});
