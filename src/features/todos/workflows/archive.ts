import { defineWorkflow } from '../../../core/tasks/define-workflow.ts';
import type { Workflow } from '../../../core/types/workflow.ts';
import { messages, worded } from '../../../core/wording/index.ts';
import { callTodos } from '../call.ts';
import { receipt } from '../views/receipt.ts';

export const archive: Workflow = defineWorkflow<{ archive: { list: string | null } }>({
  name: 'todo.archive',
  version: 1,
  title: worded((t) => t.title.archive),
  risk: 'write',
  tools: ['todos.archive'],
  start: 'archive',
  states: {
    archive: {
      label: worded((t) => t.step.update),
      retry: { attempts: 3 },
      async run(task, { list }) {
        const t = messages(task.language);
        const change = await callTodos(task, 'archive', { list }, { label: t.title.archive });
        if (change.count > 0) return { done: receipt(task, list, t.receipt.archived(change.count), change) };
        return { done: task.origin.timer ? null : t.problem.nothingToArchive };
      },
    },
  },
});
