import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type CallToolResult, ErrorCode, McpError, type Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import { Pump } from '../../../lib/async/pump.ts';
import type { Endpoint } from '../../config/mcp-servers.ts';
import { McpClient } from './client.ts';
import { causeOf, httpStatusOf, NotAuthorised, refusedHandshake, timedOut } from './failures.ts';
import { type Protocol, SessionProtocol } from './protocol.ts';
import type { Call } from './tool.ts';
import { createTransport, httpOptions, type WrapFetch } from './transports.ts';

const PING_TIMEOUT_MS = 10_000;
const FIRST_REST_MS = 500;
const LONGEST_REST_MS = 30_000;
const KEPT_STDERR = 16_000;
/** How a server that speaks only the older SSE transport answers a POST. */
const NOT_STREAMABLE = [400, 404, 405];
/** Progress or an answer for a call that is over, which shows that the server is there. */
const STRAY_MESSAGE = /^Received a /;

export interface SessionEvents {
  onTools(tools: McpTool[]): void;
  /** An open session has ended. It may be told more than once. */
  onLost(cause: string): void;
}

/** One connection to an outside server, from its handshake to its end. */
export class Session {
  stderr = '';
  readonly #over = new AbortController();
  /** Resolves on `close`, which leaves an SSE handshake pending for ever. */
  readonly closed: Promise<unknown> = once(this.#over.signal, 'abort');
  readonly #endpoint: Endpoint;
  readonly #events: SessionEvents;
  readonly #wrap: WrapFetch | undefined;
  #client: McpClient | undefined;
  #tools: McpTool[] | undefined;
  /** However many notices come during a listing, or in the rest after it, they bring one more. */
  readonly #relisting = new Pump(
    () => this.#listAgain(),
    () => {},
  );
  #restMs = FIRST_REST_MS;
  #restedAt = -Infinity;
  #listings = 0;
  #listed = 0;
  #checking: Promise<boolean> | undefined;

  constructor(endpoint: Endpoint, events: SessionEvents, wrap?: WrapFetch) {
    this.#wrap = wrap;
    this.#endpoint = endpoint;
    this.#events = events;
  }

  async open(): Promise<void> {
    const endpoint = this.#endpoint;
    const ended = endpoint.kind === 'stdio' ? 'Its process ended' : 'Its connection closed';
    try {
      await this.#negotiate(endpoint);
      await this.#list();
    } catch (error) {
      throw error instanceof McpError && error.code === ErrorCode.ConnectionClosed ? new Error(ended) : error;
    }
    const { protocol } = this.#connected;
    protocol.onClose = () => this.#events.onLost(ended);
    protocol.onError = (error) => {
      // An SSE stream would reconnect by itself, to a session that has had no handshake.
      if (error.message.startsWith('SSE error')) this.#events.onLost(ended);
      // A broken HTTP stream fails no call by itself.
      else if (endpoint.kind !== 'stdio' && !STRAY_MESSAGE.test(error.message)) void this.check();
    };
  }

  call(call: Call): Promise<CallToolResult> {
    return this.#connected.call(call);
  }

  /** Whether the server is still there. If not, the session is lost. */
  check(): Promise<boolean> {
    this.#checking ??= this.#ping().finally(() => {
      this.#checking = undefined;
    });
    return this.#checking;
  }

  async close(): Promise<void> {
    this.#over.abort();
    void this.#relisting.stop();
    await this.#client?.protocol.close();
  }

  get #connected(): McpClient {
    if (!this.#client) throw new Error('Not connected');
    return this.#client;
  }

  /** The older protocol comes first: some of its servers end, or fall silent, when asked anything before `initialize`. */
  async #negotiate(endpoint: Endpoint): Promise<void> {
    try {
      await this.#connect(endpoint, 'session');
    } catch (error) {
      const andThen = (second: unknown): never => {
        throw second instanceof NotAuthorised ? second : new Error(`${causeOf(error)}; then ${causeOf(second)}`);
      };
      if (endpoint.kind !== 'sse' && refusedHandshake(error))
        return this.#connect(endpoint, 'stateless').catch(andThen);
      if (endpoint.kind !== 'http' || !NOT_STREAMABLE.includes(httpStatusOf(error) ?? 0)) throw error;
      await this.#connect({ ...endpoint, kind: 'sse' }, 'session').catch((second: unknown) =>
        // A gateway may have put its own words in the place of the server's refusal.
        this.#connect(endpoint, 'stateless').catch(() => andThen(second)),
      );
    }
  }

  async #connect(endpoint: Endpoint, kind: 'session' | 'stateless'): Promise<void> {
    await this.#client?.protocol.close();
    const protocol = await this.#protocolFor(endpoint, kind);
    if (this.#over.signal.aborted) throw new Error('The session is closed');
    protocol.onToolsChanged = () => this.#relisting.wake();
    this.#client = new McpClient(protocol);
    await protocol.connect();
  }

  async #protocolFor(endpoint: Endpoint, kind: 'session' | 'stateless'): Promise<Protocol> {
    const keep = (text: string): void => {
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR);
    };
    if (kind === 'session') {
      const transport = await createTransport(endpoint, keep, this.#wrap);
      return new SessionProtocol(transport, { asksWithinCall: endpoint.kind === 'http' });
    }
    const { StatelessProtocol } = await import('./stateless-protocol.ts');
    return new StatelessProtocol(
      endpoint.kind === 'stdio'
        ? await createTransport(endpoint, keep)
        : { url: endpoint.url, ...(await httpOptions(endpoint, this.#wrap)) },
    );
  }

  async #list(): Promise<void> {
    const turn = ++this.#listings;
    const tools = await this.#connected.listTools();
    // A slow listing must not replace a later one.
    if (turn < this.#listed || this.#over.signal.aborted) return;
    this.#listed = turn;
    if (!isDeepStrictEqual(tools, this.#tools)) this.#events.onTools(tools);
    this.#tools = tools;
  }

  /** The rest doubles for as long as the notices keep coming. */
  async #listAgain(): Promise<void> {
    const keepsComing = performance.now() - this.#restedAt < FIRST_REST_MS;
    this.#restMs = keepsComing ? Math.min(2 * this.#restMs, LONGEST_REST_MS) : FIRST_REST_MS;
    // The tools last listed stay in use, and the health check finds a server that has gone.
    await this.#list().catch(() => {});
    await sleep(this.#restMs, undefined, { ref: false });
    this.#restedAt = performance.now();
  }

  async #ping(): Promise<boolean> {
    const client = this.#connected;
    const wasBusy = client.isBusy;
    try {
      await client.protocol.ping({ timeout: PING_TIMEOUT_MS });
      return true;
    } catch (error) {
      // A server with one thread cannot answer during a call, and one that knows no ping has still answered.
      const answered = error instanceof McpError && error.code !== ErrorCode.ConnectionClosed;
      if (timedOut(error) ? wasBusy || client.isBusy : answered) return true;
      this.#events.onLost(`It failed a health check: ${causeOf(error)}`);
      return false;
    }
  }
}
