import { type Kysely, sql } from 'kysely';

const STATEMENTS: string[] = [
  // All that an asker may know of a to-do that somebody else holds. `title` stays as it was asked.
  `create table assignments (
    id text primary key,
    workspace text not null,
    asker text not null,
    holder text not null,
    offer uuid,
    channel text,
    number integer,
    title text not null,
    state text not null,
    due text,
    deadline timestamptz,
    nudges integer not null default 0,
    nudged_at timestamptz,
    nudged_in text,
    updated_at timestamptz not null
  )`,
  'create index assignments_asker on assignments (workspace, asker, holder)',
  'create index assignments_offer on assignments (offer) where offer is not null',
  `create index todos_assigned on todos (workspace, (todo->>'assignee'))
    where status = 'open' and todo->>'assignee' is not null`,

  `create table absences (
    workspace text not null,
    person text not null,
    starts_at timestamptz not null,
    ends_at timestamptz not null,
    back text not null,
    primary key (workspace, person)
  )`,

  `create table calendar_feeds (
    workspace text not null,
    person text not null,
    hash text not null unique,
    created_at timestamptz not null,
    primary key (workspace, person)
  )`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
