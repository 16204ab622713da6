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
import { Flow, type FlowSetup } from './flow.ts';
import { type Challenge, type Grant, joinScopes, type LoginId, type LoginStore, loginId } from './store.ts';

const PERSON_WAIT_MS = 600_000;
const SERVER_WAIT_MS = 30_000;

export interface LoginOptions {
  logins: LoginStore;
  /** Of the loopback callback. By default the entry's `callbackPort`, or any free one. */
  port?: number;
  /** Sends the person to this address. */
  visit(url: URL): unknown;
}

/** Gets tokens for a server, and returns how many tools it then lists. A failed login leaves the old tokens. */
export async function logIn(config: ServerConfig, options: LoginOptions): Promise<number> {
  const { endpoint, oauth } = oauthOf(config);
  const id = loginId(config.name, endpoint);
  try {
    if (oauth.grant === 'authorization_code') await authorise(endpoint, oauth, id, options);
    const bearer = new Bearer(options.logins, id, endpoint.url, oauth);
    return await countTools(endpoint, (send) => bearer.wrap(send));
  } catch (error) {
    throw new SetupError(`The login to ${config.name} failed: ${causeOf(error)}`);
  }
}

export function logOut(config: ServerConfig, logins: LoginStore): Promise<void> {
  return logins.remove(loginId(config.name, oauthOf(config).endpoint));
}

function oauthOf({ name, endpoint }: ServerConfig): { endpoint: RemoteEndpoint; oauth: OAuthConfig } {
  if (endpoint.kind === 'stdio') throw new SetupError(`${name} is a local program, which takes its keys from env.`);
  if (!endpoint.oauth) throw new SetupError(`${name} has an Authorization header or "oauth: false", so no login.`);
  return { endpoint, oauth: endpoint.oauth };
}

/** A login that waits for the browser to come back. It is plain data, so another replica can finish it. */
export type PendingLogin = Omit<FlowSetup, 'url' | 'oauth'>;

/** Returns where the person must go. */
export async function beginLogin(
  endpoint: RemoteEndpoint,
  oauth: OAuthConfig,
  { before, redirectUrl, state }: { before: Grant; redirectUrl: string; state: string },
): Promise<{ url: URL; pending: PendingLogin }> {
  const asked = await probe(endpoint);
  const challenge = { ...before.wanted, ...asked, scope: joinScopes(before.wanted?.scope, asked.scope) };
  // The client is registered afresh, since the callback's address may have changed.
  const setup = { challenge, grant: { redirectUrl, wanted: before.wanted }, knownIssuer: before.tokens?.issuer, state };
  const flow = new Flow({ url: endpoint.url, oauth, ...setup });
  await flow.run();
  if (!flow.authorizationUrl) throw new Error('the server named no page to log in at');
  return { url: flow.authorizationUrl, pending: { ...setup, grant: flow.grant, verifier: flow.verifier } };
}

/** `answer` is the query that the browser came back with. */
export async function finishLogin(
  { url }: RemoteEndpoint,
  oauth: OAuthConfig,
  pending: PendingLogin,
  answer: URLSearchParams,
): Promise<Grant> {
  const code = answer.get('code');
  if (!code) throw new Error(answer.get('error_description') ?? answer.get('error') ?? 'no code came back');
  const flow = new Flow({ url, oauth, ...pending });
  await flow.run(code);
  return flow.grant;
}

async function authorise(
  endpoint: RemoteEndpoint,
  oauth: OAuthConfig,
  id: LoginId,
  { logins, port, visit }: LoginOptions,
): Promise<void> {
  const { grant: before } = await logins.read(id);
  const state = randomUUID();
  const callback = await listenForCallback(port ?? oauth.callbackPort ?? 0, state);
  try {
    const { url, pending } = await beginLogin(endpoint, oauth, { before, redirectUrl: callback.url, state });
    await visit(url);
    const late = (): Error => new Error(`nobody logged in within ${PERSON_WAIT_MS / 60_000} minutes`);
    const answer = await withDeadline(callback.answer, PERSON_WAIT_MS, late);
    await logins.write(id, await finishLogin(endpoint, oauth, pending, answer));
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
