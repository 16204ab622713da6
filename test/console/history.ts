import { sql } from 'kysely';
import type { Db } from '../../src/core/database/schema.ts';

/** Copies of one task, spread over the days before it. The words of copy N end in "copy-N." */
export async function addCopies(db: Db, taskId: string, { count, days }: { count: number; days: number }) {
  await sql`
    insert into tasks (id, seq, workspace, person, request_key, request, lane, decision, status, checkpoint, created_at, touched_at)
    select (lpad(to_hex(${count}::int - n), 20, '0') || right(id::text, 12))::uuid, -n, workspace, person, id || ':' || n,
      jsonb_set(request, '{body,text}', to_jsonb(request#>>'{body,text}' || ' copy-' || n || '.')), lane, decision, status,
      jsonb_set(checkpoint, '{steps}', jsonb_build_array(checkpoint#>'{steps,0}' || jsonb_build_object('ms', n % 100 + 1))),
      created_at - interval '1 day' * ${days}::float8 * n / ${count}::int, touched_at
    from tasks, generate_series(${count}::int, 1, -1) n where id = ${taskId}`.execute(db);
}
