import { type RawBuilder, sql } from 'kysely';
import { json } from '../../src/core/database/json.ts';
import { transact } from '../../src/core/database/transaction.ts';
import { timerChangesSql } from '../../src/core/timers/store.ts';
import { mapGivingWay } from '../../src/lib/async/give-way.ts';
import { deadlineOf } from '../../src/lib/time/due.ts';
import { assignmentChanges, assignmentsSql } from './assignments.ts';
import type { StoredTodo } from './contract/list.ts';
import { searchable } from './contract/searchable.ts';
import type { Priority } from './contract/todo.ts';
import type { Draft } from './draft.ts';
import { timerChanges } from './timers.ts';

const RANKS: Record<Priority, number> = { high: 0, medium: 1, low: 2 };
/** To-dos in one statement, which takes many times its own size in memory. */
const BATCH = 500;

interface Row {
  todo: StoredTodo;
  /** In milliseconds, since PostgreSQL cannot read the first and last years as JavaScript writes them. */
  deadline: number | null;
  rank: number;
  search: string;
}

/** It commits whole, and fails if another write has taken the next revision. */
export async function saveDraft(draft: Draft, tool: string, result: object): Promise<void> {
  const { workspace, list, caller } = draft.access;
  const { zone, lastNumber, digest } = draft.list;
  const revision = draft.list.revision + 1;
  const rows = await mapGivingWay(draft.changed(), ({ after }) => toRow(after, zone));
  const own = await timerChanges(draft);
  const assigned = await assignmentChanges(draft, tool);
  const [set, cancel] = [own.set.concat(assigned.set), own.cancel.concat(assigned.cancel)];
  const batchFrom = (at: number): RawBuilder<unknown> => {
    const part = <Item>(all: Item[]): Item[] => all.slice(at, at + BATCH);
    const timers = timerChangesSql({ set: part(set), cancel: part(cancel) });
    return sql`${todosSql(draft, part(rows))}, ${timers}${assignmentsSql(draft, part(assigned.rows))}`;
  };
  const first = sql`
    with saved_list as (
      insert into todo_lists (workspace, list, zone, last_number, revision, digest)
      values (${workspace}, ${list}, ${zone}, ${lastNumber}, ${revision}, ${json(digest)})
      on conflict (workspace, list) do update set
        zone = excluded.zone, last_number = excluded.last_number, revision = excluded.revision, digest = excluded.digest
    ), undone as (
      update todo_changes set undone = true where id = ${draft.undoes}
    ), ${batchFrom(0)}
    insert into todo_changes (id, workspace, list, revision, person, tool, result, reversal, created_at)
    values (${draft.id}, ${workspace}, ${list}, ${revision}, ${caller.person}, ${tool}, ${json(result)},
      ${json(draft.reversal())}, ${draft.now})`;
  const count = Math.max(rows.length, set.length, cancel.length, assigned.rows.length);
  if (count <= BATCH) return void (await first.execute(draft.db));
  await transact(draft.db, async (trx) => {
    await first.execute(trx);
    for (let at = BATCH; at < count; at += BATCH) await sql`with ${batchFrom(at)} select 1`.execute(trx);
  });
}

/** `completed_at` only orders and filters. A to-do finished at an unknown time gets `epoch`, as null would sort first. */
function todosSql({ access: { workspace, list } }: Draft, rows: Row[]): RawBuilder<unknown> {
  return sql`
    saved_todos as (
      insert into todos (workspace, list, number, status, deadline, rank, completed_at, title, search, todo)
      select ${workspace}, ${list}, (todo->>'number')::integer, todo->>'status', to_timestamp(deadline / 1000), rank,
        coalesce(todo->>'completedAt', case when todo->>'status' in ('done', 'archived') then 'epoch' end)::timestamptz,
        todo->>'title', search, todo
      from jsonb_to_recordset(${json(rows)}) as t(todo jsonb, deadline float8, rank smallint, search text)
      on conflict (workspace, list, number) do update
        set status = excluded.status, deadline = excluded.deadline, rank = excluded.rank,
          completed_at = excluded.completed_at, title = excluded.title, search = excluded.search, todo = excluded.todo
    )`;
}

function toRow(todo: StoredTodo, zone: string): Row {
  const deadline = todo.due === null ? null : deadlineOf(todo.due, zone).getTime();
  return { todo, deadline, rank: RANKS[todo.priority], search: searchable(todo.title) };
}
