import { AsyncLocalStorage } from 'node:async_hooks';
import { existsSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { FetchLike, Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { Endpoint, RemoteEndpoint } from '../../config/mcp-servers.ts';
import type { CallChannel } from '../../types/tool.ts';
import { bodyMessage, checkedEvents } from './read-messages.ts';

let patientFetch: Promise<FetchLike> | undefined;

/** The SDK's transports pass nothing of a call on to its request. */
export const callBeingSent = new AsyncLocalStorage<CallChannel>();

/** Adds to a remote server's requests. */
export type WrapFetch = (send: FetchLike) => FetchLike;

/** Each transport is loaded only once a server needs it. */
export async function createTransport(
  endpoint: Endpoint,
  onStderr: (text: string) => void,
  wrap: WrapFetch = (send) => send,
): Promise<Transport> {
  if (endpoint.kind === 'stdio') {
    // Node would blame the command.
    if (!existsSync(endpoint.cwd)) throw new Error(`Its cwd ${endpoint.cwd} does not exist`);
    const { StdioTransport } = await import('./stdio-transport.ts');
    return new StdioTransport(endpoint, onStderr);
  }
  const options = await httpOptions(endpoint, wrap);
  if (endpoint.kind === 'sse') {
    const { SSEClientTransport } = await import('@modelcontextprotocol/sdk/client/sse.js');
    return new SSEClientTransport(new URL(endpoint.url), options);
  }
  const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js');
  return new StreamableHTTPClientTransport(new URL(endpoint.url), options);
}

export async function httpOptions(
  { headers }: RemoteEndpoint,
  wrap: WrapFetch = (send) => send,
): Promise<{ requestInit: RequestInit; fetch: FetchLike }> {
  patientFetch ??= loadFetch();
  return { requestInit: { headers }, fetch: wrap(await patientFetch) };
}

/** Requests go the way of all others, through the global dispatcher, but without its limit of 300 s of silence. */
async function loadFetch(): Promise<FetchLike> {
  const { getGlobalDispatcher, fetch } = await import('undici');
  return async (url, init) => {
    const isCall = typeof init?.body === 'string' && init.body.includes('"method":"tools/call"');
    const beforeSend = isCall ? callBeingSent.getStore()?.beforeSend : undefined;
    const dispatcher = getGlobalDispatcher().compose((dispatch) => (options, handler) => {
      const body = beforeSend && options.body ? heldUntil(beforeSend, options.body) : options.body;
      return dispatch({ ...options, body, headersTimeout: 0, bodyTimeout: 0 }, handler);
    });
    return withinLimits((await fetch(url, { ...(init as object), dispatcher })) as unknown as Response);
  };
}

/** A body is read only once there is a connection, and a process can freeze while it waits for one. */
function heldUntil<Body>(beforeSend: () => Promise<void>, body: Body): Body {
  async function* chunks(): AsyncGenerator<Uint8Array> {
    const all = await buffer(body as AsyncIterable<Uint8Array>);
    await beforeSend();
    yield all;
  }
  return chunks() as Body;
}

/** The SDK would read a body of any size into memory, and parse it. */
function withinLimits(response: Response): Response {
  const { body, headers, url } = response;
  if (!body) return response;
  const read = headers.get('content-type')?.toLowerCase().startsWith('text/event-stream') ? checkedEvents : bodyMessage;
  const texts = read(body);
  const checked = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { done, value } = await texts.next();
        if (done) controller.close();
        else controller.enqueue(Buffer.from(value));
      },
      // A generator that has not begun would not let go of the connection.
      cancel: () => void (body.locked ? texts.return(undefined) : body.cancel()).catch(() => {}),
    },
    { highWaterMark: 0 },
  );
  return Object.defineProperty(new Response(checked, response), 'url', { value: url });
}
