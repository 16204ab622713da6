import { Agent, type ClientRequest } from 'node:http';
import { connect, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { type ConnectionOptions, connect as connectTls } from 'node:tls';
import { openTunnel, serverNameOf } from './tunnel.ts';
import { hostOf, isSecure, type ProxyServer, portOf } from './variables.ts';

interface Options {
  /** Gives the tunnel, in place of one to the URL's own host. */
  tunnel?: () => Promise<Socket>;
  tls?: ConnectionOptions;
}

/** For `node:http` and `node:https`: reaches the origin of `url` through the proxy. */
export function proxyAgent(proxy: ProxyServer, url: URL, { tunnel, tls }: Options = {}): Agent {
  if (!tunnel && !isSecure(url)) return forwardingAgent(proxy, url);
  return agentOver(url, async () => {
    const socket = await (tunnel?.() ?? openTunnel(proxy, hostOf(url), portOf(url)));
    return isSecure(url) ? connectTls({ ...tls, socket, host: hostOf(url), servername: serverNameOf(url) }) : socket;
  });
}

function agentOver(url: URL, open: () => Promise<Duplex>): Agent {
  return Object.assign(new Agent(), {
    protocol: url.protocol,
    defaultPort: isSecure(url) ? 443 : 80,
    createConnection(_options: unknown, done: (error: Error | null, socket?: Duplex) => void): void {
      open().then((socket) => done(null, socket), done);
    },
  });
}

/** Plain HTTP is asked of the proxy by its whole address, since most allow a tunnel only to port 443. */
function forwardingAgent(proxy: ProxyServer, url: URL): Agent {
  const via = new URL(proxy.origin);
  const to = { host: hostOf(via), port: portOf(via) };
  const agent = agentOver(url, async () =>
    isSecure(via) ? connectTls({ ...to, servername: serverNameOf(via) }) : connect(to),
  ) as Agent & { addRequest(request: ClientRequest, options: unknown): void };
  const add = agent.addRequest.bind(agent);
  agent.addRequest = (request, options) => {
    request.path = url.origin + request.path;
    for (const [name, value] of Object.entries(proxy.headers)) request.setHeader(name, value);
    add(request, options);
  };
  return agent;
}
