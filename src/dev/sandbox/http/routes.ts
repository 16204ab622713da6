import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { pictureType } from '../content/pictures.ts';
import { APP } from '../identity.ts';
import { SlackError } from '../slack-error.ts';
import type { Workspace } from '../workspace.ts';
import { bearerToken, type Exchange, HttpError, readBody, sendJson } from './exchange.ts';
import { isOwnOrigin } from './guard.ts';
import { servePageAction } from './page-actions.ts';
import { servePageAsset } from './page-assets.ts';
import { servePageFeed } from './page-feed.ts';
import { serveMethod, serveResponseUrl } from './web-api.ts';

const LOGIN_PAGE = '<!DOCTYPE html><html><head><title>Slack</title></head><body>Sign in to Slack</body></html>';

type Handler = (exchange: Exchange, workspace: Workspace) => void | Promise<void>;

const ROUTES: [method: string, prefix: string, handler: Handler][] = [
  ['POST', '/api/', serveMethod],
  ['GET', '/api/', serveMethod],
  ['POST', '/response/', serveResponseUrl],
  ['POST', '/upload/', receiveUpload],
  ['GET', '/files/', sendPrivateFile],
  ['GET', '/page/files/', sendFile],
  ['GET', '/page/feed', servePageFeed],
  ['POST', '/page/actions', servePageAction],
  ['GET', '/', servePageAsset],
];

export function attachRoutes(server: Server, workspace: Workspace): void {
  server.on('request', (request, response) => {
    route(request, response, workspace).catch((error: unknown) => sendError(response, error));
  });
  server.on('upgrade', (request, stream, head) => {
    const { sockets } = workspace.sender;
    const url = URL.parse(request.url ?? '', workspace.baseUrl);
    stream.on('error', () => stream.destroy());
    if (isOwnOrigin(request) && url?.pathname === '/link' && sockets.admits(url.searchParams.get('ticket') ?? '')) {
      sockets.accept(request, stream, head);
    } else {
      stream.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n', () => stream.destroy());
    }
  });
}

async function route(request: IncomingMessage, response: ServerResponse, workspace: Workspace): Promise<void> {
  response.setHeader('x-content-type-options', 'nosniff');
  if (!isOwnOrigin(request)) throw new HttpError(403, 'The sandbox answers only its own page, on this machine.');
  const { pathname, searchParams } = new URL(request.url ?? '/', workspace.baseUrl);
  const found = ROUTES.find(([method, prefix]) => method === request.method && pathname.startsWith(prefix));
  if (!found) throw new HttpError(404, 'There is nothing at this address.');
  const [, prefix, handler] = found;
  await handler({ request, response, query: searchParams, name: pathname.slice(prefix.length) }, workspace);
}

function sendError(response: ServerResponse, error: unknown): void {
  if (response.headersSent) response.destroy();
  else if (error instanceof SlackError) sendJson(response, 200, { ok: false, error: error.code });
  else if (error instanceof HttpError) sendJson(response, error.status, { ok: false, error: error.message });
  else sendJson(response, 500, { ok: false, error: String(error) });
}

/** An upload URL takes the bytes bare or as the one file of a multipart form. */
async function receiveUpload({ request, response, name }: Exchange, { files }: Workspace): Promise<void> {
  const upload = files.uploads.get(name);
  if (!upload) throw new HttpError(404, 'There is no such upload.');
  const body = await readBody(request);
  const contentType = request.headers['content-type'] ?? '';
  upload.content = contentType.startsWith('multipart/form-data') ? await filePartOf(body, contentType) : body;
  response.end(`OK - ${upload.content.length}`);
}

/** Without a token that may read it, Slack gives its login page, and status 200. */
function sendPrivateFile(exchange: Exchange, workspace: Workspace): void {
  const { installation } = workspace;
  const hasToken = bearerToken(exchange.request) === APP.botToken && !installation.deadTokens.has(APP.botToken);
  if (hasToken && installation.has('files:read')) sendFile(exchange, workspace);
  else exchange.response.setHeader('content-type', 'text/html; charset=utf-8').end(LOGIN_PAGE);
}

/** Always as a download, so that an uploaded page never runs in the sandbox's origin. */
function sendFile({ response, name }: Exchange, { files }: Workspace): void {
  const file = files.get(name);
  if (!file) throw new HttpError(404, 'There is no such file.');
  const filename = encodeURIComponent(file.name.toWellFormed()).replaceAll("'", '%27');
  response.setHeader('content-type', pictureType(file.name) ?? 'application/octet-stream');
  response.setHeader('content-disposition', `attachment; filename*=UTF-8''${filename}`);
  response.end(files.content(file.id));
}

async function filePartOf(body: Buffer<ArrayBuffer>, contentType: string): Promise<Buffer> {
  const form = await new Response(body, { headers: { 'content-type': contentType } }).formData();
  const part = [...form.values()].find((value) => typeof value !== 'string');
  if (!part) throw new HttpError(400, 'The form holds no file.');
  return Buffer.from(await part.arrayBuffer());
}
