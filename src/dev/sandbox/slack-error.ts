/** A refusal that reaches the app as `{ ok: false, error: code }`. */
export class SlackError extends Error {
  readonly code: string;
  readonly details: string[];
  /** Further fields of the answer. */
  readonly fields: object;

  constructor(code: string, details: string[] = [], fields: object = {}) {
    super([code, ...details].join('\n'));
    this.code = code;
    this.details = details;
    this.fields = fields;
  }
}
