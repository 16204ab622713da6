import type { Db } from '../../../src/core/database/schema.ts';
import type { Confirmation, Destination, Draft, DraftStatus, DraftVersion, Publication, Recipe } from './draft.ts';
import type { Saved } from './tools.ts';

export interface DraftsTable {
  workspace: string;
  number: number;
  key: string;
  slug: string;
  kind: string;
  title: string;
  search: string;
  author: string;
  /** Whose members may edit it. Null if it is private. */
  channel: string | null;
  status: DraftStatus;
  latest: number;
  requiredSections: string[];
  destination: Destination | null;
  regenerate: Recipe | null;
  reviewTask: string | null;
  createdAt: Date;
  updatedAt: Date;
}

export interface OfDraft {
  workspace: string;
  draft: number;
  createdAt: Date;
}

declare module '../../../src/core/database/schema.ts' {
  interface Schema {
    drafts: DraftsTable;
    draftVersions: OfDraft & DraftVersion & { linesAdded: number; linesRemoved: number };
    draftChanges: OfDraft & {
      id: string;
      person: string;
      result: Saved;
      kept: Pick<DraftVersion, 'markdown' | 'cause'> | null;
    };
    draftReviews: OfDraft & { taskId: string };
    draftApprovals: OfDraft & { id: string; version: number; taskId: string; approver: string };
    draftConfirmations: OfDraft & { id: string; version: number; person: string; figures: Confirmation[] };
    publications: OfDraft & Publication & { withdrawnBy: string | null; withdrawnAt: Date | null };
  }
}

/** The latest version whose approval this task recorded. */
export async function approvedVersion(db: Db, draft: number, taskId: string): Promise<number | undefined> {
  const approval = await db
    .selectFrom('draftApprovals')
    .select('version')
    .where((where) => where.and({ draft, taskId }))
    .orderBy('version', 'desc')
    .executeTakeFirst();
  return approval?.version;
}

/** What people have vouched for in this version. It holds for no other, even where a line reads the same. */
export async function confirmationsOf(
  db: Db,
  key: { workspace: string; draft: number; version: number },
): Promise<Draft['confirmations']> {
  const rows = await db
    .selectFrom('draftConfirmations')
    .select(['person', 'figures'])
    .where((where) => where.and(key))
    .orderBy('createdAt')
    .execute();
  return rows.flatMap(({ person, figures }) => figures.map((figure) => ({ ...figure, person })));
}
