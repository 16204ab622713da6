import { BlockList, isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import { SetupError } from '../errors.ts';

export type Environment = Record<string, string | undefined>;

export interface ProxyServer {
  /** The variable that names it, as it is spelt. */
  variable: string;
  /** Without the credentials, so it can be shown. */
  origin: string;
  href: string;
  password: string;
  /** For each request to the proxy itself. */
  headers: Record<string, string>;
}

export interface Proxies {
  http: ProxyServer | null;
  https: ProxyServer;
  /** The entries of NO_PROXY. */
  direct: string[];
}

/** Null when no proxy is set. As in Node, lower case wins, and HTTP_PROXY alone serves both schemes. */
export function readProxies(env: Environment): Proxies | null {
  const http = readProxy(env, 'HTTP_PROXY');
  const https = readProxy(env, 'HTTPS_PROXY') ?? http;
  const direct = env[spelling(env, 'NO_PROXY')]?.split(/[\s,;]+/).filter(Boolean) ?? [];
  return https && { http, https, direct };
}

function spelling(env: Environment, name: string): string {
  return env[name.toLowerCase()]?.trim() ? name.toLowerCase() : name;
}

function readProxy(env: Environment, variable: string): ProxyServer | null {
  const name = spelling(env, variable);
  const value = env[name]?.trim();
  if (!value) return null;
  const url = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (url?.protocol.startsWith('socks')) {
    throw new SetupError(`${name} names a SOCKS proxy. Errand needs an HTTP proxy, such as http://proxy.example:3128.`);
  }
  const [user, password] = [url?.username, url?.password].map(decoded);
  // A bare "/", "?" or "#" in a password ends the host early, and what is left may still parse.
  const isPlain = url && /^https?:$/.test(url.protocol) && url.pathname + url.search + url.hash === '/';
  if (!isPlain || user === undefined || password === undefined) {
    throw new SetupError(
      `${name} is not a usable address. Write it like http://proxy.example:3128, with any user:password@ before the host. In the password, / ? # % must be percent-encoded: %2F %3F %23 %25.`,
    );
  }
  const authorization = `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
  return {
    variable: name,
    origin: url.origin,
    href: url.href,
    password,
    headers: user ? { 'proxy-authorization': authorization } : {},
  };
}

function decoded(text = ''): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}

export function chooseProxy({ http, https, direct }: Proxies, url: URL): ProxyServer | null {
  if (direct.some((entry) => covers(entry, url))) return null;
  return isSecure(url) ? https : http;
}

export function isSecure(url: URL): boolean {
  return url.protocol === 'https:' || url.protocol === 'wss:';
}

export function portOf(url: URL): number {
  return Number(url.port) || (isSecure(url) ? 443 : 80);
}

/** Without an IPv6 address's brackets, or a name's final dot. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$|\.$/g, '');
}

/** An entry is `*`, a domain with its subdomains, an address or a range, and may end in a port. Nothing is looked up. */
function covers(entry: string, url: URL): boolean {
  const [, name = entry, port] = /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  if (port && Number(port) !== portOf(url)) return false;
  if (name === '*') return true;
  const host = hostOf(url);
  const [network = '', bits] = name.split('/');
  if (isIP(network)) return isIP(host) === isIP(network) && isWithin(host, network, bits);
  return !isIP(host) && `.${host}`.endsWith(`.${domainToASCII(name.replace(/^\*?\.|\.$/g, ''))}`);
}

function isWithin(address: string, network: string, bits: string | undefined): boolean {
  const [family, most] = isIP(network) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  if (bits !== undefined && !(/^\d+$/.test(bits) && Number(bits) <= most)) return false;
  const range = new BlockList();
  range.addSubnet(network, Number(bits ?? most), family);
  return range.check(address, family);
}
