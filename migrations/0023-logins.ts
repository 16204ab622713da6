import { type Kysely, sql } from 'kysely';

const STATEMENTS = [
  `create table oauth_logins (
    server text not null,
    person text not null,
    key_id text not null,
    bound_to text not null,
    sealed text not null,
    revision text not null,
    saved_at timestamptz not null,
    tools text not null,
    claimed_by text,
    claimed_until timestamptz,
    primary key (server, person, key_id)
  )`,
  `create table sign_ins (
    workspace text not null,
    person text not null,
    server text not null,
    hash text not null unique,
    sealed text,
    expires_at timestamptz not null,
    primary key (workspace, person, server)
  )`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
