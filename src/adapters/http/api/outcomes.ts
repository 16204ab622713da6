import type { ActionOutcome } from '../../../core/tasks/actions.ts';
import { HttpError } from '../listener.ts';

/** Throws unless the action was taken. `conflict` says why its time has passed. */
export function requireTaken(outcome: ActionOutcome, conflict: { code: string; message: string }): void {
  switch (outcome) {
    case 'ok':
      return;
    case 'already':
    case 'gone':
      throw new HttpError(409, conflict.code, conflict.message);
    case 'expired':
      throw new HttpError(409, 'expired', 'Nobody answered in time, and now nobody can.');
    default:
      throw new HttpError(403, 'not_allowed', 'That is for someone else to decide.');
  }
}
