import { sql } from 'kysely';
import type { StoredTodo } from '../../../../servers/todos/contract/list.ts';
import { MAX_TODOS_PER_CALL } from '../../../../servers/todos/contract/tools.ts';
import type { Reader } from '../../../index.ts';
import { type Db, summariseTasks, workflowsUpTo } from '../../../index.ts';
import { callTodos } from '../../todos/call.ts';

const FIRST_PAGE = 200;
/** Without a title of its own, such a task tells a reader only the name of a tool. */
const SINGLE_CALLS = ['tool', 'alias'];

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

/** Oldest first. Looking something up and keeping house are not work to report, and to-dos have their own section. */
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
  const named = tasks.filter(({ workflow, titled }) => titled || !SINGLE_CALLS.includes(workflow ?? ''));
  const changed = await thoseThatWrote(
    db,
    named.map(({ id }) => id),
  );
  return named.flatMap(({ id, title, summary }) =>
    changed.has(id) && title !== null && summary !== null ? { title, summary } : [],
  );
}

async function thoseThatWrote(db: Db, taskIds: string[]): Promise<Set<string>> {
  const rows = await db
    .selectFrom('effects')
    .select('taskId')
    .distinct()
    .where(sql<boolean>`task_id = any(${taskIds}::uuid[])`)
    .where('status', 'in', ['done', 'assumed'])
    .where('tool', 'not like', 'todos.%')
    .execute();
  return new Set(rows.map(({ taskId }) => taskId));
}
