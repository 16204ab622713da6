import type { Delivery } from '../model.ts';

export const ACK_DEADLINE_MS = 3000;

/** One thing to tell the app, whichever way it travels. */
export interface Envelope {
  type: 'events_api' | 'slash_commands' | 'interactive';
  payload: Record<string, unknown>;
  retry?: { attempt: number; reason: string };
}

export interface Attempt extends Delivery {
  /** The app answered with `x-slack-no-retry`. */
  noRetry?: boolean;
}
