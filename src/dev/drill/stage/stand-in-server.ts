import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Tool } from '../../../core/tools/mcp/tool.ts';
import { CALLER_META, callerSchema } from '../../../core/types/tool.ts';
import type { Witness } from '../point.ts';

/** A server that looks like one of the user's, and does nothing. */
export interface StandIn {
  name: string;
  tools: Pick<Tool, 'name' | 'inputSchema' | 'risk' | 'repeatable' | 'needsApproval'>[];
}

export function createStandIn({ name, tools }: StandIn, witness: Witness): Server {
  const server = new Server({ name, version: '1.0.0' }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map((tool) => ({ name: tool.name, inputSchema: tool.inputSchema })),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    const { person, idempotencyKey: key = '' } = callerSchema.parse(params._meta?.[CALLER_META]);
    return witness.answer({ person, tool: `${name}.${params.name}`, args: params.arguments ?? {}, key });
  });
  return server;
}
