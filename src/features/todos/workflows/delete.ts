import { defineWorkflow, type Workflow } from '../../../index.ts';
import { callTodos } from '../call.ts';
import type { SeriesScope } from '../language/reading.ts';
import { preview, titles } from '../views/describe.ts';
import { type Found, findTodos, numbersOf, seriesScope, type Target } from '../views/find.ts';
import { receipt } from '../views/receipt.ts';
import { localized, messages } from '../wording/index.ts';

interface States {
  find: Target & { scope?: SeriesScope };
  delete: { list: string | null; todos: Found[] };
  skip: { list: string | null; todos: Found[] };
}

export const remove: Workflow = defineWorkflow<States>({
  name: 'todo.delete',
  version: 1,
  title: localized((t) => t.title.delete),
  risk: 'destructive',
  tools: ['todos.list', 'todos.delete', 'todos.skip'],
  start: 'find',
  states: {
    find: {
      label: localized((t) => t.step.find),
      repeatable: true,
      async run(task, { scope: said, ...target }) {
        const todos = await findTodos(task, target);
        // Among several, a series goes whole. The approval shows that it repeats.
        const scope = todos.length === 1 ? await seriesScope(task, todos, said) : 'all';
        return { next: scope === 'one' ? 'skip' : 'delete', data: { list: target.list, todos } };
      },
    },
    delete: {
      label: localized((t) => t.step.delete),
      retry: { attempts: 3 },
      async run(task, { list, todos }) {
        const t = messages(task.language);
        const question = t.question.delete(todos.length);
        const view = {
          summary: `${question} ${titles(todos)}`,
          parts: [{ kind: 'text' as const, text: question }, ...preview(task, todos, todos.length, 20)],
        };
        const approval = { view, approve: t.button.delete, reject: t.button.cancel, danger: true };
        const label = `${t.title.delete}: ${titles(todos)}`;
        const change = await callTodos(task, 'delete', { list, numbers: numbersOf(todos) }, { label, approval });
        return { done: receipt(task, list, t.receipt.deleted(change.count), change) };
      },
    },
    // Dropping one occurrence deletes nothing: the series moves on.
    skip: {
      label: localized((t) => t.step.update),
      retry: { attempts: 3 },
      async run(task, { list, todos }) {
        const t = messages(task.language);
        const label = `${t.title.skip}: ${titles(todos)}`;
        const change = await callTodos(task, 'skip', { list, numbers: numbersOf(todos) }, { label });
        return { done: receipt(task, list, t.receipt.skipped(change.count), change) };
      },
    },
  },
});
