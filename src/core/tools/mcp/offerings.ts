import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import {
  type CallToolResult,
  type ContentBlock,
  ErrorCode,
  GetPromptResultSchema,
  ListPromptsResultSchema,
  ListResourcesResultSchema,
  ListResourceTemplatesResultSchema,
  McpError,
  type Tool as McpTool,
  ReadResourceResultSchema,
} from '@modelcontextprotocol/sdk/types.js';
import type { ToolArguments } from '../../types/tool.ts';
import type { Protocol } from './protocol.ts';

/** A list stops at the first page that passes this, and says where to go on. */
const ENOUGH_ITEMS = 200;
const MAX_PAGES = 100;

/** A read tool through which a server's resources or prompts go the way of every other call. */
export interface Offering {
  name: string;
  needs: 'resources' | 'prompts';
  description: string;
  inputSchema: McpTool['inputSchema'];
  run(client: Protocol, args: ToolArguments, options: RequestOptions): Promise<CallToolResult>;
}

function takes(properties: Record<string, object>, required: string[] = []): McpTool['inputSchema'] {
  return { type: 'object', properties, required, additionalProperties: false };
}

const paged = takes({ cursor: { type: 'string', description: 'The nextCursor of the call before.' } });

export const OFFERINGS: Offering[] = [
  {
    name: 'list_resources',
    needs: 'resources',
    description: 'Lists the documents and data that this server offers, and templates for the URIs of more.',
    inputSchema: paged,
    async run(client, args, options) {
      const { items, ...more } = await gather(args.cursor, async (cursor) => {
        const page = await client.request(
          { method: 'resources/list', params: { cursor } },
          ListResourcesResultSchema,
          options,
        );
        return [page.resources, page.nextCursor];
      });
      const resources = items.map(({ uri, name, description = '' }) => ({ uri, name, description }));
      const templates = args.cursor ? [] : await listTemplates(client, options);
      return { content: [], structuredContent: { resources, templates, ...more } };
    },
  },
  {
    name: 'read_resource',
    needs: 'resources',
    description: 'Reads one resource of this server.',
    inputSchema: takes({ uri: { type: 'string', description: 'From the list of resources.' } }, ['uri']),
    async run(client, { uri }, options) {
      const { contents } = await client.request(
        { method: 'resources/read', params: { uri } },
        ReadResourceResultSchema,
        options,
      );
      return { content: contents.map((resource) => ({ type: 'resource', resource })) };
    },
  },
  {
    name: 'list_prompts',
    needs: 'prompts',
    description: 'Lists the prompts that this server offers, with their arguments.',
    inputSchema: paged,
    async run(client, args, options) {
      const { items, ...more } = await gather(args.cursor, async (cursor) => {
        const page = await client.request(
          { method: 'prompts/list', params: { cursor } },
          ListPromptsResultSchema,
          options,
        );
        return [page.prompts, page.nextCursor];
      });
      const prompts = items.map(({ name, description = '', arguments: wanted = [] }) => ({
        name,
        description,
        arguments: wanted.map((argument) => `${argument.name}${argument.required ? '' : '?'}`).join(', '),
      }));
      return { content: [], structuredContent: { prompts, ...more } };
    },
  },
  {
    name: 'get_prompt',
    needs: 'prompts',
    description: 'Fills in one prompt of this server, and returns its messages.',
    inputSchema: takes(
      {
        name: { type: 'string', description: 'From the list of prompts.' },
        arguments: { type: 'object', additionalProperties: { type: 'string' }, description: 'Its arguments.' },
      },
      ['name'],
    ),
    async run(client, args, options) {
      const { messages } = await client.request(
        { method: 'prompts/get', params: args },
        GetPromptResultSchema,
        options,
      );
      const withRoles = ({ role, content }: (typeof messages)[number]): ContentBlock[] =>
        messages.length > 1 ? [{ type: 'text', text: `${role}:` }, content] : [content];
      return { content: messages.flatMap(withRoles) };
    },
  },
];

async function listTemplates(client: Protocol, options: RequestOptions): Promise<object[]> {
  try {
    const { items } = await gather(undefined, async (cursor) => {
      const page = await client.request(
        { method: 'resources/templates/list', params: { cursor } },
        ListResourceTemplatesResultSchema,
        options,
      );
      return [page.resourceTemplates, page.nextCursor];
    });
    return items.map(({ uriTemplate, name, description = '' }) => ({ uriTemplate, name, description }));
  } catch (error) {
    if (error instanceof McpError && error.code === ErrorCode.MethodNotFound) return [];
    throw error;
  }
}

async function gather<Item>(
  from: unknown,
  read: (cursor: string | undefined) => Promise<[Item[], string | undefined]>,
): Promise<{ items: Item[]; nextCursor?: string }> {
  let items: Item[] = [];
  let cursor = typeof from === 'string' ? from : undefined;
  for (let pages = 0; pages < MAX_PAGES && items.length < ENOUGH_ITEMS; pages++) {
    const [page, next] = await read(cursor);
    items = items.concat(page);
    if (!next) return { items };
    cursor = next;
  }
  return { items, nextCursor: cursor };
}
