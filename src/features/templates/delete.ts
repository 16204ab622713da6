import { type Db, defineWorkflow, Refusal, type Workflow } from '../../index.ts';
import { named } from './run.ts';
import { deleteTemplate } from './store.ts';
import { localized, messages } from './wording.ts';

export function remove(db: Db): Workflow {
  return defineWorkflow<{ find: { name: string; id?: string }; delete: { name: string; id: string } }>({
    name: 'template.delete',
    version: 1,
    title: localized((t) => t.templates.deleteTitle),
    risk: 'destructive',
    start: 'find',
    states: {
      find: {
        label: localized((t) => t.step.read),
        async run(task, asked) {
          const { name, id } = await named(db, task, asked.name);
          // The button may be from before another template took the name.
          if (asked.id && asked.id !== id) throw new Refusal(messages(task.language).templates.replacedSince(name));
          return { next: 'delete', data: { name, id } };
        },
      },
      delete: {
        label: localized((t) => t.templates.deleteTitle),
        retry: { attempts: 3 },
        async run(task, { name, id }) {
          await deleteTemplate(db, task.person, id);
          return { done: messages(task.language).templates.deleted(name) };
        },
      },
    },
  });
}
