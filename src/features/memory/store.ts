import {
  type Db,
  type Matching,
  matchesSearch,
  type Origin,
  type Person,
  searchRank,
  searchVector,
  storableText,
} from '../../index.ts';
import { fingerprint, newId } from '../../lib/ids.ts';

export interface FactsTable {
  id: string;
  workspace: string;
  owner: string;
  author: string;
  text: string;
  fingerprint: string;
  search: string;
  statedAt: Date;
}

export const MAX_FACTS = 500;
export const MAX_FACT_LENGTH = 1000;

export interface Fact {
  id: string;
  text: string;
  /** The person, or the channel that it is shared with. */
  owner: string;
  author: string;
  statedAt: Date;
}

/** Who is asking and where. A step's `task` is one. */
export interface Asker {
  person: Pick<Person, 'workspace' | 'id'>;
  origin?: Pick<Origin, 'channel' | 'direct'> | null;
  inChannel?: boolean;
}

export interface FactQuery {
  /** The best matches then come first. */
  search?: string;
  matching?: Matching;
  limit?: number;
}

export function channelOf({ origin }: Asker): string | null {
  return origin && !origin.direct ? origin.channel : null;
}

/** The person's own facts, unless a channel will read the answer, and those of the channel that they are asking in. */
function visibleTo(asker: Asker) {
  const owners = [asker.inChannel ? '' : asker.person.id, channelOf(asker) ?? ''];
  return { workspace: asker.person.workspace, owners };
}

/** Newest first. */
export function factsOf(db: Db, asker: Asker, { search, matching, limit }: FactQuery = {}): Promise<Fact[]> {
  const { workspace, owners } = visibleTo(asker);
  const all = db
    .selectFrom('facts')
    .select(['id', 'text', 'owner', 'author', 'statedAt'])
    .where('workspace', '=', workspace)
    .where('owner', 'in', owners);
  const found =
    search === undefined
      ? all
      : all.where(matchesSearch('search', search, matching)).orderBy(searchRank('search', search), 'desc');
  return found
    .orderBy('statedAt', 'desc')
    .orderBy('id', 'desc')
    .limit(limit ?? 2 * MAX_FACTS)
    .execute();
}

/** The same for two spellings of one sentence. */
export function factKey(text: string): string {
  const folded = text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
  return fingerprint(folded.replace(/[.!。]$/, ''));
}

/** Saying a fact again makes it the newest, and adds no second copy. */
export function saveFact(db: Db, workspace: string, fact: Omit<Fact, 'id'>): Promise<Fact> {
  const text = storableText(fact.text);
  return db
    .insertInto('facts')
    .values({ ...fact, id: newId(), workspace, text, fingerprint: factKey(text), search: searchVector(text) })
    .onConflict((conflict) =>
      conflict.columns(['workspace', 'owner', 'fingerprint']).doUpdateSet({ text, statedAt: fact.statedAt }),
    )
    .returning(['id', 'text', 'owner', 'author', 'statedAt'])
    .executeTakeFirstOrThrow();
}

export async function deleteFacts(db: Db, asker: Asker, ids: string[]): Promise<void> {
  const { workspace, owners } = visibleTo(asker);
  if (ids.length === 0) return;
  await db
    .deleteFrom('facts')
    .where('workspace', '=', workspace)
    .where('owner', 'in', owners)
    .where('id', 'in', ids)
    .execute();
}

declare module '../../core/database/schema.ts' {
  interface Schema {
    facts: FactsTable;
  }
}
