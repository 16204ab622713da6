import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { expect, test } from '@jest/globals';
import { WebSocket } from 'ws';
import type { Sandbox } from '../../../src/dev/sandbox/index.ts';
import type { PageUpdate } from '../../../src/dev/sandbox/page-protocol.ts';
import { BERLIN, clientOf, GENERAL, NEW_YORK, openSandbox, until } from './harness.ts';

async function open(url: string, headers: Record<string, string> = {}): Promise<IncomingMessage> {
  const [response] = await once(get(url, { headers, agent: false }), 'response');
  return response;
}

function act(sandbox: Sandbox, user: string, action: object): Promise<Response> {
  return fetch(`${sandbox.url}page/actions?user=${user}`, { method: 'POST', body: JSON.stringify(action) });
}

test.each<[Record<string, string>, number]>([
  [{ host: 'localhost:8080', origin: 'http://localhost:8080' }, 200],
  [{ host: 'other.example' }, 403],
  [{ origin: 'https://other.example' }, 403],
  [{ origin: 'http://127.0.0.1:1' }, 403],
  [{ 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'script' }, 403],
])('a request with the headers %j gets %i', async (headers, status) => {
  const { sandbox } = await openSandbox();
  const response = await open(`${sandbox.url}page/feed`, headers);
  response.destroy();
  expect(response.statusCode).toBe(status);
});

test('a socket needs an unused ticket and no foreign origin', async () => {
  const { sandbox } = await openSandbox();
  const { url = '' } = await clientOf(sandbox, sandbox.appToken).apps.connections.open();
  await expect(once(new WebSocket(url, { origin: 'https://other.example' }), 'open')).rejects.toThrow('403');
  await once(new WebSocket(url), 'open');
  await expect(once(new WebSocket(url), 'open')).rejects.toThrow('403');
});

test('deliveries cannot be pointed off this machine', async () => {
  const { sandbox } = await openSandbox();
  expect(() => sandbox.deliverOverHttp('http://bot.invalid/slack/events')).toThrow('only to http:// on this machine');
});

test("the feed carries changes, and nothing of other people's DMs and ephemerals", async () => {
  const { sandbox, client } = await openSandbox();
  await client.chat.postMessage({ channel: NEW_YORK, text: 'their DM' });
  await client.chat.postEphemeral({ channel: GENERAL, user: NEW_YORK, text: 'their ephemeral' });
  await client.chat.postMessage({ channel: BERLIN, text: 'my DM' });
  const texts: string[] = [];
  const feed = await open(`${sandbox.url}page/feed?user=${BERLIN}`);
  const lines = createInterface(feed).on('line', (line) => {
    if (!line.startsWith('data: ')) return;
    texts.push(...(JSON.parse(line.slice('data: '.length)) as PageUpdate).changed.map((message) => message.text));
  });
  await act(sandbox, NEW_YORK, { type: 'say', channel: GENERAL, text: 'shared', files: [] });
  await until(() => texts.includes('shared'));
  lines.close();
  feed.destroy();
  expect(texts).toEqual(['my DM', 'shared']);
});

test('the page is told of a failed command, a malformed action and an edit that is not allowed', async () => {
  const { sandbox } = await openSandbox();
  const { ts } = await sandbox.say({ user: NEW_YORK, channel: GENERAL, text: 'mine' });
  const command = await act(sandbox, BERLIN, { type: 'command', channel: GENERAL, command: '/todo', text: '' });
  const edit = await act(sandbox, BERLIN, { type: 'edit', channel: GENERAL, ts, text: 'yours' });
  expect(await command.json()).toEqual({ error: 'not_connected' });
  expect(await edit.json()).toMatchObject({ error: 'You can edit only your own messages.' });
  expect((await act(sandbox, BERLIN, { type: 'say' })).status).toBe(400);
});
