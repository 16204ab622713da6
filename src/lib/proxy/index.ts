// The proxy holds for the whole process, so that it also covers the `fetch` of any library or extension.
import { rememberSecrets } from '../text/secrets.ts';
import { chooseProxy, type Environment, type Proxies, type ProxyServer, readProxies } from './variables.ts';

/** Where Node, OpenSSL, Python and curl look for a company's certificate authority. */
const AUTHORITIES = [
  'NODE_EXTRA_CA_CERTS',
  'NODE_USE_SYSTEM_CA',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
];

let inUse: Proxies | null = null;
const own = new Set<string>();

/** Makes this process follow the proxy variables of `env`, until the result is called. */
export async function useProxies(env: Environment): Promise<() => void> {
  const proxies = readProxies(env);
  if (!proxies) return () => {};
  // A very short value is no real secret, and hiding it would mangle ordinary words.
  rememberSecrets([proxies.http?.password ?? '', proxies.https.password].filter(({ length }) => length >= 8));
  const { Agent, getGlobalDispatcher, setGlobalDispatcher } = await import('undici');
  const { proxyDispatcher } = await import('./dispatcher.ts');
  const before = { inUse, dispatcher: getGlobalDispatcher() };
  inUse = proxies;
  setGlobalDispatcher(proxyDispatcher(new Agent(), proxyFor));
  return () => {
    inUse = before.inUse;
    setGlobalDispatcher(before.dispatcher);
  };
}

/** For Errand's own listener and stand-ins, which no proxy could reach. `entry` is written as in NO_PROXY. */
export function reachDirectly(entry: string): void {
  own.add(entry);
}

export function proxyFor(url: URL): ProxyServer | null {
  return inUse ? chooseProxy({ ...inUse, direct: [...inUse.direct, ...own] }, url) : null;
}

export function hasProxy(): boolean {
  return inUse !== null;
}

/** What a child process needs to reach the network as this one does, less what `given` sets in either case. */
export function networkVariables(given: Environment): Record<string, string> {
  const { http, https, direct } = inUse ?? {};
  const proxy = { HTTP_PROXY: http?.href, HTTPS_PROXY: https?.href, NO_PROXY: direct?.join(',') };
  const inherited = [
    ...Object.entries(proxy).flatMap(([name, value]) => [
      [name, value],
      [name.toLowerCase(), value],
    ]),
    // Without it, a Node program's `fetch` ignores the others.
    ['NODE_USE_ENV_PROXY', https && '1'],
    ...AUTHORITIES.map((name) => [name, process.env[name]]),
  ];
  const taken = Object.keys(given).map((name) => name.toUpperCase());
  return Object.fromEntries(inherited.filter(([name = '', value]) => value && !taken.includes(name.toUpperCase())));
}
