import type { WebClient } from '@slack/web-api';
import type { Logger } from '../../core/logger.ts';
import { waitAtMost } from '../../lib/async/deadline.ts';

const DEAD_TOKEN = /^(?:invalid_auth|not_authed|token_revoked|token_expired|account_inactive|team_disabled)$/;
const FRESH_MS = 5000;
/** An event can come before Slack's own servers all refuse the token. */
const ANNOUNCED_MS = 30_000;
const CHECK_WAIT_MS = 500;

/**
 * Knows whether Slack still takes the bot token. Slack's event reaches one replica at most, and the socket stays open
 * without a token, so the answers to calls count too.
 */
export class TokenWatch {
  readonly #log: Logger;
  #refusal: string | null = null;
  #wasTaken = false;
  #knownUntil = 0;
  #announcedUntil = 0;

  constructor(log: Logger) {
    this.#log = log;
  }

  /** Slack answered a call: with this error, or with null for success. Other errors say nothing of the token. */
  answered(error: string | null): void {
    const now = performance.now();
    if (error === null ? now < this.#announcedUntil : !DEAD_TOKEN.test(error)) return;
    this.#knownUntil = now + FRESH_MS;
    this.#set(error);
  }

  announced(cause: 'token_revoked' | 'app_uninstalled'): void {
    this.#announcedUntil = performance.now() + ANNOUNCED_MS;
    this.#set(cause);
  }

  /** Why the token is refused, or null. Without a recent answer it asks, and a silent Slack leaves the last one standing. */
  async refusal(client: WebClient): Promise<string | null> {
    if (performance.now() >= this.#knownUntil) {
      this.#knownUntil = performance.now() + FRESH_MS;
      await waitAtMost(client.auth.test(), CHECK_WAIT_MS);
    }
    return this.#refusal;
  }

  #set(cause: string | null): void {
    // A refusal of the very first call stops the start, which says why.
    if (cause && !this.#refusal && this.#wasTaken)
      this.#log.error(
        { cause },
        'Slack refuses SLACK_BOT_TOKEN: install the app again, and restart with the new token',
      );
    else if (!cause && this.#refusal) this.#log.info('Slack takes the bot token again');
    this.#refusal = cause;
    this.#wasTaken ||= cause === null;
  }
}
