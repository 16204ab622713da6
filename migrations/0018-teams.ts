import { type Kysely, sql } from 'kysely';

/** Only a title that its workflow chose for the record. Any other may be a person's own words. */
const TITLE = `case when checkpoint->>'titled' = 'true' then checkpoint->>'title' end`;

const STATEMENTS: string[] = [
  `alter table asks add column approved_by text[] not null default '{}'`,

  `alter table tool_locks add column task_id text`,

  // A row with a task counts only while that task is open, so no crash can leave a lock behind.
  `create table held_locks (
    workspace text not null,
    key text not null,
    holder text not null,
    person text not null,
    task_id uuid references tasks on delete cascade,
    granted boolean not null,
    reason text not null,
    since timestamptz not null,
    until timestamptz,
    primary key (workspace, key, holder)
  )`,

  `create table webhook_receipts (
    id text primary key,
    digest text not null,
    created_at timestamptz not null
  )`,
  `create table webhook_threads (
    id text primary key,
    workspace text not null,
    hook text not null,
    message_id text,
    storm text,
    notice jsonb not null,
    replies integer not null,
    opened_at timestamptz not null,
    updated_at timestamptz not null
  )`,
  'create index webhook_threads_in_order on webhook_threads (workspace, hook, opened_at)',
  'create index webhook_threads_of_storm on webhook_threads (storm) where storm is not null',

  `create or replace function audit_approval() returns trigger language plpgsql as $$
  begin
    insert into audit (id, workspace, person, at, action, subject, task_id, detail)
    select 'ask:' || new.id, workspace, new.answer->>'by', new.settled_at,
      case new.answer->>'choice' when 'approve' then 'approved' else 'rejected' end,
      coalesce(
        (select string_agg(distinct tool #>> '{}', ', ') from jsonb_path_query(new.call, '$.tool') tool),
        decision->>'workflow', ''),
      id, jsonb_strip_nulls(jsonb_build_object(
        'requester', person, 'ask', new.id, 'title', ${TITLE}, 'reason', new.answer->>'reason'))
    from tasks where id = new.task_id
    on conflict do nothing;
    return null;
  end $$`,
  `create or replace function audit_write() returns trigger language plpgsql as $$
  begin
    insert into audit (id, workspace, person, at, action, subject, task_id, detail)
    select concat_ws(':', 'effect', new.id, new.calls, new.status), workspace, person, touched_at,
      case new.status when 'started' then 'writing' else 'wrote' end, new.tool, id,
      jsonb_strip_nulls(jsonb_build_object('effect', new.id, 'call', new.calls, 'outcome', new.status, 'title', ${TITLE}))
    from tasks where id = new.task_id
    on conflict do nothing;
    return null;
  end $$`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
