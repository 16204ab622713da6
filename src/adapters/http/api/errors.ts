import type { z } from 'zod';
import type { ActionOutcome } from '../../../core/tasks/actions.ts';
import { shorten } from '../../../core/wording/format.ts';
import { HttpError } from '../errors.ts';

const MAX_PROBLEMS = 10;
const MAX_PROBLEM_LENGTH = 200;

/** Another person's id gets the same answer as an unknown one, so that ids cannot be probed. */
export function notFound(): HttpError {
  return new HttpError(404, 'not_found', 'There is nothing with that id that you may see.');
}

/** `prefix` goes before the path of each problem, as in `body.text`. */
export function badRequest({ issues }: z.ZodError, ...prefix: string[]): HttpError {
  const problems = issues.slice(0, MAX_PROBLEMS).map(({ path, message }) => ({
    at: shorten([...prefix, ...path].join('.'), MAX_PROBLEM_LENGTH),
    problem: shorten(message, MAX_PROBLEM_LENGTH),
  }));
  const message = problems.map(({ at, problem }) => `${at}: ${problem}`).join('; ');
  return new HttpError(400, 'bad_request', message, { problems });
}

/** Throws unless the action was taken. `conflict` is the 409 to send if it came too late. */
export function requireTaken(outcome: ActionOutcome, conflict: { code: string; message: string }): void {
  switch (outcome) {
    case 'ok':
      return;
    case 'already':
    case 'too_late':
    case 'gone':
      throw new HttpError(409, conflict.code, conflict.message);
    case 'approved':
      throw new HttpError(409, 'approved', 'You have approved that already. It needs someone else too.');
    case 'expired':
      throw new HttpError(409, 'expired', 'Nobody answered in time, and now nobody can.');
    default:
      throw new HttpError(403, 'not_allowed', 'That is for someone else to decide.');
  }
}
