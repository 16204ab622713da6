import { type Kysely, sql } from 'kysely';

const STATEMENTS: string[] = [
  // A token made before scopes keeps all that it could do but approving and publishing, and does not expire.
  `alter table tokens
    add column scopes jsonb not null default '["read", "ask", "todos", "metrics"]',
    add column expires_at timestamptz`,
  'alter table tokens alter column scopes drop default',
  'alter table schedules add column scopes jsonb',
  `create table config_rules (
    workspace text primary key,
    path text not null,
    sections jsonb not null
  )`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
