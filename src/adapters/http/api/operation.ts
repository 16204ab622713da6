import type { OpenAPIHono } from '@hono/zod-openapi';
import type { Context, MiddlewareHandler } from 'hono';
import type { z } from 'zod';
import type { TokenScope } from '../../../core/types/token-scope.ts';
import type { HttpEnv } from '../app.ts';
import { requireScopes } from '../authenticate.ts';
import { readJson } from '../body.ts';
import { HttpError } from '../errors.ts';
import { type ApiDependencies, type Caller, identify } from './caller.ts';
import { badRequest, notFound } from './errors.ts';
import { describeOperation } from './openapi.ts';

export const API_ROOT = '/api/v1';

export type ApiEnv = HttpEnv & { Variables: { caller: Caller } };

/** The context of one request, as an operation sees it. */
export interface Call extends ApiDependencies, Caller {
  idempotencyKey: string | undefined;
  /** Aborted when the caller hangs up. */
  signal: AbortSignal;
  setHeader(name: string, value: string): void;
}

/** One route. Its schemas both check requests and make the OpenAPI document. */
export interface Operation<Params = unknown, Query = unknown, Body = unknown, Answer = unknown> {
  name: string;
  method: 'get' | 'post' | 'patch';
  /** Such as `/tasks/{id}`. */
  path: string;
  summary: string;
  /** What the token needs; null if any will do. `run` may ask for more. */
  scope: TokenScope | null;
  params?: z.ZodType<Params> & z.ZodObject;
  query?: z.ZodType<Query> & z.ZodObject;
  body?: z.ZodType<Body>;
  /** It starts a task, so it takes an idempotency key and counts against the person's limit. */
  startsTask?: boolean;
  /** With `file`, `run` returns a Response. */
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

export function addOperation(app: OpenAPIHono<ApiEnv>, deps: ApiDependencies, operation: Operation): void {
  const prepare: MiddlewareHandler<ApiEnv> = async (c, next) => {
    c.set('caller', await identify(deps, c.env.incoming));
    if (operation.scope) requireScopes(c.var.caller.scopes, operation.scope);
    if (operation.body) {
      // Hono would refuse the types that `curl -d` and `fetch` send by default, so valid JSON is relabelled.
      await readJson(c.req);
      c.req.raw.headers.set('content-type', 'application/json');
    }
    await next();
  };
  app.openapi(
    { ...describeOperation(operation), path: API_ROOT + operation.path, middleware: prepare },
    async (c: Context<ApiEnv, string, { out: Record<'param' | 'query' | 'json', unknown> }>) => {
      const idempotencyKey = operation.startsTask ? c.req.header('idempotency-key') : undefined;
      const call = { ...deps, ...c.var.caller, idempotencyKey, signal: c.req.raw.signal, setHeader: c.header };
      const given = { params: c.req.valid('param'), query: c.req.valid('query'), body: c.req.valid('json') };
      const answer = await operation.run(call, given);
      if (answer instanceof Response) return c.newResponse(answer.body, answer);
      return c.json(answer, operation.isUnfinished?.(answer) ? 202 : 200);
    },
    (result, c) => {
      if (result.success) return undefined;
      if (result.target === 'param') throw notFound();
      if (result.target === 'header') throw badRequest(result.error);
      if (result.target === 'json') throw badRequest(result.error, 'body');
      const repeats = Object.values(c.req.queries()).some((values = []) => values.length > 1);
      throw repeats
        ? new HttpError(400, 'bad_request', 'query: A name is given twice')
        : badRequest(result.error, 'query');
    },
  );
}
