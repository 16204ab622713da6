import { isUncertain, obstacleOf } from '../../../core/outbox/slack-errors.ts';
import { isUnfinished, POINTER, threadKey } from '../../../core/outbox/store.ts';
import { errorCode, retryAfterMs } from '../api.ts';
import { type Attempt, afterError, afterLostEphemeral, sent, toDirect, undelivered } from './attempt.ts';
import { HeldBack } from './breaker.ts';
import { continuationOf, isToBeRemoved } from './continuations.ts';
import { Paused } from './pauses.ts';
import type { Ephemeral, PostedAt, Poster } from './poster.ts';
import { ALL_SWEEPS, type OutboxRow } from './rows.ts';
import { deliverStatus } from './status-rows.ts';

const MAX_LOOKUP_FAILURES = 5;

/** Brings Slack up to date with one leased row, and says how the row changes. It never throws. */
export async function deliver(poster: Poster, row: OutboxRow): Promise<Attempt> {
  const continuation = continuationOf(row);
  try {
    const { address, channel, ts } = row;
    if (address.kind === 'home') {
      await poster.publishHome(row);
      return sent(row);
    }
    if (address.kind === 'ephemeral') return await whisperOnce(poster, row, address);
    if (address.kind === 'status') return await deliverStatus(poster.status, row, address);
    if (channel && ts && row.streamed !== null) return await goOnStreaming(poster, row, channel, ts);
    if (isToBeRemoved(row)) return await takeDown(poster, row);
    if (row.file && row.sentVersion === row.version) return await sweepFile(poster, row);
    if (channel && ts) return await revise(poster, row, channel, ts);
    const refusal = continuation && (await poster.refusalBefore(row, continuation.firstId));
    return refusal ? undelivered(row, refusal) : await postOnce(poster, row);
  } catch (error) {
    const code = errorCode(error);
    // Text that is still being written is no loss: its last version follows.
    if (row.ts && isUnfinished(row.view) && obstacleOf(code)) return sent(row, { sweeps: row.sweeps });
    const rerouted = obstacleOf(code) === 'absent' && (await answerFromOutside(poster, row, code).catch(() => null));
    if (rerouted) return rerouted;
    if (!continuation || !code || obstacleOf(code) !== 'content') return afterError(row, error);
    return poster.simplifyWhole(row, continuation.firstId).then(
      (isReplaced) => (isReplaced ? sent(row, { error: code }) : undelivered(row, code)),
      (cause: unknown) => afterError(row, cause),
    );
  }
}

/**
 * A command can be typed where Errand cannot post: in a DM between two people, or a channel that it is not in. Only its
 * response URL reaches there, and takes no thread and few edits. So a whole answer goes that way, and anything else to
 * the DM, with a pointer.
 */
async function answerFromOutside(poster: Poster, row: OutboxRow, error: string | null): Promise<Attempt | null> {
  const { address } = row;
  if (address.kind !== 'channel' || !address.responseUrl || row.ts || row.awaitedBy || row.exact) return null;
  const { channel, responseUrl } = address;
  const there: Ephemeral = { kind: 'ephemeral', channel, responseUrl };
  const uninvited = !channel.startsWith('D');
  // A refusal in Errand's own DM with the person is a fault, which the admins must hear of.
  const own = uninvited ? null : await poster.locate({ ...row, address: { kind: 'direct' } }).catch(() => null);
  if (own?.channel === channel) return null;
  if (await poster.isWholeAnswer(row)) return toDirect(null, { ...there, orDirect: true, uninvited });
  await poster.queuePointer(row, there);
  return toDirect(null, { kind: 'direct', ...(uninvited && error && { movedFrom: { channel, error } }) });
}

/** Once its stream has ended the row stays due, and is edited or removed like any other. */
async function goOnStreaming(poster: Poster, row: OutboxRow, channel: string, ts: string): Promise<Attempt> {
  const appended = await poster.streams.append(row, channel, ts);
  if (appended) return appended;
  const threadTs = row.thread?.split(':')[1] ?? ts;
  if (await poster.streams.stop(row, { channel, threadTs }, ts)) return { changes: { streamed: null }, againInMs: 0 };
  // A stream that will not stop cannot be edited, so a new message takes its place.
  await poster.remove(channel, ts);
  return { changes: { streamed: null, ts: null, sentVersion: 0, unsureSends: 0, sweeps: 0 }, againInMs: 0 };
}

async function whisperOnce(poster: Poster, row: OutboxRow, address: Ephemeral): Promise<Attempt> {
  // It cannot be looked up, so after an uncertain send it is not sent again.
  if (row.unsureSends > 1) return afterLostEphemeral(row, 'the first send got no answer');
  const view = row.id.endsWith(POINTER) ? await poster.pointerView(row) : row.view;
  if (!view) throw new Paused(1000);
  const rendered = await poster.renderAlone({ ...row, view });
  if (!rendered) {
    // Several ephemerals could be neither looked up nor redrawn together, so a long view goes to the DM.
    await poster.queuePointer(row, address);
    return toDirect(null);
  }
  await poster.whisper(row, address, rendered);
  return sent(row);
}

/** Removes a page or message that is no longer wanted, with any copy that an uncertain send left. */
async function takeDown(poster: Poster, row: OutboxRow): Promise<Attempt> {
  const isUnsure = row.unsureSends > 1;
  if (isUnsure || row.sweeps > 0) {
    const place = await poster.locate(row);
    for (const ts of await copiesOf(poster, row, place)) if (ts !== row.ts) await poster.remove(place.channel, ts);
  }
  if (row.channel && row.ts) await poster.remove(row.channel, row.ts);
  // A send that got no answer may still arrive.
  const left = row.version > row.sentVersion ? row.sweeps : row.sweeps - 1;
  return sent(row, { ts: null, sweeps: isUnsure ? ALL_SWEEPS : Math.max(0, left) });
}

async function postOnce(poster: Poster, row: OutboxRow): Promise<Attempt> {
  const place = await poster.locate(row);
  const { threadTs } = place;
  // A reply with no thread yet goes to the DM. That is saved first, or a later try would look for it in the thread.
  if (row.address.kind === 'reply' && !threadTs && row.unsureSends <= 1) return toDirect(null);
  const stream = threadTs && row.unsureSends <= 1 && (await poster.streams.start(row, { ...place, threadTs }));
  if (stream) return stream;
  const [found, ...duplicates] = row.unsureSends > 1 ? await copiesOf(poster, row, place) : [];
  const unaccounted = row.unsureSends - 1 - (found ? 1 : 0);
  const sweeps = unaccounted > 0 || duplicates.length > 0 ? ALL_SWEEPS : 0;
  if (row.file) {
    if (!found) await poster.upload(row.file, place);
    return sent(row, { sweeps });
  }
  const { channel, ts } = found ? { ...place, ts: found } : await poster.post(row, place);
  const at = { channel, ts, thread: threadKey(channel, place.threadTs ?? ts) };
  // The copy that was found may be of an earlier version, so it is left due for an edit.
  if (found && row.version > 1) return { changes: { ...at, sweeps, sentVersion: 1, unsureSends: 0 }, againInMs: 0 };
  return { ...sent(row, { ...at, sweeps }), posted: !found };
}

/** Slack gives an upload no `ts`, so the oldest copy is the one that stays. */
async function sweepFile(poster: Poster, row: OutboxRow): Promise<Attempt> {
  const place = await poster.locate(row);
  for (const ts of (await copiesOf(poster, row, place)).slice(1)) await poster.remove(place.channel, ts);
  return sent(row, { sweeps: Math.max(0, row.sweeps - 1) });
}

async function revise(poster: Poster, row: OutboxRow, channel: string, ts: string): Promise<Attempt> {
  let { sweeps } = row;
  const removeCopies = async (): Promise<void> => {
    const root = row.thread?.split(':')[1];
    const copies = await copiesOf(poster, row, { channel, threadTs: root === ts ? undefined : root });
    for (const copy of copies) if (copy !== ts) await poster.remove(channel, copy);
  };
  if (row.version > row.sentVersion) {
    await poster.update(row, channel, ts);
    // A late copy would go on showing what has just been withdrawn.
    if (row.exact && sweeps > 0) await removeCopies();
  } else if (sweeps > 0) {
    await removeCopies();
    // An edit that got no answer may have landed since, over a newer one.
    if (row.unsureSends > 0) {
      await poster.update(row, channel, ts).catch((error: unknown) => {
        if (!obstacleOf(errorCode(error))) throw error;
      });
    }
    sweeps -= 1;
  }
  return sent(row, { sweeps, unsureSends: sweeps > 0 ? row.unsureSends : 0 });
}

/** Where Errand may not read, or has long had no clear answer, a second copy is the lesser harm than none. */
async function copiesOf(poster: Poster, row: OutboxRow, place: PostedAt): Promise<string[]> {
  try {
    return await poster.findCopies(row, place);
  } catch (error) {
    const cause = error instanceof HeldBack ? error.cause : error;
    if (cause instanceof Paused || retryAfterMs(cause) !== null) throw error;
    const code = errorCode(cause);
    const mayNotRead = obstacleOf(code) !== null || /^(?:missing_scope|no_permission|access_denied)$/.test(code ?? '');
    if (mayNotRead || (row.failures >= MAX_LOOKUP_FAILURES && isUncertain(code))) return [];
    throw error;
  }
}
