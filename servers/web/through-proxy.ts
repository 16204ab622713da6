import { lookup } from 'node:dns/promises';
import type { Agent } from 'node:http';
import { isIP, type Socket } from 'node:net';
import { withDeadline } from '../../src/lib/async/deadline.ts';
import { ToolRefusal } from '../../src/lib/errors.ts';
import { proxyAgent } from '../../src/lib/proxy/http-agent.ts';
import { openTunnel, ProxyError } from '../../src/lib/proxy/tunnel.ts';
import { hostOf, type ProxyServer, portOf } from '../../src/lib/proxy/variables.ts';
import type { WebConfig } from './contract/settings.ts';
import { isAllowedAddress, isListedName, privateAddress } from './guard.ts';

const MAX_ADDRESSES_TRIED = 3;
/** Behind a proxy, a firewall may drop questions about outside names. */
const LOOKUP_MS = 5000;
const ADVICE = 'If the proxy itself refuses private addresses, an admin can set web.trustProxy.';

/**
 * A proxy would look the name up again, and could get another answer than the one that was checked. So it is given the
 * checked address, unless the admin has vouched for the name or for the proxy.
 */
export async function guardedAgent(
  proxy: ProxyServer,
  url: URL,
  config: WebConfig,
  signal: AbortSignal,
): Promise<Agent> {
  const host = hostOf(url);
  if (isListedName(host, config.allowPrivate)) return proxyAgent(proxy, url);
  const found = isIP(host) ? [host] : await addressesOf(host);
  const allowed = found.filter((one) => isAllowedAddress(host, one, config.allowPrivate));
  const byName = config.trustProxy || isIP(host) !== 0;
  if (byName ? allowed.length < found.length : found.length > 0 && allowed.length === 0) throw privateAddress(host);
  if (byName) return proxyAgent(proxy, url);
  if (found.length === 0) {
    throw new ToolRefusal('no_answer', `${host} was not found in DNS, so its address cannot be checked. ${ADVICE}`);
  }
  const tunnel = (): Promise<Socket> => tunnelToAny(proxy, allowed.slice(0, MAX_ADDRESSES_TRIED), portOf(url), signal);
  return proxyAgent(proxy, url, { tunnel });
}

async function addressesOf(host: string): Promise<string[]> {
  const looking = lookup(host, { all: true, order: 'ipv4first' });
  const found = await withDeadline(looking, LOOKUP_MS, () => new Error('late')).catch(() => []);
  return found.map(({ address }) => address);
}

async function tunnelToAny(
  proxy: ProxyServer,
  addresses: string[],
  port: number,
  signal: AbortSignal,
): Promise<Socket> {
  const failures: ProxyError[] = [];
  for (const address of addresses) {
    try {
      return await openTunnel(proxy, address, port, signal);
    } catch (error) {
      failures.push(error as ProxyError);
    }
  }
  const [first] = failures;
  throw first?.status === 403 ? new ProxyError(`${first.message}. It may allow sites only by name. ${ADVICE}`) : first;
}
