import { FinalError } from '../errors.ts';

/** What has become of a message's latest version, with all its pages. `error` is Slack's, or one of those below. */
export type Delivery =
  { state: 'delivered' } | { state: 'pending'; error: string | null } | { state: 'undelivered'; error: string };

/** Its task was cancelled before Slack took it. */
export const CALLED_OFF = 'called_off';
/** The task that was to send it was turned away, or failed. */
export const NOT_STARTED = 'not_started';

/** Codes of Errand's own servers: Slack has not answered yet, so the call is to be made again; or it has refused. */
export const AWAITING_SLACK = 'awaiting_slack';
export const UNDELIVERED = 'undelivered';

/** Slack refused a message for good. The message says why and what to do, in the person's language. */
export class Undelivered extends FinalError {
  override readonly name = 'Undelivered';
  /** Slack's name for the error. */
  readonly code: string;

  constructor(message: string, code: string) {
    super(message);
    this.code = code;
  }
}

/** Unwinds a step that has to wait for Slack. */
export class AwaitingSlack extends Error {
  override readonly name = 'AwaitingSlack';
}

export interface Awaiting {
  ids: string[];
  since: string;
  /** The card says that there is a delay. */
  told?: boolean;
}

/** What a step that has waited for Slack keeps between its runs. */
export interface StepDeliveries {
  /** The posts, DMs and starts that are committed already, and that a further run must not repeat. */
  sent: string[];
  awaiting?: Awaiting;
  /** The step failed after these were refused, so its next run sends them again. */
  refused?: string[];
}

declare module './task.ts' {
  interface Step {
    deliveries?: StepDeliveries;
  }
}
