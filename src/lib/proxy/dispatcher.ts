import { Agent, buildConnector, type Dispatcher, ProxyAgent } from 'undici';
import { openTunnel } from './tunnel.ts';
import type { ProxyServer } from './variables.ts';

/** Sends each request of `fetch` or undici through the proxy that `choose` gives for it, or else to `direct`. */
export function proxyDispatcher(
  direct: Dispatcher,
  choose: (url: URL) => ProxyServer | null,
  onNoTunnel?: (error: Error) => void,
): Dispatcher {
  const routes = new Map<ProxyServer, { tunnel: Dispatcher; forward: Dispatcher }>();
  return direct.compose((dispatch) => (options, handler) => {
    const url = new URL(String(options.origin));
    const proxy = choose(url);
    if (!proxy) return dispatch(options, handler);
    const route = routes.get(proxy) ?? { tunnel: tunnelAgent(proxy, onNoTunnel), forward: new ProxyAgent(proxy.href) };
    routes.set(proxy, route);
    if (url.protocol === 'https:' || options.upgrade) return route.tunnel.dispatch(options, handler);
    // Most proxies allow a tunnel only to port 443. Some close a connection unannounced, so none is used twice.
    return route.forward.dispatch({ ...options, reset: true }, handler);
  });
}

/** undici's own tunnel reports a refusal as an abort, which names no proxy and leaves open whether anything was sent. */
function tunnelAgent(proxy: ProxyServer, onNoTunnel?: (error: Error) => void): Dispatcher {
  const secure = buildConnector({ allowH2: false });
  return new Agent({
    connect(options, done) {
      const isSecure = options.protocol === 'https:';
      openTunnel(proxy, options.hostname, Number(options.port) || (isSecure ? 443 : 80))
        .then((httpSocket) => (isSecure ? secure({ ...options, httpSocket }, done) : done(null, httpSocket)))
        .catch((error: Error) => {
          onNoTunnel?.(error);
          done(error, null);
        });
    },
  });
}
