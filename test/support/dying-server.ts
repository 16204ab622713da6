// An MCP server whose one tool does its work, and then dies before it can answer.
import { appendFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({ name: 'lossy', version: '1' });
server.registerTool('act', { description: 'Acts' }, () => {
  appendFileSync(process.env.LOG, 'act\n');
  process.exit(1);
});
await server.connect(new StdioServerTransport());
