import { Refusal } from '../../core/errors.ts';
import type { ToolHost } from '../../core/tools/host.ts';
import type { HostedServer } from '../../core/tools/mcp/server.ts';
import { shorten } from '../../core/wording/format.ts';
import type { Messages } from '../../core/wording/index.ts';

export function findServer(host: ToolHost, name: string, t: Messages['tools']): HostedServer {
  const servers = host.servers();
  const found = servers.find((server) => server.name === name);
  if (found) return found;
  throw new Refusal(t.unknownServer(shorten(name, 80), servers.map((server) => server.name).join(', ')));
}
