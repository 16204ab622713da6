import type { StoredTodo } from '../../../../servers/todos/contract/list.ts';
import { defineWorkflow, type Workflow } from '../../../index.ts';
import { callTodos } from '../call.ts';
import { receipt } from '../views/receipt.ts';
import { localized, messages } from '../wording/index.ts';

type Change = { list: string | null; change?: string };

/** `earlier` are further changes of the same receipt, oldest first. */
export const undo: Workflow = defineWorkflow<Change & { earlier?: Change[] }>({
  name: 'todo.undo',
  version: 1,
  title: localized((t) => t.title.undo),
  risk: 'write',
  tools: ['todos.undo'],
  start: 'undo',
  label: localized((t) => t.step.update),
  retry: { attempts: 3 },
  async run(task, { list, change, earlier = [] }) {
    const t = messages(task.language);
    const undone = await callTodos(task, 'undo', { list, change }, { label: t.title.undo });
    for (const other of earlier.toReversed()) {
      const { todos, count } = await callTodos(task, 'undo', other, { label: t.title.undo });
      const isNew = ({ number }: StoredTodo): boolean => !todos.some((todo) => todo.number === number);
      const kept = undone.todos.filter(isNew);
      Object.assign(undone, {
        todos: [...todos, ...kept],
        count: undone.count + count - (undone.todos.length - kept.length),
      });
    }
    const result = receipt(task, list, t.receipt.undone(undone.count), undone);
    // A second "undo" in the thread must mean this change again, not an unrelated one.
    return { ...result, about: result.about && { ...result.about, change } };
  },
});
