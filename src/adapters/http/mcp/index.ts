import { Refusal } from '../../../core/errors.ts';
import { authenticate, refuseForeignOrigin, requireScopes } from '../authenticate.ts';
import { type Handler, HttpError, type Routes, sendJson } from '../listener.ts';
import { localOnly } from '../local-only.ts';
import { manageTokens } from '../manage-tokens.ts';
import type { HttpParts } from '../parts.ts';
import { readJson } from '../read-json.ts';

type McpDependencies = Omit<HttpParts, 'publicUrl'> & { publicUrl: string | undefined };

/** `/mcp/todos`, and the routes through which `errand token` and `errand mcp todos` reach the running bot. */
export function mcpRoutes(deps: McpDependencies): Routes {
  const { db, desk, home, publicUrl } = deps;
  const todos: Handler = async (request, response) => {
    refuseForeignOrigin(request, publicUrl);
    const token = await authenticate(deps, request);
    requireScopes(token.scopes, 'todos');
    if (request.method !== 'POST') {
      response.setHeader('allow', 'POST');
      throw new HttpError(405, 'post_only', 'This server keeps no session and no stream. Send each message by POST.');
    }
    // Loaded on use, to keep start-up short.
    const [{ serveOnce }, { todosFor }] = await Promise.all([import('./serve.ts'), import('./todos-server.ts')]);
    await serveOnce(todosFor(token, db, desk.intake), request, response);
  };
  return {
    'POST /mcp/todos': todos,
    'GET /mcp/todos': todos,
    'DELETE /mcp/todos': todos,
    'GET /local/ping': localOnly(home, (_request, response) => sendJson(response, 200, { errand: true })),
    'POST /local/tokens': localOnly(home, async (request, response) => {
      const tokens = await manageTokens(deps, await readJson(request)).catch((error: unknown) => {
        throw error instanceof Refusal ? new HttpError(400, 'refused', error.message) : error;
      });
      sendJson(response, 200, tokens);
    }),
  };
}
