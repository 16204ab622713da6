import { type Kysely, sql } from 'kysely';

const STATEMENTS: string[] = [
  `create table text_parts (
    id text primary key,
    task_id uuid not null references tasks on delete cascade,
    text text not null,
    created_at timestamptz not null
  )`,
  'create index text_parts_of_task on text_parts (task_id)',
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
