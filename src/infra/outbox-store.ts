import { type RawBuilder, type Selectable, sql } from 'kysely';
import type { OutgoingMessage } from '../domain/chat.ts';
import { json } from './database/json.ts';
import type { Db, OutboxTable } from './database/schema.ts';

export function threadKey(channel: string, threadTs: string): string {
  return `${channel}:${threadTs}`;
}

export const LEASE_END = sql<Date>`now() + interval '8 s'`;

export interface NewMessage extends OutgoingMessage {
  holder?: string;
  /** A new message is saved as claimed under this, if its lane has nothing else to send. */
  lease?: string;
}

/** Whoever sends messages, as those who save them see it. */
export interface Courier {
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
    return { ...message, thread, shared: message.shared ?? false };
  });
  return sql`
    insert into outbox as o (
      id, workspace, person, task_id, lane, address, urgency, view, shared, screen, about, file, thread, due_at,
      lease, leased_until, unsure_sends)
    select id, workspace, person, "taskId", lane, address, urgency, view, shared, screen, about, file, thread, now(),
      case when leased then lease end, case when leased then ${LEASE_END} end, leased::int
    from jsonb_to_recordset(${json(rows)}) as m(
      id text, workspace text, person text, "taskId" uuid, lane text, address jsonb, urgency text, view jsonb,
      shared boolean, screen jsonb, about jsonb, file jsonb, thread text, holder text, lease uuid),
      lateral (
        select m.lease is not null
          and not exists (select from outbox other where other.lane = m.lane and other.due_at is not null) as leased
        offset 0) l
    where ${condition}
    on conflict (id) do update set
      view = excluded.view, shared = excluded.shared, screen = excluded.screen, about = excluded.about,
      address = case when o.address->>'kind' = 'ephemeral' then excluded.address else o.address end,
      urgency = case when o.sent_version < o.version and o.urgency = 'reply' then 'reply' else excluded.urgency end,
      version = o.version + 1, due_at = now(), failures = 0`;
}

export async function saveMessages(db: Db, messages: OutgoingMessage[]): Promise<void> {
  if (messages.length > 0) await saveMessagesSql(messages).execute(db);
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
