import { request as http } from 'node:http';
import { request as https } from 'node:https';
import { isIP, type Socket } from 'node:net';
import { messageOf } from '../errors.ts';
import { hostOf, type ProxyServer } from './variables.ts';

const TUNNEL_TIMEOUT_MS = 10_000;

/** The proxy made no connection, so nothing was sent. */
export class ProxyError extends Error {
  override readonly name = 'ProxyError';
  readonly code = 'ERR_PROXY';
  /** The proxy's answer, if it gave one. */
  readonly status: number | undefined;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}

/** A connection to `host`, by the proxy's CONNECT. */
export function openTunnel(proxy: ProxyServer, host: string, port: number, signal?: AbortSignal): Promise<Socket> {
  const target = `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;
  const url = new URL(proxy.origin);
  const request = (url.protocol === 'https:' ? https : http)(url, {
    method: 'CONNECT',
    path: target,
    headers: { host: target, ...proxy.headers },
    // Or Node would check the proxy's certificate against the Host header.
    servername: serverNameOf(url),
    agent: false,
    signal,
  });
  const timer = setTimeout(
    () => request.destroy(new Error(`no answer in ${TUNNEL_TIMEOUT_MS / 1000} s`)),
    TUNNEL_TIMEOUT_MS,
  );
  return new Promise<Socket>((resolve, reject) => {
    request.on('connect', ({ statusCode: status }, socket, head) => {
      if (status === 200) {
        if (head.length > 0) socket.unshift(head);
        return resolve(socket.setNoDelay(true).setKeepAlive(true, 60_000));
      }
      socket.destroy();
      const why = status === 407 || status === 401 ? ': it wants a user and password that it knows' : '';
      reject(new ProxyError(`the proxy ${proxy.origin} answered HTTP ${status} for ${target}${why}`, status));
    });
    request.on('error', (error) =>
      reject(new ProxyError(`the proxy ${proxy.origin} made no connection to ${target}: ${messageOf(error)}`)),
    );
    request.end();
  }).finally(() => clearTimeout(timer));
}

/** TLS may name no address as its server. */
export function serverNameOf(url: URL): string {
  return isIP(hostOf(url)) ? '' : hostOf(url);
}
