/** The problem code with which Errand's own servers pass it on. It is random, so no other server can claim it. */
export const SLACK_BUSY = `slack_busy_${crypto.randomUUID()}`;

/**
 * Slack has not answered a read: it is slow, failing, or limiting the rate. A task that meets this waits without a
 * worker, and its step then runs again.
 */
export class SlackBusy extends Error {
  override readonly name = 'SlackBusy';
  readonly detail: string;
  /** Set while the read goes on in the background. It resolves, with true if asking again will now succeed. */
  readonly answered: Promise<boolean> | null;
  /** Set if the task has been given a turn, which comes after this long. */
  readonly turnInMs: number | undefined;

  constructor(detail: string, { pending, turnInMs }: { pending?: Promise<unknown>; turnInMs?: number } = {}) {
    super(`Slack has not answered (${detail}).`);
    this.detail = detail;
    this.turnInMs = turnInMs;
    this.answered =
      pending?.then(
        () => true,
        () => false,
      ) ?? null;
  }
}
