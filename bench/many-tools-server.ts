// An MCP server on stdio with 130 tools, whose schemas are of an issue tracker's size.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const THINGS = 'issue project comment label milestone release branch commit review deployment incident team page';
const READS = ['get', 'list', 'search', 'count', 'export'];
const WRITES = ['create', 'update', 'archive', 'assign', 'delete'];
const RESULT = JSON.stringify({ id: 7, title: 'Checkout times out under load', state: 'open', owner: 'ana' });

const server = new McpServer({ name: 'tracker', version: '1.0.0' });
for (const thing of THINGS.split(' ')) {
  for (const verb of [...READS, ...WRITES]) {
    const tool = {
      description: `Use this to ${verb} ${thing} records in the tracker. It gives their ids, titles, states and owners.`,
      inputSchema: {
        id: z.number().optional().describe(`The number of the ${thing}`),
        workspace: z.string().optional().describe('The short name of the workspace that holds it'),
        query: z.string().optional().describe('Words that its title or its text must hold'),
        state: z.enum(['open', 'closed', 'all']).optional().describe('Only records in this state'),
        limit: z.number().optional().describe('How many records to give at most'),
      },
      annotations: { readOnlyHint: READS.includes(verb) },
    };
    server.registerTool(`${verb}_${thing}`, tool, () => ({ content: [{ type: 'text', text: RESULT }] }));
  }
}
await server.connect(new StdioServerTransport());
