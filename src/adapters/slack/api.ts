import { setTimeout as sleep } from 'node:timers/promises';
import { format } from 'node:util';
import type { FetchFunction, WebAPICallResult } from '@slack/web-api';
import {
  LogLevel,
  type Logger as SlackLogger,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
} from '@slack/web-api';
import { request } from 'undici';
import type { SlackSettings } from '../../core/config/settings.ts';
import type { Logger } from '../../core/logger.ts';
import { SetupError } from '../../lib/errors.ts';
import { whyUnanswered } from './unreachable.ts';

const CALL_TIMEOUT_MS = 15_000;
const RATE_LIMITED_TRIES = 4;
const LONGEST_WAIT_MS = 60_000;

/** Who Errand is in the workspace. */
export interface Installation {
  workspace: string;
  /** The Enterprise Grid organisation, if the workspace is part of one. */
  enterprise?: string;
  botUserId: string;
  botId: string;
  /** The workspace's own address, which permalinks begin with. */
  url?: string;
  /** Those granted when it was asked. Slack lists them in a header. */
  scopes?: string[];
}

/** Tells `onAnswer` of each clear answer: Slack's error, or null for success. */
class WatchedClient extends WebClient {
  onAnswer?: (error: string | null) => void;

  override async apiCall(method: string, options?: Record<string, unknown>): Promise<WebAPICallResult> {
    try {
      const answer = await super.apiCall(method, options);
      this.onAnswer?.(null);
      return answer;
    } catch (error) {
      const code = errorCode(error);
      if (code) this.onAnswer?.(code);
      throw error;
    }
  }
}

/**
 * The library's own retries post a message twice after a time-out, and one 429 makes it pause every method. The outbox
 * does both jobs with care, so both are off.
 */
export function createClient(settings: SlackSettings, log: Logger, onAnswer?: WatchedClient['onAnswer']): WebClient {
  const client = new WatchedClient(settings.botToken, {
    slackApiUrl: settings.apiUrl,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: CALL_TIMEOUT_MS,
    fetch: lightFetch,
    logger: slackLogger(log),
  });
  return Object.assign(client, { onAnswer });
}

export async function identify(client: WebClient, onWait?: (ms: number) => void): Promise<Installation> {
  try {
    const {
      team_id: workspace = '',
      user_id: botUserId = '',
      bot_id: botId = '',
      url,
      enterprise_id,
      response_metadata,
    } = await patiently(() => client.auth.test(), onWait);
    return {
      workspace,
      enterprise: enterprise_id || undefined,
      botUserId,
      botId,
      url,
      scopes: response_metadata?.scopes,
    };
  } catch (error) {
    const code = errorCode(error);
    if (!code) {
      const { detail, fix } = await whyUnanswered(error, client.slackApiUrl);
      throw new SetupError(`${detail} ${fix}`);
    }
    throw new SetupError(
      `SLACK_BOT_TOKEN: Slack refused it (${code}). Copy the Bot User OAuth Token from the app's OAuth & Permissions page.`,
    );
  }
}

/** Slack's own name for a refusal, or null when the call got no clear answer. */
export function errorCode(error: unknown): string | null {
  if (error instanceof ResponseRefused) return error.code;
  return error instanceof WebAPIPlatformError ? error.data.error : null;
}

export function retryAfterMs(error: unknown): number | null {
  if (error instanceof WebAPIRateLimitedError) return error.retryAfter * 1000;
  return errorCode(error) === 'ratelimited' ? 30_000 : null;
}

/** For a call outside the outbox: a 429 is no verdict, so it waits as long as Slack asks, and calls again. */
export async function patiently<Answer>(call: () => Promise<Answer>, onWait?: (ms: number) => void): Promise<Answer> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      const ms = retryAfterMs(error);
      if (ms === null || ms > LONGEST_WAIT_MS || tries === RATE_LIMITED_TRIES) throw error;
      onWait?.(ms);
      await sleep(ms);
    }
  }
}

export function slackLogger(log: Logger): SlackLogger {
  return {
    // The libraries' debug lines hold whole payloads.
    debug: () => {},
    info: (...parts) => log.debug(format(...parts)),
    warn: (...parts) => log.warn(format(...parts)),
    error: (...parts) => log.error(format(...parts)),
    getLevel: () => LogLevel.INFO,
    setLevel: () => {},
    setName: () => {},
  };
}

class ResponseRefused extends Error {
  override readonly name = 'ResponseRefused';
  readonly code: string | null;

  /** The body is the error's name, bare or in JSON. */
  constructor(status: number, body: string) {
    super(`${status} ${body.slice(0, 100)}`);
    const named = /^\w+$|(?<="error":\s?")\w+/.exec(body.trim())?.[0];
    this.code = status >= 500 ? null : status === 404 ? 'expired_url' : (named ?? `http_${status}`);
  }
}

/** Answers through a command's or a click's URL, which works even where Errand is not a member. */
export async function respond(url: string, message: object): Promise<void> {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ response_type: 'ephemeral', unfurl_links: false, unfurl_media: false, ...message }),
    signal: AbortSignal.timeout(CALL_TIMEOUT_MS),
  });
  const answer = await response.text();
  if (response.status === 429) throw new WebAPIRateLimitedError(Number(response.headers.get('retry-after')) || 1);
  if (!response.ok || /"ok":\s?false/.test(answer)) throw new ResponseRefused(response.status, answer);
}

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
