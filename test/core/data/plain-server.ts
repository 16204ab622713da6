import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({ name: 'plain', version: '1.0.0' });
const answer = async () => ({ content: [{ type: 'text' as const, text: `process ${process.pid}` }] });
server.registerTool('look', { annotations: { readOnlyHint: true } }, answer);
server.registerTool('poke', {}, answer);
server.registerTool('prod', {}, answer);
await server.connect(new StdioServerTransport());
