import type { StoredTodo } from '../../../../servers/todos/contract/list.ts';
import type { TodoChange } from '../../../../servers/todos/contract/tools.ts';
import { type Part, type Reader, type Result, runButton } from '../../../index.ts';
import { messages } from '../wording/index.ts';
import { editButton, preview, sharedNote, titles } from './describe.ts';

/** Says what changed, from the rows that the server committed and from nothing else. */
export function receipt(
  reader: Reader,
  list: string | null,
  headline: string,
  { todos, count, change }: TodoChange,
  meant?: number[],
): Result {
  const t = messages(reader.language);
  const [first] = todos;
  const buttons = [
    ...(count === 1 && first?.status === 'open' ? [editButton(reader, list, first.number)] : []),
    ...(change ? [runButton(t.button.undo, 'todo.undo', { list, change })] : []),
  ];
  const parts: Part[] = [
    { kind: 'text', text: headline },
    ...preview(reader, todos, count, todos.length),
    ...sharedNote(reader, list),
    { kind: 'buttons', buttons },
  ];
  // "It" must never mean a part of what was touched.
  const numbers = meant ?? (count === todos.length ? [...new Set(stillMeant(todos))] : []);
  return {
    view: { summary: `${headline}: ${titles(todos)}`, parts },
    about: { list, numbers, change: change ?? undefined },
    shared: list !== null,
  };
}

/** Once an occurrence is gone, by a skip or an Undo, the thread is about its series again. */
function stillMeant(todos: StoredTodo[]): number[] {
  return todos.map(({ number, status, fromSeries }) => (status === 'deleted' ? (fromSeries ?? number) : number));
}

export function skipReceipt(reader: Reader, list: string | null, change: TodoChange): Result {
  const t = messages(reader.language).receipt;
  const [first] = change.todos;
  const wasLast = change.count === 1 && first?.skipped && first.recurrence;
  return receipt(reader, list, wasLast ? t.skippedLast : t.skipped(change.count), change);
}
