import type { StoredTodo } from '../../../servers/todos/contract/list.ts';
import { type PortableTodo, TODO_STATUSES } from '../../../servers/todos/contract/todo.ts';
import { MAX_TODOS_PER_CALL } from '../../../servers/todos/contract/tools.ts';
import type { Reader } from '../../index.ts';
import { mapGivingWay } from '../../lib/async/give-way.ts';
import { inZone } from '../../lib/time/due.ts';
import { countedFrom } from '../../lib/time/recurrence.ts';
import { callTodos } from './call.ts';

/** The reader's whole list, as it leaves in an export. */
export async function everyTodo(reader: Reader): Promise<(PortableTodo & { id: string })[]> {
  const { workspace, id, zone } = reader.person;
  const todos: (PortableTodo & { id: string })[] = [];
  const limit = MAX_TODOS_PER_CALL;
  for (const status of TODO_STATUSES) {
    for (let offset = 0, more = true; more; offset += limit) {
      const page = (await callTodos(reader, 'list', { filter: { status }, offset, limit })).todos;
      await mapGivingWay(page, (todo) =>
        todos.push({
          ...todo,
          status,
          recurrence: remainingRule(todo, zone),
          snoozedUntil: todo.snoozedUntil && new Date(todo.snoozedUntil) > reader.now ? todo.snoozedUntil : null,
          id: `${workspace}-${id}-${todo.number}`,
        }),
      );
      more = page.length === limit;
    }
  }
  return todos;
}

/** Elsewhere the series starts at its current occurrence. */
export function remainingRule({ recurrence, seriesStart, due }: StoredTodo, zone: string): string | null {
  if (!recurrence || !seriesStart || !due) return recurrence;
  return countedFrom({ rule: recurrence, start: seriesStart, zone }, inZone(due, zone).toJSDate());
}
