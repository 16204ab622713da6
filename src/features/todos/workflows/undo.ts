import { defineWorkflow } from '../../../core/tasks/define-workflow.ts';
import type { Workflow } from '../../../core/types/workflow.ts';
import { messages, worded } from '../../../core/wording/index.ts';
import { callTodos } from '../call.ts';
import { receipt } from '../views/receipt.ts';

export const undo: Workflow = defineWorkflow<{ undo: { list: string | null; change?: string } }>({
  name: 'todo.undo',
  version: 1,
  title: worded((t) => t.title.undo),
  risk: 'write',
  tools: ['todos.undo'],
  start: 'undo',
  states: {
    undo: {
      label: worded((t) => t.step.update),
      retry: { attempts: 3 },
      async run(task, { list, change }) {
        const t = messages(task.language);
        const undone = await callTodos(task, 'undo', { list, change }, { label: t.title.undo });
        const result = receipt(task, list, t.receipt.undone(undone.count), undone);
        // A second "undo" in the thread must mean this change again, not an unrelated one.
        return { done: { ...result, about: result.about && { ...result.about, change } } };
      },
    },
  },
});
