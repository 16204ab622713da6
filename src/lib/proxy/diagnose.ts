import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect } from 'node:net';
import { messageOf } from '../errors.ts';
import { proxyAgent } from './http-agent.ts';
import { proxyFor } from './index.ts';
import { openTunnel, ProxyError } from './tunnel.ts';
import { hostOf, isSecure, type ProxyServer, portOf } from './variables.ts';

const ANSWER_MS = 10_000;
const UNTRUSTED = /self.signed certificate|unable to (?:verify the first|get (?:local )?issuer) certificate/i;

export interface NetworkFault {
  detail: string;
  fix: string;
}

/** The fix, if the error is a certificate from an authority that Node does not know. */
export function authorityFix(error: unknown): string | null {
  return UNTRUSTED.test(messageOf(error))
    ? "Set NODE_EXTRA_CA_CERTS, in the environment, to the PEM file of the certificate's authority."
    : null;
}

/** Null unless a proxy stands in the way of `url`, which must be an address that answers without a login. */
export async function proxyFaultOnWayTo(url: URL): Promise<NetworkFault | null> {
  const proxy = proxyFor(url);
  if (!proxy) return null;
  try {
    if (isSecure(url)) (await openTunnel(proxy, hostOf(url), portOf(url))).destroy();
    else await askThrough(proxy, url);
    return null;
  } catch (error) {
    return faultOf(proxy, error, url);
  }
}

/** Null if the proxy takes a connection. That says nothing of its password. */
export async function proxyFaultAt(proxy: ProxyServer): Promise<NetworkFault | null> {
  const url = new URL(proxy.origin);
  const socket = connect(portOf(url), hostOf(url));
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(ANSWER_MS) });
    return null;
  } catch (error) {
    return faultOf(proxy, error, url);
  } finally {
    socket.destroy();
  }
}

/** Without a tunnel, a proxy's refusal looks like an answer of the site. So only those that it never gives count. */
async function askThrough(proxy: ProxyServer, url: URL): Promise<void> {
  const asking = request(url, { agent: proxyAgent(proxy, url), signal: AbortSignal.timeout(ANSWER_MS) }).end();
  const [response] = (await once(asking, 'response')) as [IncomingMessage];
  const status = response.destroy().statusCode ?? 0;
  if ([401, 403, 407].includes(status))
    throw new ProxyError(`the proxy ${proxy.origin} answered HTTP ${status} for ${url.host}`, status);
}

function faultOf({ variable, origin }: ProxyServer, error: unknown, url: URL): NetworkFault {
  const known = error instanceof ProxyError ? error : null;
  const detail = `${variable}: ${known?.message ?? `the proxy ${origin} cannot be reached (${messageOf(error)})`}.`;
  if (known?.status === 401 || known?.status === 407)
    return { detail, fix: `Correct the user and password in ${variable}, with any of / ? # % percent-encoded.` };
  if (known?.status) return { detail, fix: `Have the proxy allow and reach ${url.host}, or list it in NO_PROXY.` };
  return {
    detail,
    fix: authorityFix(error) ?? `Check the host and port in ${variable}, and that the proxy is running.`,
  };
}
