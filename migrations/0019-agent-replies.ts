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

  // A task that stopped while planning after Edit must follow the person's version. The plan that they rewrote would run unasked.
  `update tasks set checkpoint = jsonb_set(checkpoint #- '{data,job,assignment,plan}', '{data,job,assignment,text}', to_jsonb(concat(
      checkpoint#>>'{data,job,assignment,text}',
      E'\\n\\nThey were shown a plan, and rewrote it as follows. Follow their version.\\n',
      checkpoint#>>'{data,edit}')))
    where decision->>'workflow' = 'agent' and checkpoint->>'state' = 'plan' and checkpoint#>>'{data,edit}' is not null`,

  // Planning is no state of its own any more. A task that stopped in it has made no call, and begins again.
  `update tasks set checkpoint = jsonb_set(checkpoint, '{steps,-1,state}', '"begin"')
    || jsonb_build_object('state', 'begin', 'data', checkpoint#>'{data,job,assignment}')
    where decision->>'workflow' = 'agent' and checkpoint->>'state' = 'plan'`,

  // A conversation that is under way keeps its step's tools: its messages call them by name.
  `update tasks set checkpoint = jsonb_set(checkpoint, '{data,work,offered}',
      coalesce(checkpoint#>array['data', 'steps', checkpoint#>>'{data,index}', 'tools'], '[]'))
    where decision->>'workflow' = 'agent' and jsonb_typeof(checkpoint#>'{data,work}') = 'object'`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
