import { stringify } from 'csv-stringify/sync';
import type { PortableTodo } from '../../../../servers/todos/contract/todo.ts';
import { mapGivingWay } from '../../../lib/async/give-way.ts';
import { type Due, hasTime, inZone, toDue } from '../../../lib/time/due.ts';
import { guardFormulas } from './formula-guard.ts';
import { reminderCell } from './reminder.ts';

const HEADER = [
  'Title',
  'Description',
  'Due',
  'Time zone',
  'Repeat',
  'Priority',
  'Tags',
  'Status',
  'Link',
  'Reminder',
  'Snoozed until',
  'Paused',
  'Completed at',
  'Archives finished',
];

export async function writeTodoCsv(todos: PortableTodo[], zone: string): Promise<Buffer> {
  const options = { record_delimiter: 'windows', quoted_match: /[;\t\r\n]/ } as const;
  const lines = await mapGivingWay(todos, (todo) =>
    stringify([cellsOf(todo, zone).map((cell) => guardFormulas(cell.trim()))], options),
  );
  // Without the byte-order mark, Excel reads UTF-8 in the system's code page and garbles Chinese.
  return Buffer.concat([stringify([HEADER], { ...options, bom: true }), ...lines].map((line) => Buffer.from(line)));
}

function cellsOf(todo: PortableTodo, zone: string): string[] {
  const isOpen = todo.status === 'open';
  return [
    todo.title,
    todo.description,
    todo.due ? dueCell(todo.due, zone) : '',
    [todo.due, todo.snoozedUntil, todo.completedAt].some((it) => it && hasTime(it)) ? zone : '',
    todo.recurrence ?? '',
    todo.priority,
    todo.tags.join(', '),
    todo.status,
    todo.link ?? '',
    isOpen ? reminderCell(todo) : '',
    todo.snoozedUntil ? dueCell(todo.snoozedUntil, zone) : '',
    todo.paused ? 'yes' : '',
    todo.completedAt ? dueCell(todo.completedAt, zone) : '',
    isOpen && todo.alsoArchive ? 'yes' : '',
  ];
}

/** Spreadsheets take a time for a date only without an offset, so one is written only where the meaning needs it. */
function dueCell(due: Due, zone: string): string {
  if (!hasTime(due)) return due;
  const local = inZone(due, zone);
  const full = toDue(local);
  // A bare midnight reads back as a whole day, and an hour comes twice when the clocks go back.
  if (full.includes('T00:00:00') || local.getPossibleOffsets().length > 1) return full;
  return full.slice(0, local.second === 0 ? 16 : 19).replace('T', ' ');
}
