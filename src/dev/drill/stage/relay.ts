import { randomUUID } from 'node:crypto';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolRequestSchema,
  CancelledNotificationSchema,
  ListToolsResultSchema,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import type { ServerConfig } from '../../../core/config/mcp-servers.ts';
import { createTransport } from '../../../core/tools/mcp/transports.ts';
import { CALLER_META, callerSchema } from '../../../core/types/tool.ts';
import { messageOf, SetupError } from '../../../lib/errors.ts';
import type { Order, Point, Witness, Write } from '../point.ts';
import { type Loopback, serveHttp } from './loopback.ts';
import { createStandIn, type StandIn } from './stand-in-server.ts';
import { createTicketServer, TICKET_SERVER } from './ticket-server.ts';

/** Long enough to outlast a hold at a point, and short enough to wait out when the server hangs. */
const OWN_TIMEOUT_SECONDS = 10;
const REFUSAL = { isError: true, content: [{ type: 'text', text: 'The server refused this call.' }] };

export interface Relay extends Loopback {
  /** The servers, as the bot is to reach them. */
  servers: ServerConfig[];
}

/**
 * Stands between the bots and each outside MCP server. It outlives a killed bot, so it knows what became of every call.
 * Closing it ends every session, as a server's death does.
 */
export async function startRelay(
  configured: ServerConfig[],
  standIns: StandIn[],
  witness: Witness,
  { log, onFailure }: { log(text: string): void; onFailure(error: Error): void },
): Promise<Relay> {
  const sessions = new Map<string, { near: StreamableHTTPServerTransport; far: Transport }>();

  async function openSession(name: string): Promise<StreamableHTTPServerTransport> {
    const own = configured.find((server) => server.name === name);
    const standIn = standIns.find((server) => server.name === name);
    const far = own
      ? await createTransport(own.endpoint, log)
      : await connectTo(standIn ? createStandIn(standIn, witness) : createTicketServer());
    const near: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, { near, far }),
    });
    join(name, near, far, witness);
    await far.start().catch((error: unknown) => {
      onFailure(new SetupError(`mcpServers.${name}: the drill cannot start it (${messageOf(error)}).`));
    });
    return near;
  }

  const listener = await serveHttp(async (request, response) => {
    const id = request.headers['mcp-session-id'];
    const near = id ? sessions.get(String(id))?.near : await openSession(request.url?.slice(1) ?? '');
    if (near) await near.handleRequest(request, response);
    else response.writeHead(404).end();
  });

  const given = [...configured, ...standIns.map(settingsOf)];
  const tickets = { ...settingsOf({ name: TICKET_SERVER, tools: [] }), risk: { find_ticket: 'read' } as const };
  const all = given.some(({ name }) => name === TICKET_SERVER) ? given : [...given, tickets];
  return {
    ...listener,
    servers: all.map((server) => ({
      ...server,
      endpoint: { kind: 'http', url: `http://127.0.0.1:${listener.port}/${server.name}`, headers: {}, oauth: null },
    })),
    async close() {
      await listener.close();
      const ended = [...sessions.values()];
      sessions.clear();
      await Promise.allSettled(ended.flatMap(({ near, far }) => [near.close(), far.close()]));
    },
  };
}

function settingsOf({ name, tools }: StandIn): Omit<ServerConfig, 'endpoint'> {
  return {
    ...{ name, timeoutSeconds: OWN_TIMEOUT_SECONDS, disabled: false, allowedAgents: undefined, ignoredKeys: [] },
    risk: Object.fromEntries(tools.map((tool) => [tool.name, tool.risk])),
    waive: tools.filter(({ risk, needsApproval }) => risk === 'write' && !needsApproval).map((tool) => tool.name),
    idempotent: tools.filter(({ repeatable }) => repeatable).map((tool) => tool.name),
  };
}

async function connectTo(server: { connect(transport: Transport): Promise<void> }): Promise<Transport> {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await server.connect(theirs);
  return ours;
}

/** Passes messages both ways. A tool call is a point on its way in, and again on its way out. */
function join(server: string, near: Transport, far: Transport, witness: Witness): void {
  const calls = new Map<RequestId | undefined, Write>();
  const idempotent = new Set<string>();
  const cancelled = new Set<RequestId | undefined>();
  const reach = ({ person, tool }: Write, side: Point['side']): Promise<Order> =>
    witness.reach({ person, kind: 'server', side, name: `call ${tool}` });

  near.onmessage = async (message) => {
    const cancellation = CancelledNotificationSchema.safeParse(message).data;
    if (cancellation) cancelled.add(cancellation.params.requestId);
    const params = CallToolRequestSchema.safeParse(message).data?.params;
    const caller = callerSchema.safeParse(params?._meta?.[CALLER_META]).data;
    if (params && caller && 'id' in message && message.id !== undefined) {
      const { name, arguments: args = {} } = params;
      const { person, idempotencyKey: key = '' } = caller;
      const call = { person, tool: `${server}.${name}`, args, key, idempotent: idempotent.has(name) };
      const order = await reach(call, 'before');
      if (order === 'deny') await near.send({ jsonrpc: '2.0', id: message.id, result: REFUSAL }).catch(() => {});
      // On a busy machine the drill's own hold can outlast the call, and must not add a late write to the planned fault.
      if (order !== 'go' || cancelled.has(message.id)) return;
      calls.set(message.id, call);
    }
    await far.send(message).catch(() => near.close());
  };
  far.onmessage = async (message) => {
    if ('result' in message) {
      const { result, id } = message;
      if (typeof result.protocolVersion === 'string') far.setProtocolVersion?.(result.protocolVersion);
      for (const { name, annotations } of ListToolsResultSchema.safeParse(result).data?.tools ?? []) {
        if (annotations?.idempotentHint || annotations?.readOnlyHint) idempotent.add(name);
      }
      const call = calls.get(id);
      calls.delete(id);
      // Only a write carries a key.
      if (call?.key && !result.isError) witness.wrote(call);
      if (call && (await reach(call, 'after')) !== 'go') return;
    }
    // The bot that asked may be dead by now.
    await near.send(message).catch(() => {});
  };
  far.onclose = () => void near.close();
}
