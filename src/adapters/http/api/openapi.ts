import { z } from 'zod';
import { VERSION } from '../../../core/version.ts';
import { TOKEN_SCOPES } from '../../../features/tokens/scopes.ts';
import { MAX_BODY_MEGABYTES } from '../body-limit.ts';
import { API_ROOT, idempotencyKeySchema, type Operation } from './operation.ts';
import { errorSchema } from './shapes.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;
type Describe = (schema: z.ZodType, io: 'input' | 'output') => JsonSchema;

const ERRORS = {
  400: 'The query, a header or the body is malformed',
  401: 'The token is missing, wrong, expired or revoked',
  403: 'The person may not do this, or the token lacks the scope in `details.scope`',
  404: "There is no such thing, or it is another person's",
  413: `The body is over ${MAX_BODY_MEGABYTES} MB`,
  503: "Slack has not given the profile, or listed a user group, that decides the person's role",
};
const SCOPES = `A personal token. Its scopes are among ${TOKEN_SCOPES.join(', ')}; approve and publish are granted only by name.`;
const KEY_REUSED = 'The Idempotency-Key was used for another request';
const TOO_MANY = 'The person is over their limit of requests a minute. See Retry-After';

export function openApiDocument(operations: Operation[]): Record<string, unknown> {
  const schemas: Record<string, unknown> = {};
  const describe: Describe = (schema, io) => {
    // In a list, so that a named schema becomes a reference here too.
    const made = JSON.stringify(z.toJSONSchema(z.array(schema), { io }));
    const { items, $defs } = JSON.parse(made.replaceAll('"#/$defs/', '"#/components/schemas/'));
    Object.assign(schemas, $defs);
    return items;
  };
  const paths: Record<string, Record<string, unknown>> = {};
  for (const operation of operations) {
    const [method = '', route = ''] = operation.route.split(' ');
    const path = API_ROOT + route.replace(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [method.toLowerCase()]: describeOperation(operation, describe) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Errand', version: VERSION, description: 'Each request acts as the person who owns its token.' },
    servers: [{ url: '/' }],
    security: [{ token: [] }],
    paths,
    components: { schemas, securitySchemes: { token: { type: 'http', scheme: 'bearer', description: SCOPES } } },
  };
}

function describeOperation(operation: Operation, describe: Describe): object {
  const { name, summary, scope, params, query, body, answer, startsTask, isUnfinished } = operation;
  const asJson = (schema: z.ZodType, io: 'input' | 'output'): object => ({
    'application/json': { schema: describe(schema, io) },
  });
  const errors: Record<number, string> = { ...ERRORS, ...operation.errors };
  if (startsTask) Object.assign(errors, { 409: [errors[409], KEY_REUSED].filter(Boolean).join('. '), 429: TOO_MANY });
  const content = answer === 'file' ? { 'application/octet-stream': {} } : asJson(answer, 'output');
  const failure = asJson(errorSchema, 'output');
  const key = { name: 'Idempotency-Key', in: 'header', schema: describe(idempotencyKeySchema, 'input') };
  return {
    operationId: name,
    summary,
    security: [{ token: scope ? [scope] : [] }],
    parameters: [
      ...parametersOf(params && describe(params, 'output'), 'path'),
      ...parametersOf(query && describe(query, 'output'), 'query'),
      ...(startsTask ? [key] : []),
    ],
    requestBody: body && { required: true, content: asJson(body, 'input') },
    responses: {
      200: { description: 'Done', content },
      202: isUnfinished && { description: 'The task goes on, or waits for a person', content },
      ...Object.fromEntries(
        Object.entries(errors).map(([status, description]) => [status, { description, content: failure }]),
      ),
    },
  };
}

function parametersOf(object: JsonSchema | undefined, place: 'path' | 'query'): object[] {
  return Object.entries(object?.properties ?? {}).map(([name, schema]) => ({
    name,
    in: place,
    required: place === 'path',
    schema,
  }));
}
