import {
  MAX_DESCRIPTION_LENGTH,
  MAX_TITLE_LENGTH,
  type PortableTodo,
} from '../../../../servers/todos/contract/todo.ts';
import { giveWay } from '../../../lib/async/give-way.ts';
import type { ReadingContext } from '../../../lib/time/reading.ts';
import type { ImportProblem } from '../wording/import-problems.en.ts';
import { readLink, readPriority, readStatus, splitTags, toTag, withinLimit } from './cells.ts';
import { Unreadable } from './problems.ts';
import { ScheduleReader } from './schedule.ts';
import { readTable, type Table } from './table.ts';
import { checkRowType, type Item, todoistItems } from './todoist.ts';

export type ImportResult =
  { ok: true; todos: PortableTodo[]; ignoredColumns: string[] } | { ok: false; problems: ImportProblem[] };

/** More than a message can show; reading on would only take time. */
const MAX_PROBLEMS = 100;
const MAX_TAGS_LENGTH = 2000;

/** All or nothing: one bad row refuses the file. Each bad row gives its first problem. */
export async function readTodoCsv(bytes: Uint8Array, context: ReadingContext): Promise<ImportResult> {
  try {
    return await readTodos(await readTable(bytes), context);
  } catch (error) {
    return { ok: false, problems: [problemOf(error)] };
  }
}

async function readTodos({ rows, isTodoist, ignoredColumns }: Table, context: ReadingContext): Promise<ImportResult> {
  const items: Item[] = isTodoist
    ? await todoistItems(rows)
    : rows.map((row) => ({ row, title: row.text('title').value, tags: [], notes: [] }));
  if (items.length === 0) return { ok: false, problems: [{ kind: 'no_todos' }] };

  const schedules = await ScheduleReader.of(
    items.map(({ row }) => row),
    context,
  );
  const todos: PortableTodo[] = [];
  const problems: ImportProblem[] = [];
  for (const item of items) {
    await giveWay();
    try {
      todos.push(readTodo(item, schedules, isTodoist));
    } catch (error) {
      if (problems.push(problemOf(error)) === MAX_PROBLEMS) break;
    }
  }
  return problems.length > 0 ? { ok: false, problems } : { ok: true, todos, ignoredColumns };
}

function readTodo({ row, title, tags, notes }: Item, schedules: ScheduleReader, isTodoist: boolean): PortableTodo {
  const leftOver = row.leftOver();
  if (leftOver) throw new Unreadable({ kind: 'extra_cells', row: row.number, value: leftOver });
  checkRowType(row);
  if (!title) throw new Unreadable({ kind: 'missing_title', row: row.number, column: row.text('title').column });

  const description = row.text('description');
  const paragraphs = [description.value, ...notes].filter(Boolean);
  return {
    title: withinLimit({ ...row.text('title'), value: title.replace(/\n+/g, ' ') }, MAX_TITLE_LENGTH),
    description: withinLimit({ ...description, value: paragraphs.join('\n\n') }, MAX_DESCRIPTION_LENGTH),
    priority: readPriority(row.filled('priority'), isTodoist),
    ...schedules.read(row),
    tags: [...new Set([...tags, ...splitTags(withinLimit(row.text('tags'), MAX_TAGS_LENGTH))].map(toTag))].filter(
      Boolean,
    ),
    status: readStatus(row.filled('status'), row.filled('done')),
    link: readLink(row.filled('link')),
  };
}

function problemOf(error: unknown): ImportProblem {
  if (error instanceof Unreadable) return error.problem;
  throw error;
}
