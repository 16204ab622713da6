/** The request cannot be done as asked. The message is shown to the person, and says why and what to do. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}

/** An approval or a question was turned down, left unanswered until it expired, or withdrawn by another task. */
export class NotApproved extends Error {
  override readonly name = 'NotApproved';
  readonly reason: 'rejected' | 'expired' | 'withdrawn';

  /** What whoever rejected it gave as their reason. */
  readonly said: string | undefined;

  constructor(reason: NotApproved['reason'], said?: string) {
    super(reason === 'expired' ? 'Nobody answered in time.' : 'It was not approved.');
    this.reason = reason;
    this.said = said;
  }
}

/** A failure that trying again by itself must not follow: only a person's Retry does. */
export class FinalError extends Error {
  override readonly name: string = 'FinalError';
}

/** The step cannot go on yet. The task sleeps, with this message on its card, and the step is run again. */
export class Postponed extends Error {
  override readonly name = 'Postponed';
}

interface ToolErrorDetails {
  code: string | null;
  safeToRepeat: boolean;
  mayHaveChanged?: boolean;
  output?: Record<string, unknown> | null;
}

/** A call failed. `code` is set by Errand and its own servers. */
export class ToolError extends Error {
  override readonly name = 'ToolError';
  readonly code: string | null;
  readonly safeToRepeat: boolean;
  /** The tool may have done part of its work before it failed. */
  readonly mayHaveChanged: boolean;
  /** What the tool gave all the same. Of a command: `exitCode`, `signal`, `stdout` and `stderr`. */
  readonly output: Record<string, unknown> | null;

  constructor(message: string, details: ToolErrorDetails) {
    super(message);
    this.code = details.code;
    this.safeToRepeat = details.safeToRepeat;
    this.mayHaveChanged = details.mayHaveChanged ?? false;
    this.output = details.output ?? null;
  }
}

/** The call ended with no answer, so it may or may not have been carried out. */
export class OutcomeUnknown extends Error {
  override readonly name = 'OutcomeUnknown';
}
