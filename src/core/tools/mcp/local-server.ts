import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../../lib/errors.ts';
import { OutcomeUnknown } from '../../errors.ts';
import { McpClient } from './client.ts';
import { SessionProtocol } from './protocol.ts';
import type { HostedServer } from './server.ts';
import { type Call, describeTool, type Policy } from './tool.ts';

/** An MCP server that runs in this process. */
export interface LocalServer extends Policy {
  server: { connect(transport: Transport): Promise<void> };
}

export async function connectLocal(local: LocalServer): Promise<HostedServer> {
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  const client = new McpClient(new SessionProtocol(clientSide));
  await local.server.connect(serverSide);
  await client.protocol.connect();
  const send = (call: Call): Promise<CallToolResult> =>
    client.call(call).catch((error: unknown) => {
      throw new OutcomeUnknown(messageOf(error));
    });
  const tools = (await client.listTools()).map((listed) => describeTool(listed, local, send));
  return {
    name: local.name,
    tools: new Map(tools.map((tool) => [tool.name, tool])),
    health: () => ({ state: 'ready', problem: '' }),
    settle: () => Promise.resolve(),
    close: () => client.protocol.close(),
  };
}
