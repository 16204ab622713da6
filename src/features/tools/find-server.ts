import { type HostedServer, Refusal, shorten, type ToolHost } from '../../index.ts';
import type { Messages } from './wording.ts';

export function findServer(host: ToolHost, name: string, t: Messages['tools']): HostedServer {
  const servers = host.servers();
  const found = servers.find((server) => server.name === name);
  if (found) return found;
  throw new Refusal(t.unknownServer(shorten(name, 80), servers.map((server) => server.name).join(', ')));
}
