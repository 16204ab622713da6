import type { DraftStatus } from '../../../../servers/drafts/contract/draft.ts';
import { type Db, type Identity, type Matching, matchesSearch, searchRank } from '../../../index.ts';

export interface FoundDraft {
  number: number;
  title: string;
  /** Of the current version. */
  markdown: string;
  status: DraftStatus;
  updatedAt: Date;
}

export interface DraftSearch {
  /** The channel that will see the answer: only its drafts are searched. Without one, the person's own are. */
  channel?: string | null;
  matching?: Matching;
  limit?: number;
}

/** Best match first. */
export function searchDrafts(
  db: Db,
  who: Identity,
  query: string,
  { channel, matching = 'all', limit = 5 }: DraftSearch = {},
): Promise<FoundDraft[]> {
  return withLatestVersion(db)
    .select(['d.number', 'd.title', 'v.markdown', 'd.status', 'd.updatedAt'])
    .where('d.workspace', '=', who.workspace)
    .where(channel ? 'd.channel' : 'd.author', '=', channel || who.person)
    .where(matchesSearch('d.search', query, matching))
    .orderBy(searchRank('d.search', query), 'desc')
    .orderBy('d.updatedAt', 'desc')
    .limit(limit)
    .execute();
}

/** Drafts as `d`, each with its current version as `v`. */
export function withLatestVersion(db: Db) {
  return db
    .selectFrom('drafts as d')
    .innerJoin('draftVersions as v', (join) =>
      join
        .onRef('v.workspace', '=', 'd.workspace')
        .onRef('v.draft', '=', 'd.number')
        .onRef('v.version', '=', 'd.latest'),
    );
}
