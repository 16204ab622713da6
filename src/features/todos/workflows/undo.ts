import { defineWorkflow, type Workflow } from '../../../index.ts';
import { callTodos } from '../call.ts';
import { receipt } from '../views/receipt.ts';
import { localized, messages } from '../wording/index.ts';

export const undo: Workflow = defineWorkflow<{ list: string | null; change?: string }>({
  name: 'todo.undo',
  version: 1,
  title: localized((t) => t.title.undo),
  risk: 'write',
  tools: ['todos.undo'],
  start: 'undo',
  label: localized((t) => t.step.update),
  retry: { attempts: 3 },
  async run(task, { list, change }) {
    const t = messages(task.language);
    const undone = await callTodos(task, 'undo', { list, change }, { label: t.title.undo });
    const result = receipt(task, list, t.receipt.undone(undone.count), undone);
    // A second "undo" in the thread must mean this change again, not an unrelated one.
    return { ...result, about: result.about && { ...result.about, change } };
  },
});
