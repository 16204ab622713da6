import type { StoredTodo } from '../../../../servers/todos/contract/list.ts';
import { MAX_TODOS_PER_CALL } from '../../../../servers/todos/contract/tools.ts';
import type { Reader } from '../../../core/types/workflow.ts';
import { callTodos } from '../../todos/call.ts';

const FIRST_PAGE = 200;

export interface Period {
  from: Date;
  to: Date;
}

/** Oldest first. Archived ones count too. */
export async function finishedTodos(reader: Reader, { from, to }: Period): Promise<StoredTodo[]> {
  const finishedAt = ({ completedAt }: StoredTodo): number => Date.parse(completedAt ?? '');
  const found: StoredTodo[] = [];
  for (const status of ['done', 'archived'] as const) {
    // They come latest first, so the first one before the period ends the search.
    for (let offset = 0, limit = FIRST_PAGE; ; offset += limit, limit = MAX_TODOS_PER_CALL) {
      const { todos } = await callTodos(reader, 'list', { filter: { status }, offset, limit });
      found.push(...todos.filter((todo) => finishedAt(todo) >= from.getTime() && finishedAt(todo) < to.getTime()));
      if (todos.length < limit || todos.some((todo) => finishedAt(todo) < from.getTime())) break;
    }
  }
  return found.sort((a, b) => finishedAt(a) - finishedAt(b) || a.number - b.number);
}
