import { sql } from 'kysely';
import { json } from '../../src/core/database/json.ts';
import type { Db } from '../../src/core/database/schema.ts';
import { batched } from '../../src/lib/async/batch.ts';
import type { Access } from './access.ts';
import type { ListState } from './draft.ts';

/** `earlier` is the result of this same call, if it has been committed before. */
export type ReadList = (access: Access) => Promise<{ list: ListState; earlier: object | null }>;

/** Writes that begin together share one statement. */
export function listReader(db: Db): ReadList {
  return batched(async (accesses: Access[]) => {
    const wanted = accesses.map(({ workspace, list, caller }, at) => ({
      at,
      workspace,
      list,
      person: caller.person,
      key: caller.idempotencyKey,
    }));
    const { rows } = await sql<ListState & { at: number; earlier: object | null }>`
      select w.at, found.*, (
        select result from todo_changes c
        where c.id = w.key and (c.workspace, c.list, c.person) is not distinct from (w.workspace, w.list, w.person)) as earlier
      from jsonb_to_recordset(${json(wanted)}) as w(at int, workspace text, list text, person text, key text),
        lateral (
          select zone, last_number, revision, digest from todo_lists
          where workspace = w.workspace and list = w.list limit 1) found`.execute(db);
    const found = new Map(rows.map(({ at, earlier, ...list }) => [at, { earlier, list }]));
    return accesses.map(
      ({ caller }, at) =>
        found.get(at) ?? { earlier: null, list: { zone: caller.zone, lastNumber: 0, revision: 0, digest: null } },
    );
  });
}
