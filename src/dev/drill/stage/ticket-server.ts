import { z } from 'zod';
import { createMcpServer, type McpServer, serveTool } from '../../../../servers/common/mcp-server.ts';

export const TICKET_SERVER = 'drill';

/** An outside system at its worst: it ignores idempotency keys, so each call that arrives is one more write. */
export function createTicketServer(): McpServer {
  const server = createMcpServer(TICKET_SERVER);
  const tool = {
    idempotent: false,
    input: z.object({ title: z.string().describe('The title of the ticket') }),
    output: z.object({ ticket: z.string() }),
    run: async ({ title }: { title: string }) => ({ ticket: title }),
  };
  serveTool(server, 'find_ticket', { ...tool, risk: 'read', description: 'Finds a ticket.' });
  serveTool(server, 'open_ticket', { ...tool, risk: 'write', description: 'Opens a ticket.' });
  serveTool(server, 'close_ticket', { ...tool, risk: 'destructive', description: 'Closes a ticket for good.' });
  return server;
}
