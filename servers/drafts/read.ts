import { setTimeout as sleep } from 'node:timers/promises';
import type { Db } from '../../src/core/database/schema.ts';
import { summariseTasks, type TaskSummary } from '../../src/core/tasks/store/find.ts';
import { OPEN_STATUSES } from '../../src/core/types/task.ts';
import { confirmationsOf, type DraftsTable } from './contract/tables.ts';
import type { DraftArguments, DraftOutput } from './contract/tools.ts';
import { type DraftCall, openDraft, publicationsOf, versionOf } from './shared/server.ts';

const REVIEW_WAIT_MS = 5000;
const POLL_MS = 50;

export async function read(call: DraftCall, args: DraftArguments<'drafts.read'>): Promise<DraftOutput<'drafts.read'>> {
  const { db } = call;
  const draft = await openDraft(call, args.draft);
  const { workspace, number, slug, kind, author, channel, status, latest, requiredSections, destination, regenerate } =
    draft;
  const own = { workspace, draft: number };
  const [shown, publications, approvals, confirmations, review] = await Promise.all([
    versionOf(db, draft, args.version ?? latest),
    publicationsOf(db, draft),
    db
      .selectFrom('draftApprovals')
      .select(['version', 'taskId as task', 'approver'])
      .where((where) => where.and(own))
      .orderBy('createdAt')
      .execute(),
    confirmationsOf(db, { ...own, version: args.version ?? latest }),
    reviewOf(db, draft),
  ]);
  return {
    ...{ number, slug, kind, author, channel, status, latest, requiredSections, destination, regenerate },
    reviewTask: review?.id ?? null,
    shown,
    approvals,
    confirmations,
    publications,
  };
}

/** A task that is drawing the last version has no approval to void yet, and would go on to show that version. */
export async function reviewer(
  call: DraftCall,
  args: DraftArguments<'drafts.reviewer'>,
): Promise<DraftOutput<'drafts.reviewer'>> {
  const draft = await openDraft(call, args.draft);
  for (const deadline = Date.now() + REVIEW_WAIT_MS; ; await sleep(POLL_MS)) {
    const task = await reviewOf(call.db, draft);
    if (task?.status !== 'running' || task.id === call.caller.traceId || Date.now() > deadline)
      return { task: task?.id ?? null };
  }
}

async function reviewOf(db: Db, { reviewTask }: DraftsTable): Promise<TaskSummary | undefined> {
  return reviewTask ? (await summariseTasks(db, { id: reviewTask, statuses: OPEN_STATUSES }))[0] : undefined;
}

export async function history(
  call: DraftCall,
  args: DraftArguments<'drafts.history'>,
): Promise<DraftOutput<'drafts.history'>> {
  const { workspace, number } = await openDraft(call, args.draft);
  const rows = await call.db
    .selectFrom('draftVersions')
    .select(['version', 'author', 'cause', 'createdAt'])
    .where((where) => where.and({ workspace, draft: number }))
    .orderBy('version')
    .execute();
  return { versions: rows.map((row) => ({ ...row, createdAt: row.createdAt.toISOString() })) };
}

export async function list(
  { db, caller: { workspace, person } }: DraftCall,
  { offset, limit }: DraftArguments<'drafts.list'>,
): Promise<DraftOutput<'drafts.list'>> {
  const rows = await db
    .selectFrom('drafts')
    .select(['number', 'title', 'latest', 'status', 'updatedAt'])
    .where((where) => where.and({ workspace, author: person }))
    .orderBy('updatedAt', 'desc')
    .orderBy('number', 'desc')
    .offset(offset)
    .limit(limit + 1)
    .execute();
  const drafts = rows.slice(0, limit).map((row) => ({ ...row, updatedAt: row.updatedAt.toISOString() }));
  return { drafts, more: rows.length > limit };
}
