import type { IncomingMessage, ServerResponse } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Context, type Handler, Hono } from 'hono';
import { matchedRoutes } from 'hono/route';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { WebRoute } from '../../core/features/define-feature.ts';
import type { Logger } from '../../core/logger.ts';
import { SlackBusy } from '../../core/types/slack-busy.ts';
import { messageOf } from '../../lib/errors.ts';
import { discardBody, limitBody } from './body.ts';
import { HttpError } from './errors.ts';

export type HttpEnv = { Bindings: HttpBindings };
export type HttpApp = Hono<HttpEnv>;

/** The app that all routes are added to. It sets the common headers, limits the body and turns errors into JSON. */
export function createApp(log: Logger): HttpApp {
  // Routes match the path as it was sent. Once decoded, `/%6cocal/` could get past a proxy that blocks `/local/`.
  const app = new Hono<HttpEnv>({ getPath: (_request, options) => options?.env?.incoming.url?.split('?')[0] ?? '' });
  app.use(async (c, next) => {
    // Set on Node's response, so that what Bolt and the MCP SDK send has it too.
    c.env.outgoing.setHeader('x-content-type-options', 'nosniff');
    c.header('cache-control', 'no-store');
    if (!matchedRoutes(c).some(isEndpoint)) {
      throw new HttpError(404, 'not_found', 'Nothing answers to that method and path.');
    }
    await limitBody(c.env.incoming);
    await next();
  });
  return app.onError((error, c) => sendError(c, error, log));
}

/** Each route once, such as `GET /api/v1/tasks/:id`. */
export function listRoutes(app: HttpApp): string[] {
  return [...new Set(app.routes.filter(isEndpoint).map(({ method, path }) => `${method} ${path}`))];
}

/** Adapts a handler that reads Node's request and writes Node's response itself. */
export function nodeHandler(
  handle: (request: IncomingMessage, response: ServerResponse) => Promise<void>,
): Handler<HttpEnv> {
  return async ({ env }) => {
    await handle(env.incoming, env.outgoing);
    return RESPONSE_ALREADY_SENT;
  };
}

/** Hono lists middleware among the routes, under the method ALL. */
function isEndpoint({ method }: { method: string }): boolean {
  return method !== 'ALL';
}

function sendError(c: Context<HttpEnv>, thrown: Error, log: Logger): Response {
  const { incoming, outgoing } = c.env;
  const error = thrown instanceof SlackBusy ? new HttpError(503, 'slack_busy', thrown.message) : thrown;
  const known = error instanceof HttpError;
  // Reading fails when the caller hangs up, which is no fault of Errand's.
  if (!known && error !== incoming.errored) log.error({ cause: messageOf(error) }, 'an HTTP request failed');
  discardBody(incoming);
  if (outgoing.headersSent) {
    if (!outgoing.writableEnded) outgoing.destroy();
    return RESPONSE_ALREADY_SENT;
  }
  if (!known) return c.json({ error: 'internal_error', message: 'The cause is in the log.' }, 500);
  if (error.status === 401) c.header('www-authenticate', 'Bearer realm="Errand"');
  return c.json({ error: error.code, message: error.message, details: error.details }, error.status);
}

/** The routes that features add. They get the body as it was sent, since a signature is of those bytes. */
export function featureRoutes(routes: Record<string, WebRoute>): HttpApp {
  const app = new Hono<HttpEnv>();
  for (const [route, handle] of Object.entries(routes)) {
    const [method = '', path = ''] = route.split(' ');
    app.on(method, path, async (c) => {
      const answer = await handle({
        params: c.req.param(),
        headers: c.req.raw.headers,
        body: Buffer.from(await c.req.arrayBuffer()),
      });
      const status = answer.status as ContentfulStatusCode;
      if (!('contentType' in answer)) return c.json(answer.body, status);
      return c.body(new Uint8Array(answer.body), status, { 'content-type': answer.contentType });
    });
  }
  return app;
}
