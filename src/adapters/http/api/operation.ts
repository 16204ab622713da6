import type { OpenAPIHono, RouteConfig } from '@hono/zod-openapi';
import type { Context, MiddlewareHandler } from 'hono';
import { z } from 'zod';
import type { TokenScope } from '../../../features/tokens/scopes.ts';
import type { HttpEnv } from '../app.ts';
import { requireScopes } from '../authenticate.ts';
import { MAX_BODY_MEGABYTES, readJson } from '../body.ts';
import { HttpError } from '../errors.ts';
import { type ApiDependencies, type Caller, identify } from './caller.ts';
import { badRequest, notFound } from './errors.ts';
import { errorSchema } from './shapes.ts';

export const API_ROOT = '/api/v1';

const ERRORS = {
  400: 'The query, a header or the body is malformed',
  401: 'The token is missing, wrong, expired or revoked',
  403: 'The person may not do this, or the token lacks the scope in `details.scope`',
  404: "There is no such thing, or it is another person's",
  413: `The body is over ${MAX_BODY_MEGABYTES} MB`,
  503: "Slack has not given the profile, or listed a user group, that decides the person's role",
};
const KEY_REUSED = 'The Idempotency-Key was used for another request';
const TOO_MANY = 'The person is over their limit of requests a minute. See Retry-After';

const idempotencyKeySchema = z.string().regex(/^[ -~]{1,255}$/, 'Use 1 to 255 printable ASCII characters');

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
  /** Such as `GET /tasks/:id`. */
  route: string;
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
    { ...describeOperation(operation), middleware: prepare },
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
      if (repeats) throw new HttpError(400, 'bad_request', 'query: A name is given twice');
      throw badRequest(result.error, 'query');
    },
  );
}

/** The route as Hono validates and documents it, with the errors that all operations share. */
function describeOperation(operation: Operation) {
  const { name, route, summary, scope, params, query, body, answer, startsTask, isUnfinished } = operation;
  const [method = '', path = ''] = route.split(' ');
  const errors: Record<number, string> = { ...ERRORS, ...operation.errors };
  if (startsTask) Object.assign(errors, { 409: [errors[409], KEY_REUSED].filter(Boolean).join('. '), 429: TOO_MANY });
  const content = answer === 'file' ? { 'application/octet-stream': {} } : asJson(answer);
  const responses: RouteConfig['responses'] = { 200: { description: 'Done', content } };
  if (isUnfinished) responses[202] = { description: 'The task goes on, or waits for a person', content };
  for (const [status, description] of Object.entries(errors)) {
    responses[status] = { description, content: asJson(errorSchema) };
  }
  return {
    operationId: name,
    method: method.toLowerCase() as RouteConfig['method'],
    path: API_ROOT + path.replace(/:(\w+)/g, '{$1}'),
    summary,
    security: [{ token: scope ? [scope] : [] }],
    request: {
      params,
      query: query ?? z.strictObject({}),
      headers: startsTask ? z.object({ 'Idempotency-Key': idempotencyKeySchema.optional() }) : undefined,
      body: body && { required: true, content: asJson(body) },
    },
    responses,
  };
}

function asJson(schema: z.ZodType) {
  return { 'application/json': { schema } };
}
