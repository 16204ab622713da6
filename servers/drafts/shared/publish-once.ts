import type { Db } from '../../../src/core/database/schema.ts';
import { transact } from '../../../src/core/database/transaction.ts';
import { AWAITING_SLACK, CALLED_OFF, UNDELIVERED } from '../../../src/core/types/delivery.ts';
import { ToolRefusal } from '../../../src/lib/errors.ts';
import type { Destination, DraftVersion, Publication } from '../contract/draft.ts';
import type { DraftsTable } from '../contract/tables.ts';
import { abandon, begin, finish, publicationsAt, stands } from './publication-ledger.ts';
import { type DraftCall, refuse, versionOf, withDraft } from './server.ts';

/** One publication under way. */
export interface Sending {
  place: string;
  text: DraftVersion;
  /** No other version of the draft has gone to this destination. */
  isFirst: boolean;
}

/** How a version reaches one kind of destination. */
export interface Outlet {
  /** Runs in the transaction that begins a publication, and gives its place. */
  reserve(trx: Db, draft: DraftsTable, text: DraftVersion): Promise<string> | string;
  /** Whether a try that was cut short got it out. */
  isOut(sending: Sending): Promise<boolean> | boolean;
  /** Gives the URL. It may be repeated. */
  put(sending: Sending): Promise<string>;
  /** Takes back what got out of a publication that `put` says will never be whole. */
  discard?(trx: Db, place: string): Promise<void>;
  /** Runs in the transaction that ends a publication, for each one that it replaces. */
  retire?(trx: Db, replaced: Publication, url: string): Promise<void>;
}

/** Puts an approved version out with its row and audit entry, however often the call is cut short and repeated. */
export async function publishOnce(
  call: DraftCall,
  { draft: number, version, destination }: { draft: number; version: number; destination: Destination },
  outlet: Outlet,
): Promise<Publication> {
  const { begun, sending, isRepeat, isCurrent } = await withDraft(call, number, async (trx, draft) => {
    const text = await versionOf(trx, draft, version);
    const there = await publicationsAt(trx, draft, destination);
    const earlier = there.find((other) => other.version === version && stands(other));
    const isCurrent = draft.latest === version;
    if (!earlier && !isCurrent) refuse('not_current');
    const begun =
      earlier ??
      (await begin(trx, call, draft, { version, destination, place: await outlet.reserve(trx, draft, text) }));
    const sending = { place: begun.place, text, isFirst: there.every((other) => other === earlier) };
    return { begun, sending, isRepeat: earlier !== undefined, isCurrent };
  });
  if (begun.status === 'published') return begun;

  // An edit has voided the approval since. What went out before it still needs its record.
  if (!isCurrent && !(await outlet.isOut(sending))) {
    await abandon(call.db, begun);
    refuse('not_current');
  }
  const url = await outlet.put(sending).catch(async (error: unknown) => {
    const code = error instanceof ToolRefusal ? error.code : null;
    // Any other refusal of a repeat says nothing of the try before it.
    const isOver = code === UNDELIVERED || code === CALLED_OFF || (code && code !== AWAITING_SLACK && !isRepeat);
    if (isOver) await discard(call.db, begun, outlet);
    throw error;
  });
  const publication: Publication = { ...begun, url, status: 'published' };
  await withDraft(call, number, async (trx, draft) => {
    for (const replaced of await finish(trx, call, draft, publication)) await outlet.retire?.(trx, replaced, url);
  });
  return publication;
}

export function discard(db: Db, publication: Publication, outlet: Outlet): Promise<void> {
  return transact(db, async (trx) => {
    await outlet.discard?.(trx, publication.place);
    await abandon(trx, publication);
  });
}
