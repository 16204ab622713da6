// The only code that goes past pg-boss's public API, which is too slow for these two jobs: docs/performance.md has the
// figures. job-table.test.ts fails if pg-boss changes what they rely on.
import { type RawBuilder, sql } from 'kysely';
import type { Db as QueueConnection } from 'pg-boss';
import type { Db } from '../database/schema.ts';
import { QUEUES } from './jobs.ts';

/** Runs `statement` with pg-boss's insertion folded into it: atomic, in one round trip and not four. */
export async function withInsertion<Row>(
  db: Db,
  statement: RawBuilder<Row>,
  insert: (connection: QueueConnection) => Promise<unknown>,
): Promise<Row[]> {
  let rows: Row[] = [];
  await insert({
    async executeSql(insertion, values = []) {
      // Splitting on the placeholders leaves their numbers at the odd places.
      const pieces = insertion
        .split(/\$(\d+)/)
        .map((piece, at) => (at % 2 ? values[Number(piece) - 1] : sql.raw(piece)));
      ({ rows } = await sql<Row>`with jobs as (${sql.join(pieces, sql``)}) ${statement}`.execute(db));
      return { rows: [] };
    },
  });
  return rows;
}

/** Whether the job is waiting or running. The public API cannot join, and would have to load every job. */
export function isLiveJob(id: RawBuilder<unknown>): RawBuilder<boolean> {
  return sql`exists (
    select from pgboss.job j
    where j.name in (${sql.join(QUEUES.map((name) => sql.lit(name)))}) and j.id = ${id}
      and j.state in ('created', 'retry', 'active'))`;
}
