import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Context } from 'hono';
import type { McpServer } from '../../../../servers/common/mcp-server.ts';
import type { HttpEnv } from '../app.ts';
import { readJson } from '../body.ts';
import { HttpError } from '../errors.ts';

const MAX_BATCH = 20;

/** Serves one request with no session, so that the next may go to another replica. */
export async function serveOnce(server: McpServer, { req, env }: Context<HttpEnv>): Promise<void> {
  const body = await readJson(req);
  if (Array.isArray(body) && body.length > MAX_BATCH) {
    throw new HttpError(413, 'too_large', `A batch holds at most ${MAX_BATCH} messages.`);
  }
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  env.outgoing.once('close', () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(env.incoming, env.outgoing, body);
}
