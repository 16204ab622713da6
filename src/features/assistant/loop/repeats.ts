import { type Message, type RequestedCall, toolProblem } from '../../../index.ts';
import { fingerprint } from '../../../lib/ids.ts';
import type { Conversation } from './job.ts';

const WARNING =
  'You have made this very call, and it gave the same again. Use what you have, do something else, or answer. ' +
  'If you only repeat yourself once more, the task is stopped.';

/**
 * What the model is told if a call gave just what it gave last time. Otherwise null, and the call counts as progress:
 * a read may well be made again to see a change.
 */
export function warnOfRepeat(work: Conversation, asked: RequestedCall, call: unknown, outcome: string): Message | null {
  const [key, print] = [fingerprint(call), fingerprint(outcome)];
  work.seen ??= {};
  if (work.seen[key] === print) {
    work.repeating = work.repeating === 'warned' ? 'in_spite' : (work.repeating ?? 'noticed');
    return toolProblem(asked, 'repeated', WARNING);
  }
  work.seen[key] = print;
  work.strikes = 0;
  work.repeating = undefined;
  return null;
}
