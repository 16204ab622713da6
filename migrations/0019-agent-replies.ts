import { type Kysely, sql } from 'kysely';

const STATEMENTS: string[] = [
  // A row with no text says that the task takes no more replies.
  `create table agent_replies (
    task_id uuid not null references tasks on delete cascade,
    key text not null,
    seq bigint generated always as identity,
    text text,
    files jsonb not null default '[]',
    primary key (task_id, key)
  )`,

  // Planning is no state of its own any more. A task that stopped in it has made no call, and begins again.
  `update tasks set checkpoint = jsonb_set(checkpoint, '{steps,-1,state}', '"begin"')
    || jsonb_build_object('state', 'begin', 'data', checkpoint#>'{data,job,assignment}')
    where decision->>'workflow' = 'agent' and checkpoint->>'state' = 'plan'`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
