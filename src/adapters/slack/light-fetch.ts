import type { FetchFunction } from '@slack/web-api';
import { request } from 'undici';

/**
 * `fetch` without its web streams, which cost more processor time than the rest of a Slack call. It uses the same
 * global dispatcher, so a proxy setting holds for both.
 */
export const lightFetch: FetchFunction = async (url, init = {}) => {
  const { headers, body, signal } = init;
  if (typeof body !== 'string') return fetch(url, init);
  const response = await request(url, { method: 'POST', headers, body, signal });
  const bytes = await response.body.arrayBuffer();
  const text = async (): Promise<string> => Buffer.from(bytes).toString();
  const received = new Map(Object.entries(response.headers).map(([name, value]) => [name, String(value)]));
  return {
    ok: response.statusCode >= 200 && response.statusCode < 300,
    status: response.statusCode,
    statusText: response.statusText,
    url: String(url),
    headers: { get: (name) => received.get(name.toLowerCase()) ?? null, entries: () => received.entries() },
    arrayBuffer: async () => bytes,
    json: async () => JSON.parse(await text()),
    text,
  };
};
