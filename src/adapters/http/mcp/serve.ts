import type { IncomingMessage, ServerResponse } from 'node:http';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { McpServer } from '../../../../servers/common/mcp-server.ts';
import { HttpError } from '../listener.ts';
import { readJson } from '../read-json.ts';

const MAX_BATCH = 20;

/** Serves one request with no session, so that the next may go to another replica. */
export async function serveOnce(server: McpServer, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const body = await readJson(request);
  if (Array.isArray(body) && body.length > MAX_BATCH) {
    throw new HttpError(413, 'too_large', `A batch holds at most ${MAX_BATCH} messages.`);
  }
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  response.once('close', () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, body);
}
