/**
 * A view too long for one message goes on in its thread. Each further page is an outbox row of its own, so it is sent
 * once, edited and swept like any other. It shares its first page's `seq`, so nothing later in the lane comes between.
 */
import type { KnownBlock } from '@slack/types';
import { sql } from 'kysely';
import { json } from '../../../core/database/json.ts';
import type { Db } from '../../../core/database/schema.ts';
import { continuationId, FRESH_START, isPartOf } from '../../../core/outbox/store.ts';
import type { View } from '../../../core/types/view.ts';
import type { OutboxRow } from './rows.ts';
import { simplerView } from './simpler-view.ts';

export interface Continuation extends View {
  firstId: string;
  /** From 2. */
  page: number;
  blocks: KnownBlock[];
}

/** A page that is no longer needed, or a message that was retracted, has no blocks. */
export function isToBeRemoved({ view }: Pick<OutboxRow, 'view'>): boolean {
  return (view as Partial<Continuation>).blocks?.length === 0;
}

export function continuationOf({ view }: Pick<OutboxRow, 'view'>): Continuation | null {
  return 'firstId' in view ? (view as Continuation) : null;
}

/** Makes the rows match `further`. A page that is as it was is left alone, unless its buttons need new block ids. */
export async function saveContinuations(db: Db, first: OutboxRow, further: KnownBlock[][]): Promise<void> {
  const pages = further.map((blocks, index) => {
    const page = index + 2;
    const view: Continuation = {
      summary: `… ${page}/${further.length + 1}`,
      parts: [],
      firstId: first.id,
      page,
      blocks,
    };
    return { id: continuationId(first.id, page), view };
  });
  // A first page that is posted anew may land elsewhere, and the others follow it.
  const anew = sql<boolean>`${first.ts === null}::boolean`;
  await sql`
    with held as (select * from outbox where id = ${first.id} and lease = ${first.lease} and view->'blocks' is null),
    surplus as (
      update outbox o set view = o.view || '{"blocks": []}', version = o.version + 1, ${FRESH_START},
        awaited_by = held.awaited_by
      from held
      where o.id between ${continuationId(first.id, pages.length + 2)} and ${continuationId(first.id, 9999)}
        and o.view->>'firstId' = held.id and (o.view->'blocks' <> '[]' or o.undelivered_at is not null))
    insert into outbox as o (id, seq, workspace, person, task_id, lane, address, urgency, view, shared, exact, awaited_by, due_at)
    select page.id, seq, workspace, person, task_id, lane, ${json({ kind: 'reply', parentId: first.id })},
      urgency, page.view, shared, exact, awaited_by, now()
    from held, jsonb_to_recordset(${json(pages)}) as page(id text, view jsonb)
    on conflict (id) do update set
      view = excluded.view, shared = excluded.shared, version = o.version + 1, ${FRESH_START},
      urgency = case when o.sent_version < o.version and o.urgency = 'reply' then 'reply' else excluded.urgency end,
      ts = case when not ${anew} then o.ts end, sent_version = case when ${anew} then 0 else o.sent_version end
    where ${anew} or o.view <> excluded.view or o.error is not null
      or jsonb_path_exists(excluded.view, '$.** ? (@.type == "button")')`.execute(db);
}

/** Slack refused one page's blocks, so the whole view is sent again in a simpler form. False if it has none. */
export async function simplifyWhole(db: Db, page: OutboxRow, firstId: string): Promise<boolean> {
  const first = await db.selectFrom('outbox').select(['view', 'version']).where('id', '=', firstId).executeTakeFirst();
  const simpler = first && simplerView(first.view, page.exact);
  if (!simpler) return false;
  await sql`
    update outbox set view = ${json(simpler)}, version = version + 1, urgency = ${page.urgency}, due_at = now()
    where id = ${firstId} and version = ${first.version} and sent_version = version`.execute(db);
  return true;
}

/** Why an earlier page was never posted. Without it this one would make no sense. */
export async function refusalBefore(db: Db, page: OutboxRow, firstId: string): Promise<string | null> {
  const refused = await db
    .selectFrom('outbox')
    .select('error')
    .where(isPartOf(firstId))
    .where('id', '<', page.id)
    .where('undeliveredAt', 'is not', null)
    .where('ts', 'is', null)
    .executeTakeFirst();
  return refused?.error ?? null;
}
