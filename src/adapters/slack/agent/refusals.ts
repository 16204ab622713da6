import type { Clock } from '../../../core/clock.ts';
import type { Logger } from '../../../core/logger.ts';
import { isUncertain, obstacleOf } from '../../../core/outbox/slack-errors.ts';
import { messageOf } from '../../../lib/errors.ts';
import { errorCode, retryAfterMs } from '../api.ts';

const REFUSED_MS = 10 * 60_000;
const UNANSWERED_MS = 30_000;

type Feature = 'status' | 'streams' | 'appends' | 'feedback';

/** Slack said no, and did nothing. */
export function isRefusal(error: unknown): boolean {
  return retryAfterMs(error) === null && !isUncertain(errorCode(error));
}

/** Slack does not say which workspaces have which agent features, so each is tried, and left alone after a refusal. */
export class Refusals {
  readonly #clock: Clock;
  readonly #log: Logger;
  readonly #until = new Map<string, number>();

  constructor(clock: Clock, log: Logger) {
    this.#clock = clock;
    this.#log = log;
  }

  allows(feature: Feature, channel: string): boolean {
    const now = this.#clock.now().getTime();
    for (const [key, until] of this.#until) if (until <= now) this.#until.delete(key);
    return !this.#until.has(feature) && !this.#until.has(`${feature}:${channel}`);
  }

  remember(feature: Feature, channel: string, error: unknown): void {
    const code = errorCode(error);
    const obstacle = obstacleOf(code);
    // An archived or restricted channel says nothing of the others.
    const key = obstacle && obstacle !== 'content' ? `${feature}:${channel}` : feature;
    const ms = retryAfterMs(error) ?? (isRefusal(error) ? REFUSED_MS : UNANSWERED_MS);
    this.#until.set(key, this.#clock.now().getTime() + ms);
    this.#log.info({ feature, cause: code ?? messageOf(error), ms }, 'going without an agent feature for a while');
  }
}
