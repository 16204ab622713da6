// Rows that are no message, and bring a thread's agent status into line with its tasks.

import type { Address } from '../../../core/types/chat.ts';
import type { SessionStatus } from '../agent/status.ts';
import { type Attempt, sent } from './attempt.ts';
import { ALL_SWEEPS, type OutboxRow } from './rows.ts';

/** Those above `ALL_SWEEPS` are tries while Slack fails, and take over an hour. */
const MOST_SWEEPS = ALL_SWEEPS + 34;

/** It counts as sent whatever Slack says, since nobody is to be told of a status that is late. */
export async function deliverStatus(
  status: SessionStatus,
  row: OutboxRow,
  thread: Extract<Address, { kind: 'status' }>,
): Promise<Attempt> {
  if (thread.inDoubt) return settleDoubt(status, row, thread);
  const wasCutShort = row.unsureSends > 1;
  if ((await status.set(thread)) !== 'shown' || wasCutShort) await status.doubt(thread, row.person);
  return sent(row);
}

/** Tries ever more slowly until Slack takes it, and then a few times more in case an earlier call lands late. */
async function settleDoubt(
  status: SessionStatus,
  row: OutboxRow,
  thread: Extract<Address, { kind: 'status' }>,
): Promise<Attempt> {
  const tryLater = (sweeps: number): Attempt => ({
    ...sent(row, { sweeps }),
    againInMs: 2000 * 1.2 ** (MOST_SWEEPS - sweeps),
  });
  // A call has only just failed.
  if (row.version > row.sentVersion) return tryLater(MOST_SWEEPS);
  if ((await status.set(thread)) === 'shown') return sent(row, { sweeps: Math.min(row.sweeps, ALL_SWEEPS) - 1 });
  if (row.sweeps <= ALL_SWEEPS) return tryLater(MOST_SWEEPS);
  return row.sweeps > ALL_SWEEPS + 1 ? tryLater(row.sweeps - 1) : sent(row, { sweeps: 0 });
}
