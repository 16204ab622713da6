import type { ServerResponse } from 'node:http';
import type { z } from 'zod';
import { refuseForeignOrigin } from '../authenticate.ts';
import type { Params } from '../find-route.ts';
import { type Handler, HttpError, sendJson } from '../listener.ts';
import type { HttpParts } from '../parts.ts';
import { readJson } from '../read-json.ts';
import { protect } from './pages.ts';
import { type Session, sessionOf } from './session.ts';

const MAX_BODY_MEGABYTES = 1;

export interface Call extends Session {
  params: Params;
  /** The query of a GET, or the body of a POST. */
  given: unknown;
  response: ServerResponse;
}

export type Endpoint = (parts: HttpParts, call: Call) => Promise<object>;

/** A JSON route behind the session. */
export function serve(parts: HttpParts, endpoint: Endpoint): Handler {
  return async (request, response, params) => {
    protect(response);
    const session = await sessionOf(parts, request);
    let given: unknown = Object.fromEntries(new URL(request.url ?? '', 'http://errand').searchParams);
    if (request.method === 'POST') {
      refuseForeignOrigin(request, parts.publicUrl());
      // Another site's page cannot send this type without leave, which Errand never gives.
      if (!/^application\/json\b/i.test(request.headers['content-type'] ?? '')) {
        throw new HttpError(403, 'not_json', 'Send the request as application/json.');
      }
      given = request.headers['content-length'] === '0' ? {} : await readJson(request, MAX_BODY_MEGABYTES);
    }
    sendJson(response, 200, await endpoint(parts, { ...session, params, given, response }));
  };
}

export function checked<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new HttpError(400, 'bad_input', `${issue?.path.join('.') || 'body'}: ${issue?.message}`);
}

/** What is someone else's looks like what does not exist. */
export function notFound(what: string): HttpError {
  return new HttpError(404, 'not_found', `There is no such ${what}.`);
}
