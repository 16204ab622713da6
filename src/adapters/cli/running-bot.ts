import { messageOf, SetupError } from '../../lib/errors.ts';
import { reachDirectly } from '../../lib/proxy/index.ts';
import { type BotAddress, readBotAddress } from '../http/bot-address.ts';

const PING_TIMEOUT_MS = 10_000;

export interface RunningBot {
  url: string;
  /** The header that carries the data folder's key. */
  authorization: string;
  /** Calls a route that `localOnly` guards. An answer that is not a success is thrown, with the bot's message. */
  request(path: string, init?: RequestInit): Promise<Response>;
  post<Answer>(path: string, body: object): Promise<Answer>;
}

export async function botIn(folder: string): Promise<RunningBot | null> {
  const address = readBotAddress(folder);
  if (!address || !isAlive(address.pid)) return null;
  reachDirectly(new URL(address.url).host);
  const bot = clientOf(address);
  return bot
    .request('/local/ping', { signal: AbortSignal.timeout(PING_TIMEOUT_MS) })
    .then(async (response) => ((await response.text()) === '{"errand":true}' ? bot : null))
    .catch(() => null);
}

/** After a kill, another program may have the port. */
function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function clientOf({ url, key }: BotAddress): RunningBot {
  const authorization = `Bearer ${key}`;
  function request(path: string, init: RequestInit = {}): Promise<Response> {
    const headers = new Headers(init.headers);
    headers.set('authorization', authorization);
    return fetchFromBot(url + path, { ...init, headers });
  }
  return {
    url,
    authorization,
    request,
    async post<Answer>(path: string, body: object) {
      const headers = { 'content-type': 'application/json' };
      return (await request(path, { method: 'POST', headers, body: JSON.stringify(body) })).json() as Promise<Answer>;
    },
  };
}

/** Like `fetch`, but any failure is thrown with a message that can be shown as it is. */
export async function fetchFromBot(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: 'error' }).catch((error: Error) => {
    throw new SetupError(`Errand gave no answer at ${url} (${messageOf(error.cause ?? error)}).`);
  });
  if (response.ok) return response;
  const body = (await response.json().catch(() => null)) as { message?: string; error?: { message?: string } } | null;
  throw new SetupError(body?.message ?? body?.error?.message ?? `${url} answered with HTTP ${response.status}.`);
}
