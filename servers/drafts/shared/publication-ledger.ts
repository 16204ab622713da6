import { recordAudit } from '../../../src/core/access/audit-store.ts';
import { json } from '../../../src/core/database/json.ts';
import type { Db } from '../../../src/core/database/schema.ts';
import { fingerprint, newId } from '../../../src/lib/ids.ts';
import type { Destination, Publication } from '../contract/draft.ts';
import type { DraftsTable } from '../contract/tables.ts';
import { type DraftCall, publicationsOf, refuse, updateDraft, versionOf } from './server.ts';

export async function publicationsAt(db: Db, draft: DraftsTable, destination: Destination): Promise<Publication[]> {
  const key = fingerprint(destination);
  return (await publicationsOf(db, draft)).filter((publication) => fingerprint(publication.destination) === key);
}

/** It is out or on its way, and has been neither withdrawn nor replaced. */
export function stands({ status }: Publication): boolean {
  return status === 'publishing' || status === 'published';
}

/** Written before anything goes out, so that a repeat finishes this publication and makes no other. */
export async function begin(
  trx: Db,
  { caller, now }: DraftCall,
  draft: DraftsTable,
  wanted: Pick<Publication, 'version' | 'destination' | 'place'>,
): Promise<Publication> {
  const approvals = await trx
    .selectFrom('draftApprovals')
    .select('approver')
    .where((where) => where.and({ workspace: draft.workspace, draft: draft.number, version: wanted.version }))
    .where('taskId', '=', caller.traceId)
    .execute();
  if (approvals.length === 0) refuse('not_approved');
  const approvedBy = [...new Set([...approvals.map(({ approver }) => approver), ...(caller.approvedBy ?? [])])];
  const made: Publication = {
    ...wanted,
    id: newId(),
    status: 'publishing',
    url: null,
    publisher: caller.person,
    approvedBy,
  };
  const columns = { destination: json(made.destination), approvedBy: json(approvedBy) };
  await trx
    .insertInto('publications')
    .values({ ...made, ...columns, workspace: draft.workspace, draft: draft.number, createdAt: now })
    .execute();
  return made;
}

/** For one that is known not to have gone out. */
export async function abandon(db: Db, { id }: Publication): Promise<void> {
  await db
    .deleteFrom('publications')
    .where((where) => where.and({ id, status: 'publishing' }))
    .execute();
}

/** Marks it published, with its audit entry. Returns the earlier publications that it takes the place of. */
export async function finish(
  trx: Db,
  call: DraftCall,
  draft: DraftsTable,
  publication: Publication,
): Promise<Publication[]> {
  const { id, url, version, destination } = publication;
  const replaced = (await publicationsAt(trx, draft, destination)).filter((other) => other.id !== id && stands(other));
  for (const other of replaced) {
    await trx.updateTable('publications').set({ status: 'replaced' }).where('id', '=', other.id).execute();
  }
  await trx.updateTable('publications').set({ status: 'published', url }).where('id', '=', id).execute();
  if (draft.latest === version)
    await updateDraft(trx, draft).set({ status: 'published', updatedAt: call.now }).execute();
  await audit(trx, call, draft, publication, 'published');
  return replaced;
}

export async function markWithdrawn(
  trx: Db,
  call: DraftCall,
  draft: DraftsTable,
  publication: Publication,
): Promise<Publication> {
  const { caller, now } = call;
  await trx
    .updateTable('publications')
    .set({ status: 'withdrawn', withdrawnBy: caller.person, withdrawnAt: now })
    .where((where) => where.and({ id: publication.id, status: 'published' }))
    .execute();
  const stillOut = (await publicationsOf(trx, draft)).some(({ status }) => status === 'published');
  if (!stillOut && draft.latest === publication.version) {
    await updateDraft(trx, draft).set({ status: 'withdrawn', updatedAt: now }).execute();
  }
  await audit(trx, call, draft, { ...publication, approvedBy: caller.approvedBy ?? [] }, 'withdrawn');
  return { ...publication, status: 'withdrawn' };
}

async function audit(
  trx: Db,
  { caller, now }: DraftCall,
  draft: DraftsTable,
  { id, version, destination, url, approvedBy }: Publication,
  action: 'published' | 'withdrawn',
): Promise<void> {
  await recordAudit(trx, {
    id: `${action}:${id}`,
    workspace: caller.workspace,
    person: caller.person,
    at: now,
    action,
    subject: (await versionOf(trx, draft, version)).title,
    taskId: caller.traceId,
    detail: { draft: draft.number, version, destination, url, approvedBy },
  });
}
