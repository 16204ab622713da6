// An MCP server on stdio whose results are just within the limit on a result's size.
import { randomBytes } from 'node:crypto';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({ name: 'large', version: '1.0.0' });
const annotations = { readOnlyHint: true };
const LINE = '2026-10-19 12:00:00 INFO request served in 12 ms to a client\n';

server.registerTool('text', { annotations }, () => ({
  content: [{ type: 'text', text: LINE.repeat(9e6 / LINE.length) }],
}));
server.registerTool('records', { annotations }, () => {
  const records = Array.from({ length: 160_000 }, (_, id) => ({ id, name: `host-${id}`, up: true }));
  return { content: [{ type: 'text', text: JSON.stringify(records) }] };
});
server.registerTool('image', { annotations }, () => ({
  content: [{ type: 'image', mimeType: 'image/png', data: randomBytes(8.5e6).toString('base64') }],
}));
await server.connect(new StdioServerTransport());
