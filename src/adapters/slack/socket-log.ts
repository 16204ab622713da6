import { format } from 'node:util';
import type { SocketModeReceiver } from '@slack/bolt';
import type { FetchFunction, Logger as SlackLogger } from '@slack/web-api';
import { type Logger, Outage } from '../../core/logger.ts';
import { messageOf } from '../../lib/errors.ts';
import { proxyFor } from '../../lib/proxy/index.ts';
import { lightFetch, slackLogger } from './api.ts';

/** The libraries write these at each attempt, mostly without the cause. */
const NO_CAUSE = /^(?:WebSocket error|http request failed)/;

/** Says when the socket is lost, why it does not come back, and when it has. */
export class SocketLog {
  readonly #outage: Outage;
  readonly logger: SlackLogger;

  constructor(log: Logger) {
    this.#outage = new Outage(log, 'Socket Mode is not connected, and keeps trying', 'Socket Mode is connected again');
    const write =
      (level: 'warn' | 'error') =>
      (...parts: unknown[]): void => {
        const line = format(...parts);
        const cause = /^WebSocket error occurred: (.+)/.exec(line)?.[1];
        if (cause) this.#outage.failed(cause);
        log[NO_CAUSE.test(line) ? 'debug' : level](line);
      };
    this.logger = { ...slackLogger(log), warn: write('warn'), error: write('error') };
  }

  /** For the call that asks for a socket's address. */
  readonly fetch: FetchFunction = async (url, init) => {
    const proxy = proxyFor(new URL(url));
    const way = proxy ? `, through the proxy in ${proxy.variable}` : '';
    try {
      const response = await lightFetch(url, init);
      if (!response.ok) this.#outage.failed(`HTTP ${response.status}${way}`);
      return response;
    } catch (error) {
      this.#outage.failed(messageOf(error) + way);
      throw error;
    }
  };

  watch(client: SocketModeReceiver['client']): void {
    let isStopping = false;
    client.on('disconnecting', () => {
      isStopping = true;
    });
    client.on('close', (socket: unknown) => {
      // Slack replaces a socket every few hours, and the old one's end is no loss.
      if (!isStopping && socket === client.websocket) this.#outage.failed('the socket closed');
    });
    client.on('connected', () => this.#outage.ended());
  }
}
