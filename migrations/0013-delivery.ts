import { type Kysely, sql } from 'kysely';

const STATEMENTS: string[] = [
  `alter table outbox
    add column exact boolean not null default false,
    add column awaited_by uuid,
    add column undelivered_at timestamptz,
    add column passable_until timestamptz,
    add column reported integer not null default 0`,
  `update outbox set exact = true where id like 'publication.%'`,
  'create index outbox_troubled on outbox (error) where error is not null and sent_version < version',

  // The triggers commit with Slack's answer, and cost a message that goes out at once nothing.
  `create function wake_awaiting_task() returns trigger language plpgsql as $$
  begin
    insert into timers (key, workspace, person, due_at, action)
    select 'wake:' || id, workspace, person, touched_at, jsonb_build_object('kind', 'wake', 'taskId', id)
    from tasks where id = new.awaited_by and status = 'waiting' and checkpoint#>'{waitingFor,messages}' is not null
    on conflict (key) where state = 'pending' and key is not null do update set due_at = excluded.due_at;
    return null;
  end $$`,
  `create trigger wake_awaiting_task after update of sent_version on outbox for each row
    when (new.awaited_by is not null and (
      new.sent_version > old.sent_version or new.undelivered_at is not null and old.undelivered_at is null))
    execute function wake_awaiting_task()`,

  `create function account_for_due_time() returns trigger language plpgsql as $$
  begin
    update timers set state = case
      when exists (select from outbox where task_id = t.id and undelivered_at is not null) then 'undelivered'
      when exists (select from outbox where task_id = t.id and sent_version = 0 and error is not null) then 'delayed'
      when (t.request#>>'{origin,timer,late}')::boolean or now() > new.created_at + interval '30 s' then 'late'
      else 'sent' end
    from tasks t
    where t.id = new.task_id and timers.id = (t.request#>>'{origin,timer,id}')::uuid and timers.state <> 'skipped';
    return null;
  end $$`,
  `create trigger account_for_due_time after update of sent_version on outbox for each row
    when (old.channel is null and new.task_id is not null and (
      new.error is distinct from old.error or new.undelivered_at is distinct from old.undelivered_at))
    execute function account_for_due_time()`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
