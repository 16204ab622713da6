import { type RawBuilder, type Selectable, sql } from 'kysely';
import { json } from '../database/json.ts';
import type { Db, OutboxTable } from '../database/schema.ts';
import type { OutgoingMessage } from '../types/chat.ts';
import { CALLED_OFF, type Delivery } from '../types/delivery.ts';
import type { View } from '../types/view.ts';

export function threadKey(channel: string, threadTs: string): string {
  return `${channel}:${threadTs}`;
}

/** The id of a long message's further page, from 2. These ids sort in the order of their pages. */
export function continuationId(firstId: string, page: number): string {
  return `${firstId}~${String(page).padStart(4, '0')}`;
}

/** Added to a message's id, it names the ephemeral which says that the message is in the DM. */
export const POINTER = '.pointer';

/** Holds for a message's own row and those of its further pages. */
export function isPartOf(id: string): RawBuilder<boolean> {
  return sql`(outbox.id = ${id} or outbox.id between ${continuationId(id, 2)} and ${continuationId(id, 9999)}
    and outbox.view->>'firstId' = ${id})`;
}

/** What each new version of a row begins with. */
export const FRESH_START = sql`due_at = now(), failures = 0, undelivered_at = null, reported = 0`;

/** Holds for a row whose latest version Slack may have, though it has not said so. */
export const MAY_BE_OUT = sql<boolean>`(unsure_sends > 0 or lease is not null)`;

/** Holds for a message or page that is to be deleted from Slack, or has been. */
export const IS_RETRACTED = sql<boolean>`(outbox.view->'blocks' = '[]')`;

/** The version of a one-page message that deletes it from Slack. */
export function retracted(message: OutgoingMessage): OutgoingMessage {
  const view: View & { blocks: [] } = { ...message.view, blocks: [] };
  return { ...message, view };
}

/** One `markdown` part that is still being written. A later version always takes its place. */
export interface UnfinishedView extends View {
  unfinished: true;
}

export function isUnfinished(view: View): view is UnfinishedView {
  return 'unfinished' in view;
}

/** Ends a row's delivery by Errand's own choice, which is no trouble to report. */
export const CALL_OFF = { undeliveredAt: sql<Date>`now()`, dueAt: null, error: CALLED_OFF };

export const LEASE_END = sql<Date>`now() + interval '8 s'`;

export interface NewMessage extends OutgoingMessage {
  /** It shows whole and at its address, or not at all: it is not moved to a DM, posted anew or cut to its summary. */
  exact?: boolean;
  /** The task that is woken when Slack takes it, or refuses it for good. */
  awaitedBy?: string;
  holder?: string;
  /** A new message is saved as claimed under this, if its lane has nothing else to send. */
  lease?: string;
}

/** Whoever sends messages, as those who save them see it. */
export interface OutboxSender {
  /** How many more it could send this moment. */
  readonly free: number;
  sendLeased(rows: Selectable<OutboxTable>[]): void;
  wake(): void;
}

/**
 * Adds messages, or new versions of them, where `condition` holds; it can refer to a message's `holder`. A message
 * stays where it is, so only an ephemeral's address changes: it is reached through its latest click.
 */
export function saveMessagesSql(messages: NewMessage[], condition = sql`true`): RawBuilder<unknown> {
  const rows = messages.map((message) => {
    const { address } = message;
    const thread = address.kind === 'channel' && address.threadTs ? threadKey(address.channel, address.threadTs) : null;
    return { ...message, thread, shared: message.shared ?? false, exact: message.exact ?? false };
  });
  return sql`
    insert into outbox as o (
      id, workspace, person, task_id, lane, address, urgency, view, shared, screen, about, file, thread, due_at,
      exact, awaited_by, lease, leased_until, unsure_sends)
    select id, workspace, person, "taskId", lane, address, urgency, view, shared, screen, about, file, thread, now(),
      exact, "awaitedBy", case when leased then lease end, case when leased then ${LEASE_END} end, leased::int
    from jsonb_to_recordset(${json(rows)}) as m(
      id text, workspace text, person text, "taskId" uuid, lane text, address jsonb, urgency text, view jsonb,
      shared boolean, screen jsonb, about jsonb, file jsonb, thread text, holder text, lease uuid,
      exact boolean, "awaitedBy" uuid),
      lateral (
        select m.lease is not null
          and not exists (select from outbox other where other.lane = m.lane and other.due_at is not null) as leased
        offset 0) l
    where ${condition}
    on conflict (id) do update set
      view = excluded.view, shared = excluded.shared, screen = excluded.screen, about = excluded.about,
      address = case when o.address->>'kind' = 'ephemeral' then excluded.address else o.address end,
      urgency = case when o.sent_version < o.version and o.urgency = 'reply' then 'reply' else excluded.urgency end,
      awaited_by = coalesce(excluded.awaited_by, o.awaited_by), version = o.version + 1, ${FRESH_START}`;
}

export async function saveMessages(db: Db, messages: NewMessage[]): Promise<void> {
  if (messages.length > 0) await saveMessagesSql(messages).execute(db);
}

/** An edit goes out `ms` after the first change that Slack has yet to get, however many follow. */
export async function saveForLater(trx: Db, messages: NewMessage[], ms: number): Promise<void> {
  if (messages.length === 0) return;
  const ids = messages.map(({ id }) => id);
  const { rows } = await sql<{ id: string; dueAt: Date }>`
    select id, case when sent_version < version and lease is null and due_at is not null then due_at
      else now() + ${ms} * interval '1 ms' end as due_at
    from outbox where id = any(${ids}::text[]) and sent_version > 0`.execute(trx);
  await saveMessages(trx, messages);
  await sql`
    update outbox set due_at = later."dueAt" from jsonb_to_recordset(${json(rows)}) as later(id text, "dueAt" timestamptz)
    where outbox.id = later.id`.execute(trx);
}

export async function findMessage(db: Db, workspace: string, id: string): Promise<OutgoingMessage | null> {
  const row = await db
    .selectFrom('outbox')
    .select(['id', 'workspace', 'person', 'taskId', 'lane', 'address', 'urgency', 'view', 'shared', 'screen', 'about'])
    .where('workspace', '=', workspace)
    .where('id', '=', id)
    .executeTakeFirst();
  return row ? { ...row, screen: row.screen ?? undefined, about: row.about ?? undefined } : null;
}

export function placeOf(db: Db, id: string): Promise<Pick<OutboxTable, 'channel' | 'ts' | 'thread'> | undefined> {
  return db.selectFrom('outbox').select(['channel', 'ts', 'thread']).where('id', '=', id).executeTakeFirst();
}

/** Null if there is no such message. */
export async function deliveryOf(db: Db, id: string): Promise<Delivery | null> {
  const pages = await db
    .selectFrom('outbox')
    .select(['version', 'sentVersion', 'undeliveredAt', 'error', IS_RETRACTED.as('retracted')])
    .where(isPartOf(id))
    .orderBy('id')
    .execute();
  if (pages.length === 0) return null;
  if (pages[0]?.retracted) return { state: 'undelivered', error: CALLED_OFF };
  const unsent = pages.filter(({ version, sentVersion }) => sentVersion < version);
  // The further pages are of an earlier version until the first is out.
  const current = unsent[0] === pages[0] ? unsent.slice(0, 1) : unsent;
  const refused = current.find(({ undeliveredAt }) => undeliveredAt !== null);
  if (refused) return { state: 'undelivered', error: refused.error ?? '' };
  return unsent[0] ? { state: 'pending', error: unsent[0].error } : { state: 'delivered' };
}

/** Deletes from Slack whatever of the message is or may be there, and sends no more of it. A refused page is kept. */
export async function retractMessage(db: Db, id: string): Promise<void> {
  await sql`
    update outbox set view = view || '{"blocks": []}', version = version + 1, awaited_by = null, ${FRESH_START}
    where ${isPartOf(id)} and (undelivered_at is null or ts is not null or unsure_sends > 0)`.execute(db);
}

/** For messages that would no longer be true. Those that Slack has taken stay. */
export async function dropUnsent(db: Db, messages: Pick<OutgoingMessage, 'id'>[]): Promise<void> {
  if (messages.length === 0) return;
  const ids = messages.map(({ id }) => id);
  await db.updateTable('outbox').set(CALL_OFF).where('id', 'in', ids).where('sentVersion', '=', 0).execute();
}
