// An MCP server on stdio whose tool answers at once, with how often it has been called for that run.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const server = new McpServer({ name: 'instant', version: '1.0.0' });
const calls = new Map<string, number>();
const tool = { inputSchema: { run: z.string(), step: z.number() }, annotations: { destructiveHint: false } };

server.registerTool('write', tool, ({ run }) => {
  calls.set(run, (calls.get(run) ?? 0) + 1);
  return { content: [{ type: 'text', text: String(calls.get(run)) }] };
});
await server.connect(new StdioServerTransport());
