/** What one attempt at delivery makes of its row: sent, waiting, moved or undelivered. */

import { isUncertain, type Obstacle, obstacleOf } from '../../../core/outbox/slack-errors.ts';
import type { Address } from '../../../core/types/chat.ts';
import { isService } from '../../../core/types/service-account.ts';
import { messageOf } from '../../../lib/errors.ts';
import { errorCode, retryAfterMs } from '../api.ts';
import { HeldBack } from './breaker.ts';
import { isToBeRemoved } from './continuations.ts';
import { Paused } from './pauses.ts';
import { ALL_SWEEPS, type OutboxRow, type Released, type RowChanges, SWEEP_DELAYS_MS } from './rows.ts';
import { simplerView } from './simpler-view.ts';

/** After about half a minute of failures. */
const STUCK_AFTER = 7;
const DAY_MS = 86_400_000;

export interface Attempt extends Omit<Released, 'row'> {
  /** It made a new message. */
  posted?: boolean;
}

/** This version is out. The row comes due again only for its sweeps. */
export function sent(row: OutboxRow, changes: RowChanges = {}): Attempt {
  return {
    changes: { sentVersion: row.version, unsureSends: 0, failures: 0, error: null, ...changes },
    againInMs: SWEEP_DELAYS_MS[changes.sweeps ?? 0] ?? null,
  };
}

export function undelivered(row: OutboxRow, error: string): Attempt {
  return { changes: { ...notPosted(row), error }, againInMs: null, undelivered: true };
}

export function toDirect(problem: string | null, address: Address = { kind: 'direct' }): Attempt {
  const fresh = { channel: null, ts: null, thread: null, unsureSends: 0, sentVersion: 0, failures: 0 };
  return { changes: { ...fresh, address, error: problem }, againInMs: 0 };
}

export function afterLostEphemeral(row: OutboxRow, problem: string): Attempt {
  return row.address.kind === 'ephemeral' && row.address.orDirect ? toDirect(problem) : undelivered(row, problem);
}

export function afterError(row: OutboxRow, error: unknown): Attempt {
  if (error instanceof Paused) return waiting(row, { ...notPosted(row), error: 'ratelimited' }, error.ms);
  const cause = error instanceof HeldBack ? error.cause : error;
  const code = retryAfterMs(cause) === null ? errorCode(cause) : 'ratelimited';
  // The error that holds it back may be of another place.
  const problem = (error instanceof HeldBack && row.error) || (code ?? messageOf(cause));
  const obstacle = obstacleOf(code);
  if (obstacle) return afterRefusal(row, problem, obstacle);

  const isUnsure = isUncertain(code) && !(error instanceof HeldBack);
  const { address } = row;
  // An ephemeral that comes minutes late finds nobody looking, whereas a DM stays.
  if (address.kind === 'ephemeral' && (isUnsure || (address.orDirect && row.failures >= STUCK_AFTER)))
    return afterLostEphemeral(row, problem);
  const unsureEdit = row.ts && row.version > row.sentVersion ? { unsureSends: 1, sweeps: ALL_SWEEPS } : {};
  const changes = { ...(isUnsure ? unsureEdit : notPosted(row)), failures: row.failures + 1, error: problem };
  return waiting(row, changes, backoffMs(row.failures));
}

/** Slack will never take the message as it is, so it goes another way if it has one. */
function afterRefusal(row: OutboxRow, code: string, obstacle: Obstacle): Attempt {
  const { address, exact } = row;
  // Only a check for a late copy was refused.
  if (row.sentVersion === row.version) return sent(row, { sweeps: 0 });
  const simpler = obstacle === 'content' && !row.file && simplerView(row.view, exact);
  if (simpler) return { changes: { ...notPosted(row), view: simpler, error: code }, againInMs: 0 };
  if (address.kind === 'ephemeral') return afterLostEphemeral(row, code);
  // The only edit of a publication blanks it, and someone has deleted it already.
  if (exact && code === 'message_not_found') return sent(row, { ts: null, sweeps: 0 });
  const isFinal = exact || isToBeRemoved(row) || obstacle === 'content' || obstacle === 'file';
  if (isFinal || address.kind === 'home') return undelivered(row, code);
  if (!row.ts) {
    // Whoever waits for a post is about to say that it is where it was meant to be.
    if (address.kind === 'direct' || isService(row.person) || (row.awaitedBy && !row.file))
      return undelivered(row, code);
    const channel = address.kind === 'channel' && !address.channel.startsWith('D') ? address.channel : null;
    return toDirect(code, { kind: 'direct', movedFrom: { channel, error: code } });
  }
  // The message was deleted, or may not be edited any more. An answer is posted anew; mere progress is not.
  if (row.urgency === 'progress') return undelivered(row, code);
  return { changes: { ts: null, sentVersion: 0, unsureSends: 0, sweeps: 0, error: code }, againInMs: 0 };
}

/**
 * Files and ephemerals can be refused while posts go through, so they hold nothing up. A post that is stuck lets the
 * next one try just after each failure: in an outage that fails too, and the order is kept.
 */
function waiting(row: OutboxRow, changes: RowChanges, againInMs: number): Attempt {
  const isStuck = (changes.failures ?? 0) > STUCK_AFTER;
  const passableMs = row.file || row.address.kind === 'ephemeral' ? DAY_MS : isStuck ? 1000 : undefined;
  return { changes, againInMs, passableMs };
}

/** A post is counted as unsure before it is sent, and this one is known not to have been made. */
function notPosted({ ts, unsureSends }: OutboxRow): RowChanges {
  return ts ? {} : { unsureSends: Math.max(0, unsureSends - 1) };
}

/** It doubles up to 10 s, and then grows slowly to a minute. */
function backoffMs(failures: number): number {
  return Math.min(250 * 2 ** failures, Math.max(10, failures) * 1000, 60_000);
}
