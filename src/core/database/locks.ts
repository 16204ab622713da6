import { sql } from 'kysely';
import type { Db } from './schema.ts';

/** The keys of Errand's advisory locks, which PostgreSQL keeps apart for each database. */
export const LOCKS = {
  /** Each connection shares it for life, so whoever gets it alone knows that no other Errand is there. */
  inUse: 0x657272_01,
  migrating: 0x657272_02,
  installingQueue: 0x657272_03,
} as const;

/** Until the transaction ends, no other gets past this with the same name. */
export async function lockName(trx: Db, name: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(${0x657272}, hashtext(${name}))`.execute(trx);
}

/** How many sessions of this database Errand holds, apart from the one that asks. */
export async function countOtherSessions(db: Db): Promise<number> {
  const { rows } = await sql`
    select from pg_locks
    where locktype = 'advisory' and classid = 0 and objid = ${LOCKS.inUse} and pid <> pg_backend_pid()
      and database = (select oid from pg_database where datname = current_database())`.execute(db);
  return rows.length;
}
