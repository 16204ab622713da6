import { request as http, type IncomingMessage } from 'node:http';
import { request as https } from 'node:https';
import { promisify } from 'node:util';
import { brotliDecompress, gunzip, inflate } from 'node:zlib';
import { VERSION } from '../../src/core/version.ts';
import { messageOf, ToolRefusal } from '../../src/lib/errors.ts';
import { proxyFor } from '../../src/lib/proxy/index.ts';
import type { WebConfig } from './contract/settings.ts';
import { checkUrl, guardedLookup } from './guard.ts';
import { guardedAgent } from './through-proxy.ts';

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
const NEVER_SENT = ['ENOTFOUND', 'EAI_AGAIN', 'ECONNREFUSED', 'ERR_PROXY'];
const DEFAULT_HEADERS = { 'user-agent': `Errand/${VERSION}`, accept: '*/*', 'accept-encoding': 'gzip, br' };
const UNPACKERS = new Map<string, (bytes: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>>([
  ['gzip', promisify(gunzip)],
  ['deflate', promisify(inflate)],
  ['br', promisify(brotliDecompress)],
]);

export interface Request {
  url: URL;
  method: string;
  body?: string;
  /** Set for a configured API, whose origin needs no place in the allow-list and alone gets these. */
  apiHeaders?: Record<string, string>;
}

export interface Response {
  url: string;
  status: number;
  contentType: string;
  bytes: Buffer;
}

export async function send(request: Request, config: WebConfig, cancel: AbortSignal): Promise<Response> {
  const timeout = AbortSignal.timeout(Math.ceil(config.timeoutSeconds * 1000));
  try {
    return await follow(request, config, AbortSignal.any([cancel, timeout]));
  } catch (error) {
    if (error instanceof ToolRefusal && (request.method === 'GET' || error.code !== 'too_large')) throw error;
    const cause = timeout.aborted ? `no full answer came within ${config.timeoutSeconds} s` : messageOf(error);
    const message = `The request to ${request.url.host} failed: ${cause.replace(/\.$/, '')}.`;
    const neverSent = NEVER_SENT.includes((error as NodeJS.ErrnoException).code ?? '');
    // A write that may have arrived has an unknown outcome.
    throw request.method === 'GET' || neverSent ? new ToolRefusal('no_answer', message) : new Error(message);
  }
}

async function follow(first: Request, config: WebConfig, signal: AbortSignal): Promise<Response> {
  let request = first;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    checkUrl(request.url, request.apiHeaders ? ['*'] : config.allow);
    const response = await open(request, config, signal);
    const { statusCode: status = 0, headers } = response;
    // A write is never sent a second time, to an address that nobody approved.
    if (request.method !== 'GET' || !REDIRECTS.includes(status) || !headers.location) {
      const bytes = await readBody(response, config.maxMegabytes);
      return { url: request.url.href, status, contentType: headers['content-type'] ?? '', bytes };
    }
    response.destroy();
    const url = new URL(Buffer.from(headers.location, 'latin1').toString(), request.url);
    request = { url, method: 'GET', apiHeaders: url.origin === request.url.origin ? request.apiHeaders : undefined };
  }
  throw new ToolRefusal('redirects', `${first.url.host} redirected more than ${MAX_REDIRECTS} times.`);
}

async function open(request: Request, config: WebConfig, signal: AbortSignal): Promise<IncomingMessage> {
  const { url, method, body, apiHeaders } = request;
  const headers = {
    ...DEFAULT_HEADERS,
    ...(body !== undefined && { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) }),
    ...apiHeaders,
  };
  const proxy = proxyFor(url);
  // With no shared agent, a pooled socket cannot go round the look-up.
  const route = proxy
    ? { agent: await guardedAgent(proxy, url, config, signal) }
    : { agent: false, lookup: guardedLookup(url, config.allowPrivate) };
  const options = { method, headers, signal, ...route };
  return new Promise((resolve, reject) => {
    (url.protocol === 'https:' ? https : http)(url, options, resolve).on('error', reject).end(body);
  });
}

async function readBody(response: IncomingMessage, maxMegabytes: number): Promise<Buffer> {
  const maxOutputLength = Math.ceil(maxMegabytes * 1_000_000);
  const tooLarge = new ToolRefusal(
    'too_large',
    `The answer is over the limit of ${maxMegabytes} MB (web.maxMegabytes).`,
  );
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxOutputLength) throw tooLarge;
    chunks.push(chunk);
  }
  const unpack = UNPACKERS.get(response.headers['content-encoding']?.toLowerCase() ?? '');
  if (!unpack || size === 0) return Buffer.concat(chunks);
  return unpack(Buffer.concat(chunks), { maxOutputLength }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ERR_BUFFER_TOO_LARGE' ? tooLarge : error;
  });
}
