import { sql } from 'kysely';
import { mapGivingWay } from '../../src/lib/async/give-way.ts';
import { withAsker } from './assignments.ts';
import { BLANK } from './changes.ts';
import { notYetOnList } from './contract/already-there.ts';
import type { StoredTodo } from './contract/list.ts';
import type { TodoArguments, TodoChange } from './contract/tools.ts';
import type { Draft } from './draft.ts';
import { withFields } from './fields.ts';

type Imported = TodoArguments<'import'>['todos'][number];

/** The list is compared again here, since two previews of one file may both be approved. */
export async function importTodos(draft: Draft, { todos }: TodoArguments<'import'>): Promise<TodoChange> {
  const list = await draft.load(sql`status <> 'deleted'`);
  const missing = await notYetOnList(todos, list, draft.access.caller.zone);
  const created = await mapGivingWay(missing, (given) => {
    const todo = restored(draft, given);
    const { asked } = todo.status === 'open' ? withAsker(todo, undefined, todo.author) : todo;
    return draft.create(todo, asked);
  });
  return draft.report(created);
}

function restored(
  draft: Draft,
  { status = 'open', paused, snoozedUntil, completedAt, ...fields }: Imported,
): StoredTodo {
  const { person, zone } = draft.access.caller;
  const todo = withFields({ ...BLANK, author: person }, fields, { list: draft.list.zone, caller: zone });
  if (status !== 'open') {
    // A report counts work by this time, so one that is missing or cannot be true stays unknown.
    const finished = Date.parse(completedAt ?? '');
    const isKnown = finished > 0 && finished <= draft.now.getTime();
    return { ...todo, status, completedAt: isKnown ? new Date(finished).toISOString() : null };
  }
  if (paused && todo.recurrence !== null) return { ...todo, paused };
  return snoozedUntil && new Date(snoozedUntil) > draft.now ? { ...todo, snoozedUntil } : todo;
}
