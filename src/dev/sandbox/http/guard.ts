import type { IncomingMessage } from 'node:http';

export function isLoopback(hostname: string): boolean {
  return ['127.0.0.1', 'localhost', '[::1]'].includes(hostname);
}

/**
 * The sandbox has no sign-in, so no other site may reach it through a browser: the Host check stops DNS rebinding and
 * the rest stops cross-site requests. The port is left open, so that a forwarded one works.
 */
export function isOwnOrigin({ method, headers }: IncomingMessage): boolean {
  const { host = '', origin } = headers;
  if (!isLoopback(host.replace(/:\d+$/, ''))) return false;
  if (origin !== undefined && origin !== `http://${host}`) return false;
  const followsLink = method === 'GET' && headers['sec-fetch-dest'] === 'document';
  return followsLink || !['cross-site', 'same-site'].includes(String(headers['sec-fetch-site']));
}
