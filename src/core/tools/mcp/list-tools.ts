import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

const MAX_PAGES = 1000;

const hint = z.boolean().optional().catch(undefined);
/** More lenient than the SDK, for which one odd tool spoils the list. A hint that cannot be read is not given. */
const toolSchema = z.object({
  name: z.string().min(1),
  description: z.string().optional().catch(undefined),
  inputSchema: z
    .looseObject({})
    .nullish()
    .transform((schema) => ({ ...schema, type: 'object' as const })),
  annotations: z
    .object({ readOnlyHint: hint, destructiveHint: hint, idempotentHint: hint })
    .optional()
    .catch(undefined),
});
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export async function listTools(client: Client): Promise<McpTool[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const tools: McpTool[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const page = await client.request({ method: 'tools/list', params: { cursor } }, pageSchema);
    tools.push(...page.tools.flatMap((tool) => toolSchema.safeParse(tool).data ?? []));
    if (!page.nextCursor) return tools;
    cursor = page.nextCursor;
  }
  throw new Error(`Its list of tools had not ended after ${MAX_PAGES} pages`);
}
