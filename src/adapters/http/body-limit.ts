import type { IncomingMessage } from 'node:http';

export const MAX_BODY_MEGABYTES = 2;
export const MAX_BODY_BYTES = MAX_BODY_MEGABYTES * 1_000_000;

/** How long a refused body may go on arriving. */
const DRAIN_MS = 5000;

/** A body that states no length is read ahead and put back, so every handler reads its request as usual. */
export function fitsLimit(request: IncomingMessage): boolean | Promise<boolean> {
  const { 'content-length': length = 0, 'transfer-encoding': chunked } = request.headers;
  if (!chunked) return Number(length) <= MAX_BODY_BYTES;
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const settle = (fits: boolean): void => {
      request.off('readable', read).off('close', read);
      // In the tick of the last read, or the stream would have ended.
      if (fits && size > 0) request.unshift(Buffer.concat(chunks));
      resolve(fits);
    };
    const read = (): void => {
      for (let chunk: Buffer | null = request.read(); chunk; chunk = request.read()) {
        chunks.push(chunk);
        size += chunk.length;
      }
      if (size > MAX_BODY_BYTES) settle(false);
      else if (request.complete || request.destroyed) settle(true);
    };
    request.on('readable', read).on('close', read);
  });
}

/** Many clients read no answer until they have sent everything, so the rest is dropped for a while before hanging up. */
export function discardBody(request: IncomingMessage): void {
  request.resume();
  if (request.complete) return;
  const hangUp = setTimeout(() => request.destroy(), DRAIN_MS).unref();
  request.once('close', () => clearTimeout(hangUp));
}
