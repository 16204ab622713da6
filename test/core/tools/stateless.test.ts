import { once } from 'node:events';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, test } from '@jest/globals';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { OutcomeUnknown } from '../../../src/core/errors.ts';
import { NotSent } from '../../../src/core/tools/mcp/failures.ts';
import type { CallChannel } from '../../../src/core/types/tool.ts';
import { until } from '../../support/bot.ts';
import { type StatelessCall, startStateless } from './fixtures/stateless.ts';
import { caller } from './support.ts';
import { useHosts } from './use-hosts.ts';

const { hosting } = useHosts();
const STDIO = { command: process.execPath, args: [resolve('test/core/tools/fixtures/stateless-stdio.ts')] };
const remotes: Awaited<ReturnType<typeof startStateless>>[] = [];
afterEach(() => Promise.all(remotes.splice(0).map((remote) => remote.close())));

async function overHttp({ onCall, guard }: Parameters<typeof startStateless>[0] = {}, entry = {}, timing = {}) {
  const calls: StatelessCall[] = [];
  const remote = await startStateless({
    guard,
    onCall: (call, cancelled) => {
      calls.push(call);
      return onCall?.(call, cancelled);
    },
  });
  remotes.push(remote);
  return { ...hosting({ desk: { url: remote.url, ...entry } }, timing), remote, calls };
}

const answering = (replicas: string): CallChannel => ({
  elicit: async () => ({ action: 'accept', values: { replicas } }),
});

describe.each([
  ['HTTP', () => overHttp()],
  ['stdio', async () => hosting({ desk: STDIO })],
])('over %s', (_name, start) => {
  test('tools, resources, progress and results of any shape work', async () => {
    const { call, host } = await start();
    expect((await call('desk.echo', { a: 1 })).text).toBe('echo got {"a":1}');
    expect([host.known('desk.echo')?.risk, host.known('desk.close')?.risk]).toEqual(['read', 'destructive']);
    expect((await call('desk.close', { region: 'eu' })).text).toBe('closed in eu');
    expect((await call('desk.read_resource', { uri: 'desk://rules' })).text).toBe('Be kind.');
    expect((await call('desk.list_resources')).output?.resources).toMatchObject([{ uri: 'desk://rules' }]);
    expect((await call('desk.reply', { structuredContent: [1, 2] })).output).toEqual({ result: [1, 2] });
    const failing = call('desk.reply', { isError: true, structuredContent: { reason: 'locked' } });
    await expect(failing).rejects.toThrow('{"reason":"locked"}');
  });

  test('each question reaches the person whose call raised it', async () => {
    const { call } = await start();
    const asked: string[] = [];
    const scale = (person: string, replicas: string) =>
      call(
        'desk.scale',
        { message: `For ${person}?` },
        {
          async elicit({ message }) {
            asked.push(`${person}: ${message}`);
            await until(() => asked.length === 2, 'both questions');
            return { action: 'accept', values: { replicas } };
          },
        },
        caller(person),
      );
    const results = await Promise.all([scale('U0A', '2'), scale('U0B', '5')]);
    expect(results.map(({ text }) => text)).toEqual(['scaled to 2', 'scaled to 5']);
    expect(asked.sort()).toEqual(['U0A: For U0A?', 'U0B: For U0B?']);
  });
});

test('the server of these tests does refuse the older protocol', async () => {
  const { remote } = await overHttp();
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'old', version: '1' } };
  const response = await fetch(remote.url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params }),
  });
  expect(await response.json()).toMatchObject({ error: { code: -32_022 } });
});

describe('a write is sent once', () => {
  test.each(['close', 'slow'])('when the connection breaks during %s, before or after the first byte', async (tool) => {
    const progress: string[] = [];
    const { call, calls, remote } = await overHttp(
      {
        async onCall({ name }) {
          if (name === 'slow, halfway') await until(() => progress.length > 0, 'progress');
          if (name === 'close' || name === 'slow, halfway') remote.restart();
        },
      },
      { timeoutSeconds: 3600 },
    );
    const sending = call(`desk.${tool}`, {}, { onProgress: (text) => progress.push(text) });
    await expect(sending).rejects.toBeInstanceOf(OutcomeUnknown);
    expect(progress).toEqual(tool === 'slow' ? ['1/2'] : []);
    expect((await call('desk.echo')).outcome).toBe('done');
    expect(calls.filter(({ name }) => name === tool)).toHaveLength(1);
  });

  test('when it times out, and the server is told', async () => {
    let wasCancelled = false;
    const onCall = async (_call: unknown, cancelled: AbortSignal): Promise<void> => {
      await once(cancelled, 'abort');
      wasCancelled = true;
    };
    const { call, calls } = await overHttp({ onCall }, { timeoutSeconds: 2 });
    await expect(call('desk.close')).rejects.toThrow('did not answer within 2 s');
    await until(() => wasCancelled, 'the cancellation');
    expect(calls).toHaveLength(1);
  });

  test('when the answer to its question is turned away, which does not make it a call never sent', async () => {
    let refusals = 0;
    const { call, calls } = await overHttp({
      guard: (_request, response) => refusals-- > 0 && Boolean(response.writeHead(404).end()),
    });
    const elicit: CallChannel['elicit'] = (...given) => {
      // The answer, and a health check after it.
      refusals = 2;
      return answering('2').elicit(...given);
    };
    await expect(call('desk.scale', {}, { elicit })).rejects.toBeInstanceOf(OutcomeUnknown);
    expect(calls).toMatchObject([{ name: 'scale', goesOn: false }]);
  });

  test('and not at all to a server that has gone', async () => {
    const { call, remote } = await overHttp({}, {}, { waitMs: 3000 });
    await until(() => call('desk.echo').catch(() => null), 'the server');
    await remote.close();
    await until(async () => (await call('desk.echo').catch((error: unknown) => error)) instanceof NotSent, 'a refusal');
    await expect(call('desk.close')).rejects.toBeInstanceOf(NotSent);
  });
});

test('new tools are found when announced, and after a restart that announces nothing', async () => {
  const { call, host, remote } = await overHttp({}, {}, { checkEveryMs: 200 });
  await call('desk.echo');
  remote.more.push('announced');
  remote.announce();
  await until(() => host.known('desk.announced'), 'the announced tool');
  remote.more.push('quiet');
  remote.restart();
  await until(() => host.known('desk.quiet'), 'the other');
  expect((await call('desk.quiet')).text).toBe('quiet got {}');
});

test('requests go through the global dispatcher, whose time-outs do not cut a call short', async () => {
  const before = getGlobalDispatcher();
  const agent = new Agent({ headersTimeout: 1, bodyTimeout: 1 });
  const origins = new Set<string>();
  setGlobalDispatcher(agent.on('connect', (origin) => origins.add(new URL(origin).origin)));
  try {
    const { call, remote } = await overHttp({ onCall: () => sleep(1600) });
    expect((await call('desk.echo')).outcome).toBe('done');
    expect([...origins]).toEqual([new URL(remote.url).origin]);
  } finally {
    setGlobalDispatcher(before);
  }
});
