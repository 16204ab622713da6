import type { IncomingMessage } from 'node:http';
import type { HonoRequest } from 'hono';
import { HttpError } from './errors.ts';

export const MAX_BODY_MEGABYTES = 2;
export const MAX_BODY_BYTES = MAX_BODY_MEGABYTES * 1_000_000;

/** How long a refused body may go on arriving. */
const DRAIN_MS = 5000;

/**
 * Throws 413 as soon as the body is known to be too large. Hono's `bodyLimit` skips a GET, and consumes the stream
 * that Bolt has to read, so a body that states no length is read ahead here and put back.
 */
export async function limitBody(request: IncomingMessage): Promise<void> {
  const { 'content-length': length, 'transfer-encoding': chunked } = request.headers;
  if (!chunked) return requireSize(Number(length), MAX_BODY_MEGABYTES);
  const chunks: Buffer[] = [];
  let size = 0;
  await new Promise<void>((resolve) => {
    const read = (): void => {
      for (let chunk: Buffer | null = request.read(); chunk; chunk = request.read()) {
        chunks.push(chunk);
        size += chunk.length;
      }
      if (size <= MAX_BODY_BYTES && !request.complete && !request.destroyed) return;
      request.off('readable', read).off('close', read);
      // Hono will not read a stream that was read before, but it takes `rawBody` instead.
      const { rawBody } = Object.assign(request, { rawBody: Buffer.concat(chunks) });
      // This has to be in the tick of the last read, or the stream would have ended.
      if (size > 0) request.unshift(rawBody);
      resolve();
    };
    request.on('readable', read).on('close', read);
  });
  if (request.errored) throw request.errored;
  requireSize(size, MAX_BODY_MEGABYTES);
}

/** Unlike Hono's `json()`, this refuses bytes that are not UTF-8. A route may give a lower limit than the app's. */
export async function readJson(request: HonoRequest, maxMegabytes = MAX_BODY_MEGABYTES): Promise<unknown> {
  requireSize(Number(request.header('content-length')), maxMegabytes);
  const bytes = await request.arrayBuffer();
  requireSize(bytes.byteLength, maxMegabytes);
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    throw new HttpError(400, 'bad_json', 'The body is not JSON in UTF-8.');
  }
}

function requireSize(bytes: number, maxMegabytes: number): void {
  if (bytes > maxMegabytes * 1_000_000) {
    throw new HttpError(413, 'too_large', `The body is over the limit of ${maxMegabytes} MB.`);
  }
}

/** Many clients read no answer until they have sent everything, so the rest is dropped for a while before hanging up. */
export function discardBody(request: IncomingMessage): void {
  request.resume();
  if (request.complete) return;
  const hangUp = setTimeout(() => request.destroy(), DRAIN_MS).unref();
  request.once('close', () => clearTimeout(hangUp));
}
