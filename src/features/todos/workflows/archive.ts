import { defineWorkflow, type Workflow } from '../../../index.ts';
import { callTodos } from '../call.ts';
import { receipt } from '../views/receipt.ts';
import { localized, messages } from '../wording/index.ts';

export const archive: Workflow = defineWorkflow<{ list: string | null }>({
  name: 'todo.archive',
  version: 1,
  title: localized((t) => t.title.archive),
  risk: 'write',
  tools: ['todos.archive'],
  start: 'archive',
  label: localized((t) => t.step.update),
  retry: { attempts: 3 },
  async run(task, { list }) {
    const t = messages(task.language);
    const change = await callTodos(task, 'archive', { list }, { label: t.title.archive });
    if (change.count > 0) return receipt(task, list, t.receipt.archived(change.count), change);
    return task.origin.timer ? null : t.problem.nothingToArchive;
  },
});
