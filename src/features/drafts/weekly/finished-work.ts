import type { StoredTodo } from '../../../../servers/todos/contract/list.ts';
import { MAX_TODOS_PER_CALL } from '../../../../servers/todos/contract/tools.ts';
import type { Reader } from '../../../index.ts';
import { type Db, summariseTasks, workflowsUpTo } from '../../../index.ts';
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

export interface FinishedTask {
  title: string;
  summary: string;
}

/** Oldest first. Keeping house is not work to report, and to-dos have their own section. */
export async function finishedTasks(
  db: Db,
  { person, workflows }: Reader,
  { from, to }: { from: Date; to: Date },
): Promise<FinishedTask[]> {
  const tasks = await summariseTasks(db, {
    workspace: person.workspace,
    person: person.id,
    statuses: ['done'],
    except: workflowsUpTo(workflows, 'chore'),
    touchedSince: from,
    touchedBefore: to,
    oldestFirst: true,
  });
  return tasks.flatMap(({ title, summary }) => (title !== null && summary !== null ? { title, summary } : []));
}
