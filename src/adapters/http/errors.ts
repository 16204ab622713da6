import type { ContentfulStatusCode } from 'hono/utils/http-status';

/** Thrown by a handler, it becomes the response `{error, message, details}`. */
export class HttpError extends Error {
  override readonly name = 'HttpError';
  readonly status: ContentfulStatusCode;
  readonly code: string;
  readonly details: object | undefined;

  constructor(status: ContentfulStatusCode, code: string, message: string, details?: object) {
    super(message);
    this.status = status;
    this.code = code;
    this.details = details;
  }
}
