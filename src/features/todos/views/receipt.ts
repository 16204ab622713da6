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
  const numbers = count === todos.length ? todos.map(({ number }) => number) : [];
  return {
    view: { summary: `${headline}: ${titles(todos)}`, parts },
    about: { list, numbers, change: change ?? undefined },
    shared: list !== null,
  };
}
