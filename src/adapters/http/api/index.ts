import { z } from 'zod';
import { TOKEN_SCOPES } from '../../../features/tokens/scopes.ts';
import type { Routes } from '../listener.ts';
import type { HttpParts } from '../parts.ts';
import { approvalOperations } from './approvals.ts';
import { ask } from './ask.ts';
import { draftOperations } from './drafts.ts';
import { openApiDocument } from './openapi.ts';
import { API_ROOT, defineOperation, handlerOf, type Operation } from './operation.ts';
import { taskOperations } from './tasks.ts';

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
  run: async ({ parts, who, scopes, expiresAt }) => ({
    ...who,
    role: await parts.access.roleOf(who),
    scopes,
    expiresAt: expiresAt?.toISOString() ?? null,
  }),
});

const openApi = defineOperation({
  name: 'readOpenApi',
  route: 'GET /openapi.json',
  scope: null,
  summary: 'Read this document',
  answer: z.record(z.string(), z.unknown()),
  run: async () => openApiDocument(OPERATIONS),
});

const OPERATIONS: Operation[] = [ask, ...taskOperations, ...approvalOperations, ...draftOperations, me, openApi];

export function apiRoutes(parts: HttpParts): Routes {
  return Object.fromEntries(
    OPERATIONS.map((operation) => [operation.route.replace(' ', ` ${API_ROOT}`), handlerOf(parts, operation)]),
  );
}
