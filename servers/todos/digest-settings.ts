import type { Db } from '../../src/core/database/schema.ts';
import type { Access } from './access.ts';
import type { TodoArguments, TodoOutput } from './contract/tools.ts';
import { DEFAULT_DIGEST, nextDigest } from './digest.ts';
import type { Draft, ListState } from './draft.ts';

type Settings = TodoOutput<'settings'>;

export async function readSettings(db: Db, access: Access, now: Date): Promise<Settings> {
  const list = await db
    .selectFrom('todoLists')
    .select(['zone', 'digest'])
    .where('workspace', '=', access.workspace)
    .where('list', '=', access.list)
    .executeTakeFirst();
  return describe(list ?? { zone: access.caller.zone, digest: null }, access, now);
}

export function configure(draft: Draft, { digest }: TodoArguments<'configure'>): Settings {
  if (Object.keys(digest).length > 0) {
    const merged = { ...(draft.list.digest ?? DEFAULT_DIGEST), ...digest };
    const { shared, caller } = draft.access;
    const zone = shared && (digest.time || !draft.list.digest) && { zone: caller.zone };
    draft.list.digest = { ...merged, ...zone, days: [...new Set(merged.days)].sort() };
  }
  return describe(draft.list, draft.access, draft.now);
}

function describe(list: Pick<ListState, 'zone' | 'digest'>, access: Access, now: Date): Settings {
  if (!list.digest)
    return { zone: list.zone, digest: { ...DEFAULT_DIGEST, enabled: !access.shared }, nextDigest: null };
  const { zone = list.zone, ...digest } = list.digest;
  return { zone, digest, nextDigest: nextDigest(digest, zone, now)?.dueAt ?? null };
}
