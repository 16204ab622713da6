import { defineWorkflow, Refusal, type Workflow } from '../../../index.ts';
import { callTodos } from '../call.ts';
import type { SeriesScope } from '../language/reading.ts';
import { preview, titles } from '../views/describe.ts';
import {
  type Found,
  findTodos,
  numbersOf,
  seriesBehind,
  seriesScope,
  type Target,
  withOccurrences,
} from '../views/find.ts';
import { receipt, skipReceipt } from '../views/receipt.ts';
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
        const { list } = target;
        const todos = await findTodos(task, target);
        // Among several, a series goes whole. The approval shows that it repeats.
        if (todos.length > 1 && said !== 'repeat') return { next: 'delete', data: { list, todos } };
        const series = await seriesBehind(task, list, todos);
        const repeats = series.every(({ recurrence }) => recurrence);
        if (said === 'repeat') {
          if (!repeats) throw new Refusal(messages(task.language).problem.not_repeating);
          return { next: 'delete', data: { list, todos: series } };
        }
        if ((await seriesScope(task, series, said)) === 'all')
          return { next: 'delete', data: { list, todos: withOccurrences(series, todos) } };
        return { next: todos[0]?.recurrence ? 'skip' : 'delete', data: { list, todos } };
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
        return { done: skipReceipt(task, list, change) };
      },
    },
  },
});
