import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Logger } from '../../core/logger.ts';
import { SlackBusy } from '../../core/types/slack-busy.ts';
import { waitAtMost } from '../../lib/async/deadline.ts';
import { messageOf, SetupError } from '../../lib/errors.ts';
import { discardBody, fitsLimit, MAX_BODY_MEGABYTES } from './body-limit.ts';
import { findRoute, type Params } from './find-route.ts';

export type Handler = (request: IncomingMessage, response: ServerResponse, params: Params) => void | Promise<void>;
/** Keyed by method and path, such as `GET /healthz` or `GET /api/v1/tasks/:id`. */
export type Routes = Record<string, Handler>;

export interface Listener {
  url: string;
  /** Lets the requests in hand finish. */
  close(): Promise<void>;
}

export function sendJson(response: ServerResponse, status: number, body: object): void {
  const headers = { 'content-type': 'application/json', 'cache-control': 'no-store' };
  response.writeHead(status, headers).end(JSON.stringify(body));
}

/** The request cannot be served. Thrown by a handler, it becomes the answer. */
export class HttpError extends Error {
  override readonly name = 'HttpError';
  readonly status: number;
  readonly code: string;
  readonly details: object | undefined;

  constructor(status: number, code: string, message: string, details?: object) {
    super(message);
    this.status = status;
    this.code = code;
    this.details = details;
  }
}

export function tooLarge(megabytes: number): HttpError {
  return new HttpError(413, 'too_large', `The body is over the limit of ${megabytes} MB.`);
}

async function serve(routes: Routes, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const method = request.method === 'HEAD' ? 'GET' : request.method;
  const found = findRoute(routes, `${method} ${request.url?.split('?')[0]}`);
  response.setHeader('x-content-type-options', 'nosniff');
  if (!found) throw new HttpError(404, 'not_found', 'Nothing answers to that method and path.');
  if (!(await fitsLimit(request))) throw tooLarge(MAX_BODY_MEGABYTES);
  await found.handler(request, response, found.params);
}

function sendError(response: ServerResponse, { status, code, message, details }: HttpError): void {
  if (status === 401) response.setHeader('www-authenticate', 'Bearer realm="Errand"');
  sendJson(response, status, { error: code, message, details });
}

/** Errand's one HTTP listener. */
export async function listen(address: { host: string; port: number }, routes: Routes, log: Logger): Promise<Listener> {
  const server = createServer(async (request, response) => {
    try {
      await serve(routes, request, response);
    } catch (thrown) {
      const error = thrown instanceof SlackBusy ? new HttpError(503, 'slack_busy', thrown.message) : thrown;
      const known = error instanceof HttpError;
      // Reading fails when the caller hangs up, which is no fault of Errand's.
      if (!known && error !== request.errored) log.error({ cause: messageOf(error) }, 'an HTTP request failed');
      discardBody(request);
      if (!response.headersSent) {
        sendError(response, known ? error : new HttpError(500, 'internal_error', 'The cause is in the log.'));
      } else if (!response.writableEnded) response.destroy();
    }
  });
  const { host, port } = address;
  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(
      error.code === 'EADDRINUSE' || error.code === 'EACCES'
        ? `PORT: ${port} cannot be used (${error.code}). Stop what is using it, or set PORT to another.`
        : `HOST: cannot listen on "${host}" (${error.code}). Use an address of this machine, such as 127.0.0.1.`,
    );
  });
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      await waitAtMost(new Promise((resolve) => server.close(resolve)), 3000);
      server.closeAllConnections();
    },
  };
}
