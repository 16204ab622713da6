import { type Kysely, sql } from 'kysely';

// A statement sees nothing that was committed after it began, but a volatile function looks afresh. So of two replicas
// that save requests of one lane at once, the second waits for the first's commit and then sees its task.
const ENTER_LANE = `
  create function enter_lane(name text, slow_ms integer) returns boolean language plpgsql volatile as $$
  begin
    perform pg_advisory_xact_lock(hashtextextended(name, 0));
    return not exists (
      select from tasks where lane = name and status in ('queued', 'running')
        and (status = 'queued' or claimed_at > now() - slow_ms * interval '1 ms'));
  end $$`;

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql.raw(ENTER_LANE).execute(db);
}
