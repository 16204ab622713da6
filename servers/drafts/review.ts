import { recordAudit } from '../../src/core/access/audit-store.ts';
import { json } from '../../src/core/database/json.ts';
import type { Db } from '../../src/core/database/schema.ts';
import type { DraftsTable } from './contract/tables.ts';
import type { DraftArguments } from './contract/tools.ts';
import { type DraftCall, refuse, updateDraft, withDraft } from './shared/server.ts';

type Nothing = Record<string, never>;

/** A task's trace id is its own id. */
export async function startReview(trx: Db, { caller, now }: DraftCall, draft: DraftsTable): Promise<void> {
  await trx
    .insertInto('draftReviews')
    .values({ taskId: caller.traceId, workspace: draft.workspace, draft: draft.number, createdAt: now })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await updateDraft(trx, draft).set({ reviewTask: caller.traceId, updatedAt: now }).execute();
}

export function review(call: DraftCall, args: DraftArguments<'drafts.review'>): Promise<Nothing> {
  return withDraft(call, args.draft, async (trx, draft) => {
    await startReview(trx, call, draft);
    if (args.destination)
      await updateDraft(trx, draft)
        .set({ destination: json(args.destination) })
        .execute();
    return {};
  });
}

export function approve(call: DraftCall, args: DraftArguments<'drafts.approve'>): Promise<Nothing> {
  return withDraft(call, args.draft, async (trx, { workspace, latest }) => {
    if (args.version !== latest) refuse('not_current');
    await trx
      .insertInto('draftApprovals')
      .values({ ...args, id: call.key, workspace, taskId: call.caller.traceId, createdAt: call.now })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return {};
  });
}

export function confirm(call: DraftCall, args: DraftArguments<'drafts.confirm'>): Promise<Nothing> {
  const { key: id, caller, now } = call;
  const { person } = caller;
  return withDraft(call, args.draft, async (trx, { workspace, title, latest }) => {
    if (args.version !== latest) refuse('not_current');
    await trx
      .insertInto('draftConfirmations')
      .values({ ...args, id, workspace, person, figures: json(args.figures), createdAt: now })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    const entry = { workspace, person, at: now, subject: title, taskId: caller.traceId, detail: args };
    await recordAudit(trx, { ...entry, id: `confirmed:${id}`, action: 'confirmed_figure' });
    return {};
  });
}

export function archive(call: DraftCall, args: DraftArguments<'drafts.archive'>): Promise<Nothing> {
  return withDraft(call, args.draft, async (trx, draft) => {
    if (draft.status === 'published' && draft.latest === args.version) {
      await updateDraft(trx, draft).set({ status: 'archived', reviewTask: null, updatedAt: call.now }).execute();
    }
    return {};
  });
}
