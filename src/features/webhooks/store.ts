import { sql } from 'kysely';
import { type Db, json, type TableRules } from '../../index.ts';
import type { WebhookNotice } from './delivery.ts';
import type { StormCount } from './views.ts';

/** One alert group, pull request or the like, and the message that follows it. */
export interface WebhookThread {
  id: string;
  workspace: string;
  hook: string;
  /** Null if it has no message of its own: it is part of a storm, or its run's card stands for it. */
  messageId: string | null;
  storm: string | null;
  notice: WebhookNotice;
  replies: number;
  openedAt: Date;
  updatedAt: Date;
}

declare module '../../core/database/schema.ts' {
  interface Schema {
    /** What has been taken in, so that a repeat is known. */
    webhookReceipts: { id: string; digest: string; createdAt: Date };
    webhookThreads: WebhookThread;
  }
}

export const webhookTables: TableRules = {
  expiring: [
    { table: 'webhook_receipts', after: 'traceDays', start: '', goes: (before) => sql`r.created_at < ${before}` },
    { table: 'webhook_threads', after: 'traceDays', start: '', goes: (before) => sql`r.updated_at < ${before}` },
  ],
};

/** By id, those that are on record. */
export async function findReceipts(db: Db, ids: string[]): Promise<Map<string, { digest: string; createdAt: Date }>> {
  const rows = await db
    .selectFrom('webhookReceipts')
    .select(['id', 'digest', 'createdAt'])
    .where(sql<boolean>`id = any(${ids}::text[])`)
    .execute();
  return new Map(rows.map((row) => [row.id, row]));
}

export async function forgetReceipts(db: Db, ids: string[]): Promise<void> {
  if (ids.length > 0) await db.deleteFrom('webhookReceipts').where('id', 'in', ids).execute();
}

export async function findThreads(db: Db, ids: string[]): Promise<Map<string, WebhookThread>> {
  const rows = await db
    .selectFrom('webhookThreads')
    .selectAll()
    .where(sql<boolean>`id = any(${ids}::text[])`)
    .execute();
  return new Map(rows.map((thread) => [thread.id, thread]));
}

/** The webhook's latest threads, newest first. */
export function latestThreads(
  db: Db,
  workspace: string,
  hook: string,
  limit: number,
): Promise<Pick<WebhookThread, 'openedAt' | 'storm'>[]> {
  return db
    .selectFrom('webhookThreads')
    .select(['openedAt', 'storm'])
    .where((where) => where.and({ workspace, hook }))
    .orderBy('openedAt', 'desc')
    .orderBy(sql`storm is null`)
    .limit(limit)
    .execute();
}

export async function saveDeliveries(
  db: Db,
  receipts: { id: string; digest: string }[],
  threads: WebhookThread[],
  now: Date,
): Promise<void> {
  await sql`
    with receipts as (
      insert into webhook_receipts (id, digest, created_at)
      select id, digest, ${now} from jsonb_to_recordset(${json(receipts)}) as r(id text, digest text)
      on conflict do nothing)
    insert into webhook_threads (id, workspace, hook, message_id, storm, notice, replies, opened_at, updated_at)
    select * from jsonb_to_recordset(${json(threads)}) as t(
      id text, workspace text, hook text, "messageId" text, storm text, notice jsonb, replies int,
      "openedAt" timestamptz, "updatedAt" timestamptz)
    on conflict (id) do update set
      message_id = excluded.message_id, storm = excluded.storm, notice = excluded.notice, replies = excluded.replies,
      opened_at = excluded.opened_at, updated_at = excluded.updated_at`.execute(db);
}

/** By kind, the largest first. */
export async function countStorm(db: Db, storm: string): Promise<StormCount[]> {
  const { rows } = await sql<StormCount>`
    select notice->>'kind' as kind, count(*)::int as all,
      count(*) filter (where notice->>'state' = 'firing')::int as firing,
      count(*) filter (where notice->>'state' = 'resolved')::int as resolved
    from webhook_threads where storm = ${storm} group by 1 order by 2 desc, 1`.execute(db);
  return rows;
}

/** Those of one storm, or else all that are firing. Firing ones first, and then the newest. */
export function listThreads(
  db: Db,
  workspace: string,
  { hooks, storm, offset, limit }: { hooks: string[]; storm?: string; offset: number; limit: number },
): Promise<WebhookThread[]> {
  const isFiring = sql<boolean>`notice->>'state' is not distinct from 'firing'`;
  return db
    .selectFrom('webhookThreads')
    .selectAll()
    .where('workspace', '=', workspace)
    .where(sql<boolean>`hook = any(${hooks}::text[])`)
    .where(storm === undefined ? isFiring : sql<boolean>`storm = ${storm}`)
    .orderBy(isFiring, 'desc')
    .orderBy('openedAt', 'desc')
    .orderBy('id')
    .offset(offset)
    .limit(limit)
    .execute();
}
