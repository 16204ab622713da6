import type { WebClient } from '@slack/web-api';
import { FinalError } from '../../core/errors.ts';
import type { Upload } from '../../core/types/request.ts';
import { messageOf } from '../../lib/errors.ts';
import { toUpload } from './message-content.ts';

const DOWNLOAD_TIMEOUT_MS = 60_000;
const MAX_REDIRECTS = 5;
/** Asking again some seconds later would get the same answer. */
const REFUSALS = new Set([401, 403, 404, 410]);

export async function describeFile(client: WebClient, file: Upload): Promise<Upload> {
  if (file.url) return file;
  const found = await client.files.info({ file: file.id }).catch((error: unknown) => {
    if (!/file_not_found|file_deleted/.test(messageOf(error))) throw error;
    throw new FinalError(`Slack cannot find ${file.name} (file_not_found). It may have been deleted.`);
  });
  return toUpload(found.file) ?? file;
}

export async function download(client: WebClient, given: Upload, maxBytes: number): Promise<Uint8Array | null> {
  const file = await describeFile(client, given);
  if (file.size > maxBytes) return null;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream(client, file)) {
    size += chunk.length;
    if (size > maxBytes) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function* stream(
  client: WebClient,
  given: Upload,
  timeoutMs = DOWNLOAD_TIMEOUT_MS,
): AsyncGenerator<Uint8Array> {
  const file = await describeFile(client, given);
  const url = URL.parse(file.url ?? '');
  if (!url) throw new FinalError(`Slack gives no address for ${file.name}. It may have been deleted.`);
  // A file shared from another service has that service's address, which must not get the token.
  if (!isSlacks(client, url)) throw new FinalError(`${file.name} is not stored in Slack. Upload the file itself.`);
  const response = await fetchPrivate(client, url, AbortSignal.timeout(timeoutMs));
  if (!response.ok || !response.body)
    throw new (REFUSALS.has(response.status) ? FinalError : Error)(
      `Slack answered ${response.status} for ${file.name}.`,
    );
  if (isLoginPage(response, url, file)) {
    await response.body.cancel();
    throw new FinalError(
      `Slack gave its login page in place of ${file.name}. Check that the app has the scope files:read.`,
    );
  }
  yield* response.body;
}

function isSlacks(client: WebClient, { hostname, protocol }: URL): boolean {
  const isApiHost = hostname === new URL(client.slackApiUrl).hostname;
  return isApiHost || (protocol === 'https:' && /\.slack(?:-gov)?\.com$/.test(hostname));
}

/** `fetch` drops the token when one of Slack's hosts redirects to another, which then gives the login page. */
async function fetchPrivate(client: WebClient, first: URL, signal: AbortSignal): Promise<Response> {
  let url = first;
  for (let redirects = 0; ; redirects++) {
    const headers = isSlacks(client, url) ? { authorization: `Bearer ${client.token}` } : undefined;
    const response = await fetch(url, { headers, signal, redirect: 'manual' });
    const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
    if (!location || redirects === MAX_REDIRECTS) return response;
    await response.body?.cancel();
    url = new URL(location, url);
  }
}

/** Slack answers a download that it does not allow with its login page, and status 200. */
function isLoginPage({ headers, url }: Response, asked: URL, { name }: Upload): boolean {
  const isPage = headers.get('content-type')?.startsWith('text/html') && !headers.has('content-disposition');
  return Boolean(isPage) && (new URL(url).pathname !== asked.pathname || !/\.html?$/i.test(name));
}
