import { type Selectable, sql } from 'kysely';
import { json } from '../../../core/database/json.ts';
import type { Db, OutboxTable } from '../../../core/database/schema.ts';
import { continuationId, LEASE_END } from '../../../core/outbox/store.ts';
import type { Urgency } from '../../../core/types/chat.ts';

export type OutboxRow = Selectable<OutboxTable> & {
  /** Its view has at some time needed more than one message. */
  continued: boolean;
};
export type RowChanges = Partial<
  Pick<
    OutboxRow,
    | 'channel'
    | 'ts'
    | 'thread'
    | 'sentVersion'
    | 'unsureSends'
    | 'sweeps'
    | 'failures'
    | 'error'
    | 'address'
    | 'view'
    | 'streamed'
  >
>;

export interface Released {
  row: OutboxRow;
  changes: RowChanges;
  /** When the row is next due; null if never. */
  againInMs: number | null;
  /** Delivery of this version has ended without success. */
  undelivered?: boolean;
  /** For how long later messages of its lane may go ahead of it. */
  passableMs?: number;
}

/** The row as a release left it. */
export interface AfterRelease extends Pick<OutboxRow, 'awaitedBy' | 'reported'> {
  /** Its lane has more to send now. */
  more: boolean;
}

/** When to make up for an uncertain send that may have arrived after all: by the sweeps still to make. */
export const SWEEP_DELAYS_MS: (number | null)[] = [null, 60_000, 10_000, 2000];
export const ALL_SWEEPS = SWEEP_DELAYS_MS.length - 1;

/** Its last sender never released it, and may have left an edit on the way. */
const EDIT_CUT_SHORT = sql`lease is not null and ts is not null and version > sent_version`;

/**
 * Whether `other`, in the same lane, can keep `o` waiting. Its own pages and replies always wait for it. Somebody
 * else's message waits only for one that is going out without trouble, and not for a long one's further pages.
 */
const MAY_HOLD_UP = sql`(other.seq = o.seq or other.id = o.address->>'parentId' or case
  when other.person = o.person then other.passable_until is null or other.passable_until < now()
  else other.error is null and other.view->'firstId' is null end)`;

/**
 * Leases the next message of each lane. A post counts as unsure from this commit on, so whoever finds it after a crash
 * looks in Slack before sending it again.
 */
export async function claimMessages(db: Db, lease: string, urgency: Urgency, limit: number): Promise<OutboxRow[]> {
  const { rows } = await sql<OutboxRow>`
    with next as (
      select id from outbox o
      where urgency = ${urgency} and due_at <= now() and (leased_until is null or leased_until < now())
        and not exists (
          select from outbox other
          where other.lane = o.lane and other.due_at is not null and other.id <> o.id and ${MAY_HOLD_UP}
            and (other.leased_until >= now() or (other.seq, other.id collate "C") < (o.seq, o.id collate "C")
              and (other.sent_version = 0 or other.urgency = o.urgency and other.due_at <= now())))
      order by seq limit ${limit}
      for no key update skip locked
    )
    update outbox set lease = ${lease}, leased_until = ${LEASE_END},
      unsure_sends = case when ts is null then unsure_sends + 1 when ${EDIT_CUT_SHORT} then 1 else unsure_sends end,
      sweeps = case when ${EDIT_CUT_SHORT} then ${sql.lit(ALL_SWEEPS)} else sweeps end
    where id = any(array(select id from next))
    returning *, exists (select from outbox page where page.id = outbox.id || ${continuationId('', 2)}) as continued`.execute(
    db,
  );
  return rows.sort((one, other) => Number(one.seq) - Number(other.seq));
}

export async function renewLeases(db: Db, rows: OutboxRow[]): Promise<void> {
  await sql`
    update outbox set leased_until = ${LEASE_END}
    where id = any(${rows.map((row) => row.id)}::text[]) and lease = any(${rows.map((row) => row.lease)}::uuid[])
  `.execute(db);
}

export async function lapseAllLeases(db: Db): Promise<void> {
  await sql`update outbox set leased_until = null where due_at is not null and lease is not null`.execute(db);
}

/**
 * Ends leases, with each delivery's changes. Null means that the lease had passed to another sender. A version saved
 * during the delivery stays due, unless Slack said to wait. One that was called off meanwhile stays so, unless it got out.
 */
export async function release(db: Db, deliveries: Released[]): Promise<(AfterRelease | null)[]> {
  const wanted = deliveries.map(({ row, changes, againInMs, undelivered = false, passableMs }) => {
    const { id, lease, version, channel, ts, thread, sentVersion, unsureSends, sweeps, failures, error, streamed } =
      row;
    const kept = { channel, ts, thread, sentVersion, unsureSends, sweeps, failures, error, streamed };
    return { id, lease, version, againInMs, undelivered, passableMs, ...kept, ...changes };
  });
  const calledOff = sql`(o.undelivered_at is not null and d."sentVersion" < o.version)`;
  const { rows } = await sql<AfterRelease & { id: string; lease: string }>`
    update outbox o set
      lease = null, leased_until = null, channel = d.channel, ts = d.ts, thread = d.thread, streamed = d.streamed,
      error = case when ${calledOff} then o.error else d.error end,
      undelivered_at = case when ${calledOff} or d.undelivered and o.version = d.version then now() end,
      passable_until = now() + d."passableMs" * interval '1 ms',
      sent_version = d."sentVersion", unsure_sends = d."unsureSends", sweeps = d.sweeps, failures = d.failures,
      address = coalesce(d.address, o.address), view = coalesce(case when o.version = d.version then d.view end, o.view),
      file = case when d."sentVersion" = 0 or d.sweeps > 0 or o.file is not null and exists (
        select from tasks t where t.id = o.task_id and t.request#>>'{origin,via}' = 'api') then o.file end,
      due_at = case when ${calledOff} then null
        when o.version > d.version and (d."sentVersion" = d.version or d.undelivered) then o.due_at
        else now() + d."againInMs" * interval '1 ms' end
    from jsonb_to_recordset(${json(wanted)}) as d(
      id text, lease uuid, version int, "againInMs" float8, channel text, ts text, thread text, "sentVersion" int,
      "unsureSends" int, sweeps int, failures int, error text, address jsonb, view jsonb, undelivered boolean,
      "passableMs" float8, streamed text)
    where o.id = any(${wanted.map(({ id }) => id)}::text[]) and o.id = d.id and o.lease = d.lease
    returning o.id, d.lease, o.awaited_by, o.reported, coalesce(o.due_at <= now(), false) or exists (
      select from outbox other where other.lane = o.lane and other.id <> o.id and other.due_at <= now()) as more
  `.execute(db);
  return wanted.map(({ id, lease }) => rows.find((row) => row.id === id && row.lease === lease) ?? null);
}

export { placeOf } from '../../../core/outbox/store.ts';
