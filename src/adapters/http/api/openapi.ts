import type { RouteConfig } from '@hono/zod-openapi';
import { z } from 'zod';
import { MAX_BODY_MEGABYTES } from '../body.ts';
import type { Operation } from './operation.ts';
import { errorSchema } from './shapes.ts';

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

const idempotencyKey = z.string().regex(/^[ -~]{1,255}$/, 'Use 1 to 255 printable ASCII characters');

/** The route as Hono validates and documents it, with the errors that all operations share. */
export function describeOperation(operation: Operation) {
  const { name, method, summary, scope, params, query, body, answer, startsTask, isUnfinished } = operation;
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
    method,
    summary,
    security: [{ token: scope ? [scope] : [] }],
    request: {
      params,
      query: query ?? z.strictObject({}),
      headers: startsTask ? z.object({ 'Idempotency-Key': idempotencyKey.optional() }) : undefined,
      body: body && { required: true, content: asJson(body) },
    },
    responses,
  };
}

function asJson(schema: z.ZodType) {
  return { 'application/json': { schema } };
}
