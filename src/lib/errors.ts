/** Start-up cannot go on. The message names the setting and the fix, and needs no stack. */
export class SetupError extends Error {
  override readonly name = 'SetupError';
}

export function messageOf(error: unknown): string {
  if (typeof error !== 'object' || error === null || !('message' in error)) return String(error);
  // A refused connection to a name with two addresses is an AggregateError with no message of its own.
  return String(error.message || ('code' in error ? error.code : error));
}

/** For `catch`: a path that does not exist gives null, and any other failure stays one. */
export function unlessGone(error: NodeJS.ErrnoException): null {
  if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return null;
  throw error;
}

/** A server declines a call, and has changed nothing. */
export class ToolRefusal<Code extends string = string> extends Error {
  override readonly name = 'ToolRefusal';
  readonly code: Code;

  constructor(code: Code, message: string) {
    super(message);
    this.code = code;
  }
}
