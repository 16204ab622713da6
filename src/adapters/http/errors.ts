import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';

/** Thrown by a handler, it becomes the response `{error, message, details}`. */
export class HttpError extends HTTPException {
  override readonly name = 'HttpError';
  readonly code: string;
  readonly details: object | undefined;

  constructor(status: ContentfulStatusCode, code: string, message: string, details?: object) {
    super(status, { message });
    this.code = code;
    this.details = details;
  }
}
