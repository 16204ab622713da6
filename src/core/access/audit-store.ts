import { sql } from 'kysely';
import { json } from '../database/json.ts';
import type { Db } from '../database/schema.ts';
import type { AuditAction, AuditEntry } from '../types/audit.ts';

export interface AuditFilter {
  person?: string;
  actions?: AuditAction[];
}

/** False if an entry of this id is there already. Approvals, writes and hooks' refusals are recorded by triggers. */
export async function recordAudit(db: Db, entry: AuditEntry): Promise<boolean> {
  const added = await db
    .insertInto('audit')
    .values({ ...entry, detail: json(entry.detail) })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .execute();
  return added.length > 0;
}

/** The latest first. The start of a write shows only while nothing says how it ended. */
export function readAudit(
  db: Db,
  workspace: string,
  { person, actions }: AuditFilter,
  page: { offset: number; limit: number },
): Promise<AuditEntry[]> {
  let query = db
    .selectFrom('audit')
    .select(['id', 'workspace', 'person', 'at', 'action', 'subject', 'taskId', 'detail'])
    .where('workspace', '=', workspace)
    .where(
      sql<boolean>`(action <> 'writing' or not exists (
        select from audit ending where ending.id = any(array(
          select replace(audit.id, 'started', unnest(array['done', 'failed', 'assumed', 'skipped']))))))`,
    );
  if (person) query = query.where('person', '=', person);
  if (actions) query = query.where('action', 'in', actions);
  return query.orderBy('seq', 'desc').offset(page.offset).limit(page.limit).execute();
}
