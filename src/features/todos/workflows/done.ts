import { defineWorkflow, Refusal, type Workflow } from '../../../index.ts';
import { type Due, deadlineOf } from '../../../lib/time/due.ts';
import { callTodos } from '../call.ts';
import { titles } from '../views/describe.ts';
import { type Found, findTodos, numbersOf, type Target } from '../views/find.ts';
import { receipt } from '../views/receipt.ts';
import { localized, messages } from '../wording/index.ts';

interface States {
  find: Target & { occurrence?: Due };
  complete: { list: string | null; todos: Found[] };
}

export const done: Workflow = defineWorkflow<States>({
  name: 'todo.done',
  version: 1,
  title: localized((t) => t.title.done),
  risk: 'write',
  tools: ['todos.list', 'todos.complete'],
  start: 'find',
  states: {
    find: {
      label: localized((t) => t.step.find),
      repeatable: true,
      async run(task, { occurrence, ...target }) {
        const todos = await findTodos(task, target);
        const due = todos[0]?.due;
        const { zone } = task.person;
        // A missed occurrence has collapsed into a later one that is also past; that one may be completed in its place.
        const movedOn = occurrence && due && deadlineOf(due, zone) > deadlineOf(occurrence, zone);
        if (movedOn && deadlineOf(due, zone) > task.now)
          throw new Refusal(messages(task.language).problem.occurrencePassed);
        return { next: 'complete', data: { list: target.list, todos } };
      },
    },
    complete: {
      label: localized((t) => t.step.update),
      retry: { attempts: 3 },
      async run(task, { list, todos }) {
        const t = messages(task.language);
        const label = `${t.title.done}: ${titles(todos)}`;
        const change = await callTodos(task, 'complete', { list, numbers: numbersOf(todos) }, { label });
        const goesOn = change.count === 1 && change.todos[0]?.status === 'open';
        return {
          done: receipt(task, list, goesOn ? t.receipt.completedOnce : t.receipt.completed(change.count), change),
        };
      },
    },
  },
});
