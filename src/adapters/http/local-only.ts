import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { hashOf } from '../../lib/ids.ts';
import { bearerOf, refuseForeignOrigin } from './authenticate.ts';
import { readBotAddress } from './bot-address.ts';
import { type Handler, HttpError } from './listener.ts';

/** Passes only a caller who can read the key in the data folder, and so could open the database too. */
export function requireLocalKey(home: string, request: IncomingMessage): void {
  const digest = (key: string): Buffer => Buffer.from(hashOf(key));
  refuseForeignOrigin(request);
  const key = readBotAddress(home)?.key;
  if (!key || !timingSafeEqual(digest(key), digest(bearerOf(request)))) {
    throw new HttpError(401, 'invalid_key', 'This address is for errand commands that share the data folder.');
  }
}

export function localOnly(home: string, handler: Handler): Handler {
  return (request, response, params) => {
    requireLocalKey(home, request);
    return handler(request, response, params);
  };
}
