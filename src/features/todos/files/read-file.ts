import {
  MAX_DESCRIPTION_LENGTH,
  MAX_TITLE_LENGTH,
  type PortableTodo,
} from '../../../../servers/todos/contract/todo.ts';
import { giveWay } from '../../../lib/async/give-way.ts';
import { NOT_CALCULATED } from '../../../lib/documents/sheet-cells.ts';
import { binaryFormatOf } from '../../../lib/text/binary-format.ts';
import type { ReadingContext } from '../../../lib/time/reading.ts';
import type { ImportNote } from '../wording/import-notes.en.ts';
import type { ImportProblem } from '../wording/import-problems.en.ts';
import { itemsOf } from './apps.ts';
import { isTicked, readLink, splitTags, toTag, withinLimit } from './cells.ts';
import { MAX_IMPORT_BYTES } from './limits.ts';
import { Notes } from './notes.ts';
import { priorityReader } from './priority.ts';
import { onSheet, Unreadable } from './problems.ts';
import { reminderReader } from './reminder.ts';
import { ScheduleReader } from './schedule.ts';
import { isPaused, statusReader } from './status.ts';
import { readCsvTable, type Table } from './table.ts';
import { checkRowType, type Item } from './todoist.ts';
import { readWorkbookTables } from './workbook.ts';

export type ImportResult =
  | { ok: true; todos: PortableTodo[]; ignoredColumns: string[]; notes: ImportNote[] }
  | { ok: false; problems: ImportProblem[] };

/** More than a message can show; reading on would only take time. */
const MAX_PROBLEMS = 100;
const MAX_TAGS_LENGTH = 2000;
const FAILED_FORMULA = new RegExp(`^(${NOT_CALCULATED}|#(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!|#NAME\\?)$`);

/** A CSV file or a workbook. All or nothing: one bad row refuses the file. Each bad row gives its first problem. */
export async function readTodoFile(bytes: Uint8Array, context: ReadingContext): Promise<ImportResult> {
  try {
    if (bytes.length > MAX_IMPORT_BYTES) throw new Unreadable({ kind: 'too_large', limitBytes: MAX_IMPORT_BYTES });
    const notes = new Notes();
    const isWorkbook = binaryFormatOf(bytes, '') === 'spreadsheet';
    const tables = isWorkbook ? await readWorkbookTables(bytes, notes) : [await readCsvTable(bytes)];
    return await readTodos(tables, context, notes);
  } catch (error) {
    return { ok: false, problems: [problemOf(error)] };
  }
}

async function readTodos(tables: Table[], context: ReadingContext, notes: Notes): Promise<ImportResult> {
  const todos: PortableTodo[] = [];
  const problems: ImportProblem[] = [];
  for (const table of tables) {
    const items = await itemsOf(table, notes);
    const read = await todoReader({ ...table, rows: items.map(({ row }) => row) }, context, notes);
    if (table.sheet !== undefined) notes.add('sheets_read', { column: '', value: table.sheet }, String(items.length));
    for (const item of items) {
      await giveWay();
      try {
        todos.push(read(item));
      } catch (error) {
        if (problems.push(onSheet(problemOf(error), table.sheet)) === MAX_PROBLEMS) return { ok: false, problems };
      }
    }
  }
  if (problems.length > 0) return { ok: false, problems };
  if (todos.length === 0) return { ok: false, problems: [{ kind: 'no_todos' }] };
  const ignoredColumns = [...new Set(tables.flatMap((table) => table.ignoredColumns))];
  return { ok: true, todos, ignoredColumns, notes: notes.all() };
}

async function todoReader(table: Table, context: ReadingContext, notes: Notes): Promise<(item: Item) => PortableTodo> {
  const dates = await ScheduleReader.of(table.rows, context, notes);
  const readPriority = priorityReader(table, notes);
  const readStatus = statusReader(table, dates, notes);
  const readReminder = reminderReader(table, dates, notes, context);

  return ({ row, title, tags, notes: comments }) => {
    const leftOver = row.leftOver();
    if (leftOver) throw new Unreadable({ kind: 'extra_cells', row: row.number, value: leftOver });
    const failed = table.hasFormulas && row.find(FAILED_FORMULA);
    if (failed)
      throw new Unreadable({ kind: failed.value === NOT_CALCULATED ? 'not_calculated' : 'bad_formula', ...failed });
    checkRowType(row);
    if (!title) throw new Unreadable({ kind: 'missing_title', row: row.number, column: row.text('title').column });

    const description = row.text('description');
    const paragraphs = [description.value, ...comments].filter(Boolean);
    const todo = {
      title: withinLimit({ ...row.text('title'), value: title.replace(/\n+/g, ' ') }, MAX_TITLE_LENGTH),
      description: withinLimit({ ...description, value: paragraphs.join('\n\n') }, MAX_DESCRIPTION_LENGTH),
      priority: readPriority(row.filled('priority')),
      ...dates.read(row),
      tags: [...new Set([...tags, ...splitTags(withinLimit(row.text('tags'), MAX_TAGS_LENGTH))].map(toTag))].filter(
        Boolean,
      ),
      ...readStatus(row),
      link: readLink(row.filled('link')),
    };
    if (todo.status !== 'open') return todo;
    return {
      ...todo,
      ...readReminder(row, todo),
      ...(todo.recurrence && isPaused(row) && { paused: true }),
      ...(isTicked(row.filled('alsoArchive')) && { alsoArchive: true }),
    };
  };
}

function problemOf(error: unknown): ImportProblem {
  if (error instanceof Unreadable) return error.problem;
  throw error;
}
