import { z } from 'zod';
import { WORK_SECONDS } from '../../src/lib/async/in-thread.ts';
import { PAGE_CHARACTERS, pageOf, pageOfPieces, slicesOf } from '../../src/lib/documents/pieces.ts';
import { ToolRefusal } from '../../src/lib/errors.ts';
import type { BuiltServer, ServerNeeds } from '../common/built-server.ts';
import { createMcpServer, type McpServer, serveTool } from '../common/mcp-server.ts';
import { serveApi } from './api.ts';
import type { WebConfig } from './contract/settings.ts';
import { isHtml, textOf } from './readable.ts';
import { send } from './request.ts';

const input = z.strictObject({
  url: z.string().max(4000).describe('The full http or https address.'),
  page: z.int().min(1).default(1).describe('The page of the text to return, from 1.'),
});
const output = z.object({
  url: z.string().describe('The address after any redirects.'),
  title: z.string().nullable(),
  text: z.string(),
  page: z.int(),
  pages: z.int(),
});

function createWebServer(config: WebConfig): McpServer {
  const server = createMcpServer('web');
  if (config.allow.length > 0) {
    serveTool(server, 'fetch', {
      description: `Reads a web page as text, in pages of ${PAGE_CHARACTERS} characters. Allowed domains: ${config.allow.join(', ')}.`,
      risk: 'read',
      idempotent: true,
      input,
      output,
      run: (args, _caller, { signal }) => fetchPage(args, config, signal),
    });
  }
  for (const [name, api] of Object.entries(config.apis)) serveApi(server, name, api, config);
  return server;
}

async function fetchPage(
  args: z.output<typeof input>,
  config: WebConfig,
  signal: AbortSignal,
): Promise<z.output<typeof output>> {
  const address = URL.parse(args.url);
  if (!address) throw new ToolRefusal('bad_address', 'Give a full address, such as https://example.com/page.');
  const response = await send({ url: address, method: 'GET' }, config, signal);
  const { url, status, contentType } = response;
  if (status >= 300) throw new ToolRefusal('http_error', `${url} answered with HTTP ${status}.`);
  const body = textOf(response);
  if (body === null)
    throw new ToolRefusal('not_text', `${url} is ${contentType || 'a binary file'}, not a page or text.`);
  if (!isHtml(response, body)) return { url, title: null, ...pageOf(body, args.page) };
  // Loaded on use, to keep start-up short.
  const page = new (await import('./html-text.ts')).HtmlText(url);
  const shown = await pageOfPieces(page.read(slicesOf(body)), args.page);
  return { url, title: page.title, ...shown };
}

export function build({ config: { web } }: ServerNeeds): BuiltServer | null {
  return web ? { server: createWebServer(web), timeoutSeconds: web.timeoutSeconds + WORK_SECONDS + 15 } : null;
}
