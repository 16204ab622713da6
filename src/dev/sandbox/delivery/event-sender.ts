import { setMaxListeners } from 'node:events';
import { isLoopback } from '../http/guard.ts';
import { APP, randomId } from '../identity.ts';
import type { Delivery, Trouble } from '../model.ts';
import type { Store } from '../state/store.ts';
import type { Table } from '../state/table.ts';
import type { Timers } from '../timers.ts';
import type { Attempt, Envelope } from './envelope.ts';
import { signedPost } from './signed-post.ts';
import { Sockets } from './sockets.ts';

export type SlackEvent = { type: string; event_ts: string } & Record<string, unknown>;
export type EventCallback = { event_id: string; event: SlackEvent } & Record<string, unknown>;

interface Unacked {
  callback: EventCallback;
  retry?: Envelope['retry'];
}

/** Carries events, commands and clicks to the app. Only events are retried. */
export class EventSender {
  readonly sockets: Sockets;
  readonly #unacked: Table<Unacked>;
  readonly #leftFromLastRun: Unacked[];
  readonly #closing = new AbortController();
  readonly #store: Store;
  readonly #timers: Timers;
  readonly #trouble: Trouble;
  readonly #retryDelaysMs: number[];
  #requestUrl: URL | undefined;

  constructor(parts: { store: Store; timers: Timers; trouble: Trouble; retryDelaysMs: number[] }) {
    this.#store = parts.store;
    this.#timers = parts.timers;
    this.#trouble = parts.trouble;
    this.#retryDelaysMs = parts.retryDelaysMs;
    this.#unacked = parts.store.table('unacked-events');
    this.#leftFromLastRun = this.#unacked.all();
    this.sockets = new Sockets(parts.timers, () => this.#routeChanged());
    setMaxListeners(0, this.#closing.signal);
  }

  get hasRoute(): boolean {
    return this.#requestUrl !== undefined || this.sockets.count() > 0;
  }

  deliverOverHttp(url: string | null): void {
    const target = url === null ? undefined : new URL(url);
    if (target && (target.protocol !== 'http:' || !isLoopback(target.hostname))) {
      throw new Error(`The sandbox delivers only to http:// on this machine, not to ${url}.`);
    }
    this.#requestUrl = target;
    this.#routeChanged();
  }

  /** One attempt, and no more. */
  send(envelope: Envelope): Promise<Attempt> {
    if (!this.#requestUrl) return this.sockets.send(envelope);
    return signedPost(this.#requestUrl, envelope, this.#closing.signal);
  }

  /** Resolves after the first attempt; any retries follow in the background. */
  async publish(callback: EventCallback): Promise<Delivery> {
    const { noRetry: _, ...delivery } = await this.#attempt({ callback });
    if (delivery.acked && this.#trouble.doubleDelivery) await this.repeat(callback);
    return delivery;
  }

  /** Sends an event again, as Slack does when an ack was lost on its way. */
  async repeat(callback: EventCallback): Promise<void> {
    const reason = this.#requestUrl ? 'http_timeout' : 'timeout';
    await this.send({ type: 'events_api', payload: callback, retry: { attempt: 1, reason } });
  }

  close(): void {
    this.#closing.abort();
    this.sockets.drop();
  }

  async #attempt({ callback, retry }: Unacked): Promise<Attempt> {
    if (this.#timers.stopped) return { acked: false, error: 'not_connected' };
    this.#unacked.set(callback.event_id, { callback, retry });
    const attempt = await this.send({ type: 'events_api', payload: callback, retry });
    if (this.#timers.stopped) return attempt;
    const retriesMade = retry?.attempt ?? 0;
    const delay = this.#retryDelaysMs[retriesMade];
    if (attempt.acked || attempt.noRetry || delay === undefined) {
      this.#unacked.delete(callback.event_id);
    } else {
      const reason = this.#requestUrl ? (attempt.error ?? 'unknown_error') : 'timeout';
      this.#timers.after(delay, () => void this.#attempt({ callback, retry: { attempt: retriesMade + 1, reason } }));
    }
    return attempt;
  }

  /** The sandbox often stops along with the app, which Slack never does, so what it owed goes out on reconnection. */
  #routeChanged(): void {
    this.#store.changed();
    if (!this.hasRoute) return;
    for (const { callback, retry } of this.#leftFromLastRun.splice(0)) {
      void this.#attempt({ callback, retry: retry ?? { attempt: 1, reason: 'timeout' } });
    }
  }
}

export function eventCallback(event: SlackEvent, sharedOutside = false): EventCallback {
  return {
    type: 'event_callback',
    team_id: APP.teamId,
    context_team_id: APP.teamId,
    api_app_id: APP.id,
    event,
    event_id: randomId('Ev'),
    event_time: Math.floor(Number(event.event_ts)),
    authorizations: [
      { enterprise_id: null, team_id: APP.teamId, user_id: APP.botUserId, is_bot: true, is_enterprise_install: false },
    ],
    is_ext_shared_channel: sharedOutside,
  };
}
