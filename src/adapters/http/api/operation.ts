import type { IncomingMessage, ServerResponse } from 'node:http';
import { z } from 'zod';
import { shorten } from '../../../core/wording/format.ts';
import type { TokenScope } from '../../../features/tokens/scopes.ts';
import { requireScopes } from '../authenticate.ts';
import { type Handler, HttpError, sendJson } from '../listener.ts';
import type { HttpParts } from '../parts.ts';
import { readJson } from '../read-json.ts';
import { type Caller, identify } from './identify.ts';

export const API_ROOT = '/api/v1';

const MAX_PROBLEMS = 10;
const MAX_PROBLEM_LENGTH = 200;

export const idempotencyKeySchema = z.string().regex(/^[ -~]{1,255}$/, 'Use 1 to 255 printable ASCII characters');

/** One person's request. */
export interface Call extends Caller {
  parts: HttpParts;
  idempotencyKey: string | undefined;
  /** Aborted when the caller hangs up. */
  signal: AbortSignal;
  response: ServerResponse;
}

/** One route. Its schemas both check requests and make the OpenAPI document. */
export interface Operation<Params = unknown, Query = unknown, Body = unknown, Answer = unknown> {
  name: string;
  /** Such as `GET /tasks/:id`. */
  route: string;
  summary: string;
  /** What the token needs; null if any will do. `run` may ask for more. */
  scope: TokenScope | null;
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** It starts a task, so it takes an idempotency key and counts against the person's limit. */
  startsTask?: boolean;
  /** With `file`, `run` sends the response itself. */
  answer: z.ZodType<Answer> | 'file';
  /** Picks the answers that are sent with 202. */
  isUnfinished?(answer: Answer): boolean;
  /** Errors of its own, by status. */
  errors?: Record<number, string>;
  run(call: Call, given: { params: Params; query: Query; body: Body }): Promise<NoInfer<Answer>>;
}

export function defineOperation<Params, Query, Body, Answer>(
  operation: Operation<Params, Query, Body, Answer>,
): Operation {
  return operation as Operation;
}

export function handlerOf(parts: HttpParts, operation: Operation): Handler {
  return async (request, response, segments) => {
    const hungUp = new AbortController();
    response.once('close', () => hungUp.abort());
    const caller = await identify(parts, request);
    if (operation.scope) requireScopes(caller.scopes, operation.scope);
    const params = operation.params?.safeParse(segments);
    if (params?.error) throw notFound();
    const query = checked(operation.query ?? z.strictObject({}), queryOf(request), 'query');
    const key = operation.startsTask ? request.headers['idempotency-key'] : undefined;
    const idempotencyKey = checked(idempotencyKeySchema.optional(), key, 'Idempotency-Key');
    const body = operation.body && checked(operation.body, await readJson(request), 'body');

    const call = { ...caller, parts, idempotencyKey, signal: hungUp.signal, response };
    const answer = await operation.run(call, { params: params?.data, query, body });
    if (operation.answer !== 'file') sendJson(response, operation.isUnfinished?.(answer) ? 202 : 200, answer as object);
  };
}

/** What is another person's looks like what does not exist. */
export function notFound(): HttpError {
  return new HttpError(404, 'not_found', 'There is nothing with that id that you may see.');
}

export function checked<Value>(schema: z.ZodType<Value>, given: unknown, where: string): Value {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, MAX_PROBLEMS).map(({ path, message }) => ({
    at: shorten([where, ...path].join('.'), MAX_PROBLEM_LENGTH),
    problem: shorten(message, MAX_PROBLEM_LENGTH),
  }));
  throw new HttpError(400, 'bad_request', problems.map(({ at, problem }) => `${at}: ${problem}`).join('; '), {
    problems,
  });
}

function queryOf({ url = '' }: IncomingMessage): Record<string, string> {
  const pairs = [...new URLSearchParams(url.includes('?') ? url.slice(url.indexOf('?')) : '')];
  const query = Object.fromEntries(pairs);
  if (Object.keys(query).length < pairs.length) throw new HttpError(400, 'bad_request', 'query: A name is given twice');
  return query;
}
