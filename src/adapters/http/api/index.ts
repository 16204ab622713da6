import { OpenAPIHono } from '@hono/zod-openapi';
import { z } from 'zod';
import { VERSION } from '../../../core/version.ts';
import { TOKEN_SCOPES } from '../../../features/tokens/scopes.ts';
import { approvalOperations } from './approvals.ts';
import type { ApiDependencies } from './caller.ts';
import { draftOperations } from './drafts.ts';
import { type ApiEnv, addOperation, defineOperation } from './operation.ts';
import { taskOperations } from './tasks.ts';

const SCOPES = `A personal token. Its scopes are among ${TOKEN_SCOPES.join(', ')}; approve and publish are granted only by name.`;

const me = defineOperation({
  name: 'readCaller',
  route: 'GET /me',
  scope: null,
  summary: 'Say whose token this is, and what it may do',
  answer: z.object({
    workspace: z.string(),
    person: z.string(),
    role: z.string().nullable(),
    scopes: z.array(z.enum(TOKEN_SCOPES)),
    expiresAt: z.iso.datetime().nullable(),
  }),
  run: async ({ access, who, scopes, expiresAt }) => ({
    ...who,
    role: await access.roleOf(who),
    scopes,
    expiresAt: expiresAt?.toISOString() ?? null,
  }),
});

export function apiRoutes(deps: ApiDependencies): OpenAPIHono<ApiEnv> {
  const app = new OpenAPIHono<ApiEnv>();
  const bearer = { type: 'http', scheme: 'bearer', description: SCOPES } as const;
  app.openAPIRegistry.registerComponent('securitySchemes', 'token', bearer);
  const openApi = defineOperation({
    name: 'readOpenApi',
    route: 'GET /openapi.json',
    scope: null,
    summary: 'Read this document',
    answer: z.record(z.string(), z.unknown()),
    run: async () => ({
      ...app.getOpenAPI31Document({
        openapi: '3.1.0',
        info: { title: 'Errand', version: VERSION, description: 'Each request acts as the person who owns its token.' },
        servers: [{ url: '/' }],
        security: [{ token: [] }],
      }),
    }),
  });
  for (const operation of [...taskOperations, ...approvalOperations, ...draftOperations, me, openApi]) {
    addOperation(app, deps, operation);
  }
  return app;
}
