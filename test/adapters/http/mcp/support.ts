import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { type NewToken, newSecret, saveToken } from '../../../../src/features/tokens/store.ts';
import { hashOf } from '../../../../src/lib/ids.ts';
import type { Bot, Teammate } from '../../../support/bot.ts';
import { CLI } from '../../../support/process.ts';

export async function tokenFor(bot: Bot, { id }: Teammate, terms: Partial<NewToken> = {}) {
  const secret = newSecret();
  const owner = { workspace: bot.slack.teamId, person: id };
  await saveToken(bot.db, { ...owner, hash: hashOf(secret), name: 'Laptop', ...terms }, bot.clock.now());
  return secret;
}

export async function connect(url: string, secret: string) {
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${secret}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp/todos`), { requestInit }));
  // Listing makes the client check each result against its output schema.
  await client.listTools();
  return client;
}

/** `errand mcp NAME`, as another host starts it. */
export async function spawnServer(name: string, env: Record<string, string>) {
  const client = new Client({ name: 'test', version: '1' });
  const launch = { command: process.execPath, args: [CLI, 'mcp', name], env: { ...getDefaultEnvironment(), ...env } };
  await client.connect(new StdioClientTransport(launch));
  return client;
}

export function post(url: string, secret: string | null, changes: RequestInit = {}) {
  return fetch(`${url}/mcp/todos`, {
    method: 'POST',
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' }),
    ...changes,
    headers: {
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...(secret && { authorization: `Bearer ${secret}` }),
      ...changes.headers,
    },
  });
}
