import type { IncomingMessage } from 'node:http';
import { MAX_BODY_MEGABYTES } from './body-limit.ts';
import { HttpError, tooLarge } from './listener.ts';

/** The body is refused as soon as it is known to be too large. */
export async function readJson(request: IncomingMessage, maxMegabytes = MAX_BODY_MEGABYTES): Promise<unknown> {
  const maxBytes = maxMegabytes * 1_000_000;
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge(maxMegabytes);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxMegabytes);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)));
  } catch {
    throw new HttpError(400, 'bad_json', 'The body is not JSON in UTF-8.');
  }
}
