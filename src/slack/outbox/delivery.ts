import { messageOf } from '../../domain/errors.ts';
import { threadKey } from '../../infra/outbox-store.ts';
import { errorCode } from '../api.ts';
import { continuationOf } from './continuations.ts';
import { Paused } from './pauses.ts';
import type { Place, Poster } from './poster.ts';
import { ALL_SWEEPS, type OutboxRow, type Released, type RowChanges, SWEEP_DELAYS_MS } from './rows.ts';
import { simplerView } from './simpler-view.ts';

const MAX_FAILURES = 5;
const MAX_BACKOFF_MS = 30_000;

/** Slack may have carried the call out all the same. */
const UNCERTAIN = new Set(['internal_error', 'fatal_error', 'request_timeout', 'service_unavailable']);
/** An admin can mend these, so the message waits. */
const MENDABLE = new Set(['invalid_auth', 'not_authed', 'token_revoked', 'token_expired', 'account_inactive']);
const CANNOT_POST_THERE =
  /^(?:not_in_channel|channel_not_found|is_archived|restricted_action.*|cannot_reply_to_message|thread_not_found)$/;
const CANNOT_SHOW = new Set(['invalid_blocks', 'invalid_blocks_format', 'msg_too_long', 'msg_blocks_too_long']);

export interface Delivery extends Omit<Released, 'row'> {
  /** This delivery made a new message. */
  posted?: boolean;
}

/** This version is out. The row comes due again only for its sweeps. */
function sent(row: OutboxRow, changes: RowChanges = {}): Delivery {
  return {
    changes: { sentVersion: row.version, unsureSends: 0, failures: 0, error: null, ...changes },
    againInMs: SWEEP_DELAYS_MS[changes.sweeps ?? 0] ?? null,
  };
}

/** Brings Slack up to date with one leased row, and says how the row changes. It never throws. */
export async function deliver(poster: Poster, row: OutboxRow): Promise<Delivery> {
  const continuation = continuationOf(row);
  try {
    const { address, channel, ts } = row;
    if (address.kind === 'home') {
      await poster.publishHome(row);
      return sent(row);
    }
    if (address.kind === 'ephemeral') {
      const rendered = await poster.renderAlone(row);
      if (!rendered) {
        // Several ephemerals could be neither looked up nor redrawn together, so a long view goes to the DM.
        if (row.unsureSends <= 1) await poster.pointToDirect(row, address).catch(() => undefined);
        return toDirect(null);
      }
      // It cannot be looked up, so after an uncertain send it is not sent again.
      if (row.unsureSends > 1) return afterLostEphemeral(row, 'the first send got no answer');
      await poster.whisper(row, address, rendered);
      return sent(row);
    }
    if (continuation?.blocks.length === 0) return await takeDown(poster, row);
    return channel && ts ? await revise(poster, row, channel, ts) : await postOnce(poster, row);
  } catch (error) {
    const code = errorCode(error) ?? '';
    if (!continuation || !CANNOT_SHOW.has(code)) return afterError(row, error);
    return poster.simplifyWhole(row, continuation.firstId).then(
      () => sent(row, { error: code }),
      (cause: unknown) => afterError(row, cause),
    );
  }
}

/** Removes a page that the view no longer needs, with any copy that an uncertain send left. */
async function takeDown(poster: Poster, row: OutboxRow): Promise<Delivery> {
  const place = await poster.locate(row);
  const strays = row.unsureSends > 1 || row.sweeps > 0 ? await copiesOf(poster, row, place) : [];
  for (const ts of strays) if (ts !== row.ts) await poster.remove(place.channel, ts);
  if (row.channel && row.ts) await poster.remove(row.channel, row.ts);
  return sent(row, { ts: null, sweeps: 0 });
}

async function postOnce(poster: Poster, row: OutboxRow): Promise<Delivery> {
  const place = await poster.locate(row);
  const { channel, threadTs } = place;
  const [found, ...duplicates] = row.unsureSends > 1 ? await copiesOf(poster, row, place) : [];
  if (row.file) {
    if (!found) await poster.upload(row.file, place);
    return sent(row);
  }
  const ts = found ?? (await poster.post(row, place));
  const at = { channel, ts, thread: threadKey(channel, threadTs ?? ts) };
  const unaccounted = row.unsureSends - 1 - (found ? 1 : 0);
  const sweeps = unaccounted > 0 || duplicates.length > 0 ? ALL_SWEEPS : 0;
  // The copy that was found may be of an earlier version, so it is left due for an edit.
  if (found && row.version > 1) return { changes: { ...at, sweeps, sentVersion: 1, unsureSends: 0 }, againInMs: 0 };
  return { ...sent(row, { ...at, sweeps }), posted: !found };
}

async function revise(poster: Poster, row: OutboxRow, channel: string, ts: string): Promise<Delivery> {
  let { sweeps } = row;
  if (row.version > row.sentVersion) {
    await poster.update(row, channel, ts);
  } else if (sweeps > 0) {
    const root = row.thread?.split(':')[1];
    const copies = await copiesOf(poster, row, { channel, threadTs: root === ts ? undefined : root });
    for (const copy of copies) if (copy !== ts) await poster.remove(channel, copy);
    // An edit that got no answer may have landed since, over a newer one.
    if (row.unsureSends > 0) {
      await poster.update(row, channel, ts).catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
      });
    }
    sweeps -= 1;
  }
  return sent(row, { sweeps, unsureSends: sweeps > 0 ? row.unsureSends : 0 });
}

function isRefusal(error: unknown): boolean {
  const code = errorCode(error);
  return code !== null && !UNCERTAIN.has(code) && !MENDABLE.has(code);
}

/** Where Errand may not read, or has tried long enough, a second copy is the lesser harm than none. */
async function copiesOf(poster: Poster, row: OutboxRow, place: Place): Promise<string[]> {
  try {
    return await poster.findCopies(row, place);
  } catch (error) {
    if (isRefusal(error) || (row.failures >= MAX_FAILURES && !(error instanceof Paused))) return [];
    throw error;
  }
}

function afterError(row: OutboxRow, error: unknown): Delivery {
  const code = errorCode(error);
  const problem = code ?? messageOf(error);
  // Only a post is counted as unsure beforehand.
  const refused = row.ts ? {} : { unsureSends: Math.max(0, row.unsureSends - 1) };
  if (error instanceof Paused) return { changes: refused, againInMs: error.ms };
  if (row.address.kind === 'ephemeral') return afterLostEphemeral(row, problem);

  const againInMs = Math.min(250 * 2 ** row.failures, MAX_BACKOFF_MS);
  const later = { failures: row.failures + 1, error: problem };
  const unsureEdit = row.ts && row.version > row.sentVersion ? { unsureSends: 1, sweeps: ALL_SWEEPS } : {};
  if (code === null || UNCERTAIN.has(code)) return { changes: { ...later, ...unsureEdit }, againInMs };
  if (MENDABLE.has(code)) return { changes: { ...later, ...refused }, againInMs };
  if (CANNOT_POST_THERE.test(code) && row.address.kind !== 'direct') return toDirect(problem);
  if (row.ts && row.version > row.sentVersion && !CANNOT_SHOW.has(code)) {
    // The message was deleted, or may not be edited any more. An answer is posted anew; mere progress is not.
    if (row.urgency === 'progress') return sent(row, { error: problem });
    return { changes: { ts: null, sentVersion: 0, unsureSends: 0, sweeps: 0, error: problem }, againInMs: 0 };
  }
  if (row.failures >= MAX_FAILURES && row.error === problem) return sent(row, { error: problem });
  const simpler = CANNOT_SHOW.has(code) ? { view: simplerView(row.view) } : {};
  return { changes: { ...later, ...refused, ...simpler }, againInMs };
}

function afterLostEphemeral(row: OutboxRow, problem: string): Delivery {
  if (row.address.kind === 'ephemeral' && row.address.orDirect) return toDirect(problem);
  return sent(row, { error: problem });
}

function toDirect(problem: string | null): Delivery {
  const fresh = { channel: null, ts: null, thread: null, unsureSends: 0, sentVersion: 0 };
  return { changes: { ...fresh, address: { kind: 'direct' }, error: problem }, againInMs: 0 };
}
