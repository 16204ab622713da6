/** A refusal that reaches the app as `{ ok: false, error: code }`. */
export class SlackError extends Error {
  readonly code: string;
  readonly details: string[];

  constructor(code: string, details: string[] = []) {
    super([code, ...details].join('\n'));
    this.code = code;
    this.details = details;
  }
}
