import { isDeepStrictEqual } from 'node:util';
import type { NewTodo, TodoChange, TodoEdit } from '../../../servers/todos/contract/tools.ts';
import {
  DOT,
  type Effect,
  listSubjectOf,
  type Part,
  type Quoted,
  type Reader,
  type Result,
  runButton,
  type StepContext,
  type Thing,
  type ToolArguments,
  type ToolCall,
  when,
} from '../../index.ts';
import { callTodos } from './call.ts';
import { type Describable, fullItem, item } from './views/describe.ts';
import { receipt } from './views/receipt.ts';
import { messages } from './wording/index.ts';

// How an agent's calls of the to-do tools are completed, joined, shown for approval, and reported.

/** More would not fit into one form, so they are approved as a whole. */
const MAX_ROWS = 50;
/** A button's value holds 2,000 characters. */
const MAX_UNDONE = 20;

/** By tool: its list of items, and the keys of its title and its receipt. */
const WRITES = {
  'todos.add': { list: 'todos', title: 'add', receipt: 'added' },
  'todos.edit': { list: 'edits', title: 'edit', receipt: 'edited' },
  'todos.complete': { list: 'numbers', title: 'done', receipt: 'completed' },
  'todos.skip': { list: 'numbers', title: 'skip', receipt: 'skipped' },
  'todos.snooze': { list: 'numbers', title: 'snooze', receipt: 'snoozed' },
  'todos.delete': { list: 'numbers', title: 'delete', receipt: 'deleted' },
} as const;

function writeOf(tool: string): (typeof WRITES)[keyof typeof WRITES] | undefined {
  return Object.hasOwn(WRITES, tool) ? WRITES[tool as keyof typeof WRITES] : undefined;
}

/** As with no model, new to-dos link to the message that was forwarded. Of several, only the model knows which. */
export function linkedToForward(tool: string, args: ToolArguments, quoted: Quoted[]): ToolArguments {
  const [forward, another] = quoted.filter(({ kind }) => kind === 'message');
  if (tool !== 'todos.add' || !forward?.link || another) return args;
  return { ...args, todos: (args.todos as NewTodo[]).map((todo) => ({ ...todo, link: todo.link || forward.link })) };
}

/** Two calls that differ only in their items, as one: so they get one receipt and one Undo. Otherwise null. */
export function joinTodoCalls(tool: string, first: ToolArguments, second: ToolArguments): ToolArguments | null {
  const { list } = writeOf(tool) ?? {};
  if (!list || !isDeepStrictEqual({ ...first, [list]: null }, { ...second, [list]: null })) return null;
  const items = [first[list], second[list]].flat();
  return { ...first, [list]: [...new Map(items.map((item) => [JSON.stringify(item), item])).values()] };
}

/** The to-dos themselves, where the arguments have only their numbers. Null for another tool. */
export async function showTodoWrite(
  reader: Reader,
  { tool, args }: ToolCall,
): Promise<{ title: string; rows: { name: string; parts: Part[] }[]; list: string } | null> {
  const write = writeOf(tool);
  const items = write && (args[write.list] as (NewTodo | TodoEdit | number)[]);
  if (!write || !items || items.length > MAX_ROWS) return null;
  const t = messages(reader.language);
  const list = listOf(reader, args);
  const numbers = items.flatMap((item) => (typeof item === 'number' ? item : 'number' in item ? item.number : []));
  const found =
    numbers.length > 0 ? await callTodos(reader, 'list', { list, filter: { numbers }, limit: MAX_ROWS }) : null;
  const rows = items.map((given) => {
    const number = typeof given === 'number' ? given : 'number' in given ? given.number : null;
    const stored = found?.todos.find((todo) => todo.number === number);
    const after = {
      title: `#${number}`,
      ...stored,
      ...(typeof given === 'number' ? {} : given),
      remindAt: undefined,
    } as Describable;
    const notes = typeof given === 'object' && given.description;
    // An approval shows all that is written.
    const shown = fullItem(reader, { ...after, description: '' } as Describable);
    const before: Part[] = stored && tool === 'todos.edit' ? [item(reader, stored), { kind: 'note', text: '↓' }] : [];
    return { name: after.title, parts: [...before, shown, ...(notes ? [{ kind: 'note', text: notes } as const] : [])] };
  });
  const about = [
    tool === 'todos.add' ? t.title.addSeveral : t.title[write.title],
    typeof args.until === 'string' && `${t.todo.snoozed(when(reader, args.until))} (${reader.person.zone})`,
    list && t.todo.onList(`<#${list}>`),
  ];
  return { title: about.filter(Boolean).join(DOT), rows, list: write.list };
}

/** The usual receipt, with Undo. Null for another tool, or a call that made no change. */
export function receiptOfTodoWrite(reader: Reader, { tool, args, status, result }: Effect): Result | null {
  const write = writeOf(tool);
  const change = status === 'done' && (result?.output as TodoChange | null);
  return write && change
    ? receipt(reader, listOf(reader, args), messages(reader.language).receipt[write.receipt](change.count), change)
    : null;
}

/** Null for the person's own list. */
export function listOf({ person }: Reader, { list }: ToolArguments): string | null {
  return typeof list === 'string' && list !== person.id ? list : null;
}

/** One receipt for all of a task's changes to to-dos, whose one Undo reverses them all. */
export function receiptOfTodoWrites(task: StepContext): Result | null {
  const receipts = task.effects().flatMap((effect) => receiptOfTodoWrite(task, effect) ?? []);
  if (receipts.length <= 1) return receipts[0] ?? null;
  const changes = receipts
    .flatMap(({ about }) => listSubjectOf(about) ?? [])
    .flatMap(({ list, change }) => (change ? { list, change } : []));
  const input = { ...changes.at(-1), earlier: changes.slice(0, -1) };
  const undo = changes.length > 0 && changes.length <= MAX_UNDONE;
  const parts: Part[] = [
    ...receipts.flatMap(({ view }) => view.parts.filter(({ kind }) => kind !== 'buttons')),
    { kind: 'buttons', buttons: undo ? [runButton(messages(task.language).button.undo, 'todo.undo', input)] : [] },
  ];
  const about: Thing = { kind: 'task', id: task.id, verbs: undo ? { undo: { workflow: 'todo.undo', input } } : {} };
  return { view: { summary: receipts.map(({ view }) => view.summary).join('. '), parts }, about };
}
