import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import type { Intake } from '../../../core/tasks/intake.ts';
import type { HttpApp, HttpEnv } from '../app.ts';
import { type AuthDependencies, authenticate, refuseForeignOrigin, requireScopes } from '../authenticate.ts';
import { HttpError } from '../errors.ts';

export function mcpRoutes(deps: AuthDependencies, intake: Intake, publicUrl: string | undefined): HttpApp {
  return new Hono<HttpEnv>().on(['POST', 'GET', 'DELETE'], '/mcp/todos', async (c) => {
    refuseForeignOrigin(c.env.incoming, publicUrl);
    const token = await authenticate(deps, c.env.incoming);
    requireScopes(token.scopes, 'todos');
    if (c.req.method !== 'POST') {
      c.header('allow', 'POST');
      throw new HttpError(405, 'post_only', 'This server keeps no session and no stream. Send each message by POST.');
    }
    // Loaded on use, to keep start-up short.
    const { serveTodos } = await import('./todos-server.ts');
    await serveTodos(token, deps.db, intake, c);
    return RESPONSE_ALREADY_SENT;
  });
}
