import { messageOf } from '../../../src/lib/errors.ts';
import type { MlflowConfig } from '../contract/settings.ts';
import { isObject, type JsonObject, objectsIn, parseKeepingDigits, textOf } from '../read/json-values.ts';
import { Unreadable } from '../run.ts';

const TIMEOUT_MS = 20_000;

type Query = Record<string, string | number | string[]>;

export class MlflowClient {
  readonly url: string;
  readonly #authorization: string | null;
  readonly #signal: AbortSignal;

  constructor({ url, token, username, password = '' }: MlflowConfig, signal: AbortSignal) {
    this.url = url.replace(/\/*(?:#.*)?$/, '').replace(/\/api\/2\.0(?:\/mlflow)?$/, '');
    const basic = username ? `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}` : null;
    this.#authorization = token ? `Bearer ${token}` : basic;
    this.#signal = signal;
  }

  /** The list called `field`, over at most `pages` pages. An empty one is left out of MLflow's reply. */
  async all(call: string, query: Query, field: string, pages = 1): Promise<{ items: JsonObject[]; more: boolean }> {
    let items: JsonObject[] = [];
    let token = '';
    for (let page = 0; page < pages && (page === 0 || token); page++) {
      const response = await this.send(`api/2.0/mlflow/${call}`, token ? { ...query, page_token: token } : query);
      const reply = parseReply(await response.text());
      if (!reply) throw new Unreadable('unreachable', "the answer is not MLflow's JSON");
      items = items.concat(objectsIn(reply[field]));
      token = textOf(reply.next_page_token);
    }
    return { items, more: token !== '' };
  }

  async send(path: string, query: Query): Promise<Response> {
    const isSearch = path.endsWith('/search');
    const search = isSearch ? '' : `?${new URLSearchParams(query as Record<string, string>)}`;
    const response = await fetch(`${this.url}/${path}${search}`, {
      method: isSearch ? 'POST' : 'GET',
      body: isSearch ? JSON.stringify(query) : undefined,
      headers: {
        'content-type': 'application/json',
        ...(this.#authorization && { authorization: this.#authorization }),
      },
      signal: AbortSignal.any([this.#signal, AbortSignal.timeout(TIMEOUT_MS)]),
    }).catch((error: Error) => {
      throw new Unreadable('unreachable', messageOf(error.cause ?? error));
    });
    if (response.ok) return response;
    const message = textOf(parseReply(await response.text())?.message).slice(0, 200);
    throw new Unreadable('unreachable', `HTTP ${response.status} ${message}`.trim());
  }
}

function parseReply(text: string): JsonObject | null {
  try {
    const reply = parseKeepingDigits(text);
    return isObject(reply) ? reply : null;
  } catch {
    return null;
  }
}
