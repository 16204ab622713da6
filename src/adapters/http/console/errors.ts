import type { z } from 'zod';
import { HttpError } from '../errors.ts';

export function checked<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new HttpError(400, 'bad_input', `${issue?.path.join('.') || 'body'}: ${issue?.message}`);
}

/** Another person's id gets the same answer as an unknown one, so that ids cannot be probed. */
export function notFound(what: string): HttpError {
  return new HttpError(404, 'not_found', `There is no such ${what}.`);
}
