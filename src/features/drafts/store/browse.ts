import { type Db, inScope, matchesSearch, type Scope } from '../../../index.ts';

/** Names a draft that the reader may see. */
export type DraftKey = { workspace: string; draft: number };

function draftsIn(db: Db, scope: Scope) {
  return db
    .selectFrom('drafts')
    .select(['number', 'title', 'kind', 'author', 'channel', 'status', 'latest', 'updatedAt'])
    .where(inScope(scope, 'author'));
}

export type ListedDraft = NonNullable<Awaited<ReturnType<typeof findDraft>>>;

export function browseDrafts(db: Db, scope: Scope, page: { search: string; offset: number; limit: number }) {
  return draftsIn(db, scope)
    .$if(page.search !== '', (query) => query.where(matchesSearch('search', page.search, 'all')))
    .orderBy('updatedAt', 'desc')
    .orderBy('number', 'desc')
    .offset(page.offset)
    .limit(page.limit)
    .execute();
}

export function findDraft(db: Db, scope: Scope, number: number) {
  return draftsIn(db, scope).where('number', '=', number).executeTakeFirst();
}

export function textOf(db: Db, key: DraftKey, version: number) {
  return db
    .selectFrom('draftVersions')
    .select(['markdown', 'evidence'])
    .where((where) => where.and({ ...key, version }))
    .executeTakeFirst();
}

export function versionsOf(db: Db, key: DraftKey) {
  return db
    .selectFrom('draftVersions')
    .select(['version', 'author', 'cause', 'linesAdded', 'linesRemoved', 'createdAt'])
    .where((where) => where.and(key))
    .orderBy('version', 'desc')
    .execute();
}

export function publicationsOf(db: Db, key: DraftKey) {
  return db
    .selectFrom('publications')
    .select(['id', 'version', 'status', 'destination', 'url'])
    .where((where) => where.and(key))
    .orderBy('createdAt', 'desc')
    .execute();
}

/** What the draft must hold to be published, and where it goes. */
export function publishSettingsOf(db: Db, { workspace, draft }: DraftKey) {
  return db
    .selectFrom('drafts')
    .select(['requiredSections', 'destination'])
    .where((where) => where.and({ workspace, number: draft }))
    .executeTakeFirstOrThrow();
}
