import type { Db } from '../../core/database/schema.ts';
import { Refusal } from '../../core/errors.ts';
import { defineWorkflow } from '../../core/tasks/define-workflow.ts';
import type { Workflow } from '../../core/types/workflow.ts';
import { messages, worded } from '../../core/wording/index.ts';
import { named } from './run.ts';
import { deleteTemplate } from './store.ts';

export function remove(db: Db): Workflow {
  return defineWorkflow<{ find: { name: string; id?: string }; delete: { name: string; id: string } }>({
    name: 'template.delete',
    version: 1,
    title: worded((t) => t.templates.deleteTitle),
    risk: 'destructive',
    start: 'find',
    states: {
      find: {
        label: worded((t) => t.step.read),
        async run(task, asked) {
          const { name, id } = await named(db, task, asked.name);
          // The button may be from before another template took the name.
          if (asked.id && asked.id !== id) throw new Refusal(messages(task.language).templates.replacedSince(name));
          return { next: 'delete', data: { name, id } };
        },
      },
      delete: {
        label: worded((t) => t.templates.deleteTitle),
        retry: { attempts: 3 },
        async run(task, { name, id }) {
          await deleteTemplate(db, task.person, id);
          return { done: messages(task.language).templates.deleted(name) };
        },
      },
    },
  });
}
