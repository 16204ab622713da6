import { z } from 'zod';
import { PAGE_CHARACTERS, pageOf } from '../../src/lib/documents/pieces.ts';
import { messageOf, ToolRefusal } from '../../src/lib/errors.ts';
import { hideSecretsInTurns } from '../../src/lib/text/long-text.ts';
import { hideSecrets } from '../../src/lib/text/secrets.ts';
import { type McpServer, serveTool } from '../common/mcp-server.ts';
import type { ApiConfig, WebConfig } from './contract/settings.ts';
import { textOf } from './readable.ts';
import { send } from './request.ts';

const PUBLIC_HEADER = /^(accept.*|content-type|user-agent|.*-version)$/i;

const target = {
  path: z.string().max(2000).default('').describe("The path below the API's base address, such as /issues/7."),
  query: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
    .default({})
    .describe('Query parameters.'),
};
const output = z.object({ status: z.int(), contentType: z.string(), text: z.string(), page: z.int(), pages: z.int() });

interface ApiCall extends z.output<z.ZodObject<typeof target>> {
  method: string;
  page: number;
  body?: unknown;
}

/** Reading and writing are separate tools, so that each has its own risk. */
export function serveApi(server: McpServer, name: string, api: ApiConfig, config: WebConfig): void {
  const about = `the ${name} API. ${api.description ?? ''}`.trimEnd();
  const writes = api.methods.filter((method) => method !== 'GET');
  if (api.methods.includes('GET')) {
    serveTool(server, `${name}_get`, {
      description: `Reads, in pages of ${PAGE_CHARACTERS} characters, from ${about}`,
      risk: 'read',
      idempotent: true,
      input: z.strictObject({ ...target, page: z.int().min(1).default(1).describe('The page of the answer, from 1.') }),
      output,
      run: (args, _caller, { signal }) => callApi(api, config, { ...args, method: 'GET' }, signal),
    });
  }
  if (writes.length === 0) return;
  serveTool(server, `${name}_send`, {
    description: `Sends ${writes.join(' or ')} to ${about}`,
    risk: api.risk,
    idempotent: api.risk === 'read',
    input: z.strictObject({
      method: z.enum(writes).describe('The HTTP method.'),
      ...target,
      body: z.unknown().optional().describe('A string is sent as it is, and anything else as JSON.'),
    }),
    output,
    run: (args, _caller, { signal }) => callApi(api, config, { ...args, page: 1 }, signal),
  });
}

async function callApi(
  api: ApiConfig,
  config: WebConfig,
  call: ApiCall,
  signal: AbortSignal,
): Promise<z.output<typeof output>> {
  const hide = (text: string): string => hideSecrets(text, secretsIn(api.headers));
  const { method, page } = call;
  const body = typeof call.body === 'string' || call.body === undefined ? call.body : JSON.stringify(call.body);
  const request = { url: addressOf(api, call), method, body, apiHeaders: api.headers };
  const response = await send(request, config, signal).catch((error: unknown) => {
    const message = hide(messageOf(error));
    throw error instanceof ToolRefusal ? new ToolRefusal(error.code, message) : new Error(message);
  });
  const { status, contentType, bytes } = response;
  // Hidden before it is cut, or a secret could show in two halves.
  const whole = textOf(response) ?? `[${bytes.length} bytes that are not text]`;
  const text = await hideSecretsInTurns(whole, secretsIn(api.headers));
  // 303 points to the result of a write. Any other redirect that was not followed is no answer.
  if (status < 300 || (status === 303 && method !== 'GET'))
    return { status, contentType: hide(contentType), ...pageOf(text, page) };
  const message = `The API answered with HTTP ${status}: ${text.slice(0, 1000)}`;
  // A server can fail after it has made the change, and sends 302 both after a change and in place of one.
  throw (status >= 500 || status === 302) && method !== 'GET'
    ? new Error(message)
    : new ToolRefusal('http_error', message);
}

function addressOf(api: ApiConfig, { path, query }: ApiCall): URL {
  const base = new URL(api.url.replace(/\/*$/, '/'));
  const url = new URL(path ? base.href + path.replace(/^\/+/, '') : api.url);
  // Some servers decode a slash, or drop a ";", before they resolve the dots.
  const climbs = /(\/|%2f|%5c)(\.|%2e){2}(\/|%2f|%5c|;|$)/i.test(url.pathname);
  if (climbs || /^\w+:\/\//.test(path) || !`${url.pathname}/`.startsWith(base.pathname)) {
    throw new ToolRefusal('not_allowed', '"path" must be a path below the base address of the API, such as /issues/7.');
  }
  for (const [name, value] of Object.entries(query)) url.searchParams.append(name, String(value));
  return url;
}

/** An API may echo a header whole, without its scheme, or escaped. */
function secretsIn(headers: Record<string, string>): string[] {
  return Object.entries(headers)
    .filter(([name]) => !PUBLIC_HEADER.test(name))
    .flatMap(([, value]) => [value, value.replace(/^\S+\s+/, '')])
    .filter((value) => value.length >= 6)
    .flatMap((value) => {
      const json = JSON.stringify(value).slice(1, -1);
      return [value, json, json.replaceAll('/', '\\/'), encodeURIComponent(value)];
    });
}
