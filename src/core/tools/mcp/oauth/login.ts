import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { FetchLike } from '@modelcontextprotocol/sdk/shared/transport.js';
import { withDeadline } from '../../../../lib/async/deadline.ts';
import { messageOf, SetupError } from '../../../../lib/errors.ts';
import type { OAuthConfig } from '../../../config/mcp-oauth.ts';
import type { RemoteEndpoint, ServerConfig } from '../../../config/mcp-servers.ts';
import { causeOf } from '../failures.ts';
import { Session } from '../session.ts';
import { Bearer, challengeOf } from './bearer.ts';
import { Flow } from './flow.ts';
import { type Challenge, GrantStore, joinScopes } from './store.ts';

const PERSON_WAIT_MS = 600_000;
const SERVER_WAIT_MS = 30_000;

export interface LoginOptions {
  home: string;
  /** Of the loopback callback. By default the entry's `callbackPort`, or any free one. */
  port?: number;
  /** Sends the person to this address. */
  visit(url: URL): unknown;
}

/** Gets tokens for a server, and returns how many tools it then lists. A failed login leaves the old tokens. */
export async function logIn(config: ServerConfig, options: LoginOptions): Promise<number> {
  const { endpoint, oauth } = oauthOf(config);
  try {
    if (oauth.grant === 'authorization_code') {
      await authorise(endpoint, oauth, new GrantStore(options.home, config.name, endpoint), options);
    }
    const bearer = new Bearer(options.home, config.name, endpoint, oauth);
    return await countTools(endpoint, (send) => bearer.wrap(send));
  } catch (error) {
    throw new SetupError(`The login to ${config.name} failed: ${causeOf(error)}`);
  }
}

export function logOut(config: ServerConfig, home: string): Promise<void> {
  return new GrantStore(home, config.name, oauthOf(config).endpoint).remove();
}

function oauthOf({ name, endpoint }: ServerConfig): { endpoint: RemoteEndpoint; oauth: OAuthConfig } {
  if (endpoint.kind === 'stdio') throw new SetupError(`${name} is a local program, which takes its keys from env.`);
  if (!endpoint.oauth) throw new SetupError(`${name} has an Authorization header or "oauth: false", so no login.`);
  return { endpoint, oauth: endpoint.oauth };
}

async function authorise(
  endpoint: RemoteEndpoint,
  oauth: OAuthConfig,
  store: GrantStore,
  { port, visit }: LoginOptions,
): Promise<void> {
  const before = await store.read();
  const asked = await probe(endpoint);
  const challenge = { ...before.wanted, ...asked, scope: joinScopes(before.wanted?.scope, asked.scope) };
  const state = randomUUID();
  const callback = await listenForCallback(port ?? oauth.callbackPort ?? 0, state);
  try {
    // The client is registered afresh, since the callback's port may have changed.
    const grant = { redirectUrl: callback.url, wanted: before.wanted };
    const flow = new Flow({ url: endpoint.url, oauth, challenge, grant, knownIssuer: before.tokens?.issuer, state });
    await flow.run();
    if (flow.authorizationUrl) await visit(flow.authorizationUrl);
    const late = (): Error => new Error(`nobody logged in within ${PERSON_WAIT_MS / 60_000} minutes`);
    const answer = await withDeadline(callback.answer, PERSON_WAIT_MS, late);
    const code = answer.get('code');
    if (!code) throw new Error(answer.get('error_description') ?? answer.get('error') ?? 'no code came back');
    await flow.run(code);
    await store.write(flow.grant);
  } finally {
    callback.close();
  }
}

/** What the server asks of a stranger. One that guards only some tools asks nothing, and is found by its metadata. */
async function probe(endpoint: RemoteEndpoint): Promise<Challenge> {
  let challenge: Challenge | null = null;
  const watch =
    (send: FetchLike): FetchLike =>
    async (url, init) => {
      const response = await send(url, init);
      challenge ??= challengeOf(response);
      return response;
    };
  await countTools(endpoint, watch).catch((error: unknown) => {
    if (!challenge) throw error;
  });
  return challenge ?? {};
}

async function countTools(endpoint: RemoteEndpoint, wrap: (send: FetchLike) => FetchLike): Promise<number> {
  let count = 0;
  const onTools = (tools: unknown[]): void => {
    count = tools.length;
  };
  const session = new Session(endpoint, { onTools, onLost: () => {} }, wrap);
  try {
    await withDeadline(session.open(), SERVER_WAIT_MS, () => new Error('the server did not answer'));
    return count;
  } finally {
    await session.close();
  }
}

interface Callback {
  url: string;
  /** The query of the first visit that carries the right state. */
  answer: Promise<URLSearchParams>;
  close(): void;
}

/** Listens on loopback for the browser's return from the authorization server. */
async function listenForCallback(port: number, state: string): Promise<Callback> {
  const { promise: answer, resolve } = Promise.withResolvers<URLSearchParams>();
  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? '', 'http://127.0.0.1');
    const isOurs = url?.pathname === '/callback' && url.searchParams.get('state') === state;
    response.writeHead(isOurs ? 200 : 400, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' });
    if (!isOurs) return void response.end('This is not the login that Errand is waiting for.');
    response.end('You can close this page and go back to the terminal.', () => resolve(url.searchParams));
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    throw new SetupError(`Cannot listen for the login on port ${port}: ${messageOf(error)}`);
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    answer,
    close: () => server.close().closeAllConnections(),
  };
}
