import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describe, expect, test } from '@jest/globals';
import type { SlashCommand, types } from '@slack/bolt';
import { WebSocket } from 'ws';
import type { Sandbox } from '../../../src/dev/sandbox/index.ts';
import {
  afterTest,
  BERLIN,
  clientOf,
  connectBolt,
  GENERAL,
  only,
  openSandbox,
  plain,
  refusal,
  until,
} from './harness.ts';

const hello = { user: BERLIN, channel: GENERAL, text: 'hello' };

describe('a call', () => {
  test.each([
    [{ kind: 'rate_limit', retryAfter: 7 }, { retryAfter: 7 }, 0],
    [{ kind: 'error', error: 'internal_error' }, refusal('internal_error'), 0],
    [{ kind: 'http_500' }, { statusCode: 500 }, 0],
    [{ kind: 'drop_request' }, { code: 'slack_webapi_request_error' }, 0],
    [{ kind: 'drop_reply' }, { code: 'slack_webapi_request_error' }, 1],
  ] as const)('under %j fails once, in that channel alone', async (fault, error, posted) => {
    const { sandbox, client } = await openSandbox();
    sandbox.fail({ method: 'chat.postMessage', channel: GENERAL, ...fault });
    await client.chat.postMessage({ channel: 'C0TEAM', text: 'elsewhere' });
    await expect(client.chat.postMessage({ channel: GENERAL, text: 'first' })).rejects.toMatchObject(error);
    await client.chat.postMessage({ channel: GENERAL, text: 'second' });
    expect(sandbox.messages({ channel: GENERAL })).toHaveLength(posted + 1);
  });

  test('that is late fails, and lands all the same', async () => {
    const { sandbox, client } = await openSandbox();
    sandbox.fail({ method: 'chat.postMessage', kind: 'late', ms: 20 });
    await expect(client.chat.postMessage({ channel: GENERAL, text: 'late' })).rejects.toThrow();
    await until(() => sandbox.messages().length > 0);
    expect(only(sandbox.messages()).text).toBe('late');
  });
});

test('the standing troubles limit one write in three, drop another and double each event', async () => {
  const { sandbox, client } = await openSandbox();
  const { heard } = await connectBolt(sandbox, 'http');
  sandbox.setTrouble({ rateLimits: true, droppedReplies: true, doubleDelivery: true });
  await sandbox.say(hello);
  expect(heard.map((each) => each.retryNum)).toEqual([0, 1]);

  const post = (text: string) => client.chat.postMessage({ channel: GENERAL, text });
  await expect(post('limited')).rejects.toMatchObject({ retryAfter: 2 });
  await expect(post('dropped')).rejects.toThrow();
  await post('fine');
  expect(sandbox.messages({ fromBot: true }).map((message) => message.text)).toEqual(['dropped', 'fine']);
});

describe('an event', () => {
  async function receive(sandbox: Sandbox, answer: (response: ServerResponse) => void): Promise<IncomingHttpHeaders[]> {
    const requests: IncomingHttpHeaders[] = [];
    const server = createServer((request, response) => {
      requests.push(request.headers);
      answer(response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    afterTest(() => server.close());
    sandbox.deliverOverHttp(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    return requests;
  }

  test('that is refused comes three more times, numbered', async () => {
    const { sandbox } = await openSandbox({ retryDelaysMs: [0, 1, 1] });
    const requests = await receive(sandbox, (response) => response.writeHead(503).end());
    expect(await sandbox.say(hello)).toMatchObject({ acked: false, status: 503 });
    await until(() => requests.length === 4);
    expect(requests.map((headers) => headers['x-slack-retry-num'])).toEqual([undefined, '1', '2', '3']);
    expect(requests[1]?.['x-slack-retry-reason']).toBe('http_error');
  });

  test('that gets no answer times out', async () => {
    const { sandbox } = await openSandbox({ retryDelaysMs: [] });
    await receive(sandbox, () => {});
    expect(await sandbox.say(hello)).toMatchObject({ acked: false, error: 'http_timeout' });
  });

  test('sent while the bot was down reaches it as a retry', async () => {
    const { sandbox } = await openSandbox({ retryDelaysMs: Array(5000).fill(10) });
    expect(await sandbox.say(hello)).toMatchObject({ acked: false, error: 'not_connected' });
    const { heard } = await connectBolt(sandbox, 'socket');
    await until(() => heard.length > 0);
    expect(only(heard).retryNum).toBeGreaterThan(0);
  });
});

test('a silenced socket stays open and carries nothing until it is dropped', async () => {
  const { sandbox } = await openSandbox({ retryDelaysMs: [] });
  const socket = new WebSocket(String((await clientOf(sandbox, sandbox.appToken).apps.connections.open()).url));
  await once(socket, 'message');
  socket.ping();
  await once(socket, 'pong');

  const arrivals: unknown[] = [];
  socket.on('message', (data) => arrivals.push(data)).on('pong', () => arrivals.push('pong'));
  sandbox.silenceSockets();
  socket.ping();
  expect(await sandbox.say(hello)).toMatchObject({ acked: false, error: 'timeout' });
  expect([arrivals, socket.readyState, sandbox.connections()]).toEqual([[], WebSocket.OPEN, 0]);
  sandbox.dropSockets();
  await once(socket, 'close');
});

describe('what a command hands the app', () => {
  async function twoCommands() {
    const clock = { ms: Date.parse('2027-01-04T09:00:00Z') };
    const { sandbox, client } = await openSandbox({ now: () => new Date(clock.ms) });
    const { app } = await connectBolt(sandbox, 'socket');
    const commands: SlashCommand[] = [];
    app.command('/todo', async ({ ack, command }) => {
      commands.push(command);
      await ack();
    });
    for (const text of ['first', 'second']) await sandbox.command({ ...hello, command: '/todo', text });
    const [first, second] = commands as [SlashCommand, SlashCommand];
    return { clock, client, first, second };
  }

  test('a trigger works once, for three seconds', async () => {
    const { clock, client, first, second } = await twoCommands();
    const view: types.ModalView = { type: 'modal', title: plain('Hello'), blocks: [] };
    const open = ({ trigger_id }: SlashCommand) => client.views.open({ trigger_id, view });
    await open(first);
    await expect(open(first)).rejects.toMatchObject(refusal('exchanged_trigger_id'));
    clock.ms += 3001;
    await expect(open(second)).rejects.toMatchObject(refusal('expired_trigger_id'));
  });

  test('a response URL works five times, for half an hour', async () => {
    const { clock, first, second } = await twoCommands();
    const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"text":"x"}' };
    const respond = async (command: SlashCommand) => (await fetch(command.response_url, request)).json();
    for (let use = 0; use < 5; use++) expect(await respond(first)).toEqual({ ok: true });
    expect(await respond(first)).toMatchObject({ error: 'used_url' });
    clock.ms += 30 * 60_000 + 1;
    expect(await respond(second)).toMatchObject({ error: 'expired_url' });
  });
});
