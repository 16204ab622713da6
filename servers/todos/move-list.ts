import { sql } from 'kysely';
import { mapGivingWay } from '../../src/lib/async/give-way.ts';
import { hasTime, inZone, toDue, wallClock } from '../../src/lib/time/due.ts';
import type { StoredTodo } from './contract/list.ts';
import type { Draft } from './draft.ts';

/** Whole days and series keep their wall-clock time in the new zone; a one-off moment stays where it is. */
export async function moveList(draft: Draft, zone: string): Promise<void> {
  if (zone === draft.list.zone) return;
  draft.list.zone = zone;
  const todos = await draft.load(
    sql`status <> 'deleted' and (length(todo->>'due') = 10 or (status = 'open' and todo->>'recurrence' is not null))`,
  );
  await mapGivingWay(todos, (todo) => draft.put(anchoredIn(todo, zone)));
}

/** A series' due time is always written on its list's clock, so it shows the wall-clock time to keep. */
export function anchoredIn(todo: StoredTodo, zone: string): StoredTodo {
  if (todo.status !== 'open' || todo.recurrence === null || todo.due === null || !hasTime(todo.due)) return todo;
  const written = todo.due.slice(0, 19);
  return wallClock(todo.due, zone) === written ? todo : { ...todo, due: toDue(inZone(written, zone)) };
}
