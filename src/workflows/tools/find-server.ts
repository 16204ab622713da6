import { Refusal } from '../../domain/errors.ts';
import { shorten } from '../../language/messages/format.ts';
import type { Messages } from '../../language/messages/index.ts';
import type { ToolHost } from '../../tools/host.ts';
import type { HostedServer } from '../../tools/mcp/server.ts';

export function findServer(host: ToolHost, name: string, t: Messages['tools']): HostedServer {
  const servers = host.servers();
  const found = servers.find((server) => server.name === name);
  if (found) return found;
  throw new Refusal(t.unknownServer(shorten(name, 80), servers.map((server) => server.name).join(', ')));
}
