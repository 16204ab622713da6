import { defineWorkflow, type Workflow } from '../../../index.ts';
import { callTodos } from '../call.ts';
import { titles } from '../views/describe.ts';
import { type Found, findTodos, numbersOf, type Target } from '../views/find.ts';
import { receipt } from '../views/receipt.ts';
import { localized, messages } from '../wording/index.ts';

const RECEIPTS = { skip: 'skipped', pause: 'paused', resume: 'resumed' } as const;

/** Skipping, pausing and resuming a repeating to-do are one process. */
function changeSeries(verb: keyof typeof RECEIPTS): Workflow {
  return defineWorkflow<{ find: Target; change: { list: string | null; todos: Found[] } }>({
    name: `todo.${verb}`,
    version: 1,
    title: localized((t) => t.title[verb]),
    risk: 'write',
    tools: ['todos.list', verb === 'skip' ? 'todos.skip' : 'todos.pause'],
    start: 'find',
    states: {
      find: {
        label: localized((t) => t.step.find),
        repeatable: true,
        run: async (task, target) => ({
          next: 'change',
          data: { list: target.list, todos: await findTodos(task, target) },
        }),
      },
      change: {
        label: localized((t) => t.step.update),
        retry: { attempts: 3 },
        async run(task, { list, todos }) {
          const t = messages(task.language);
          const target = { list, numbers: numbersOf(todos) };
          const options = { label: `${t.title[verb]}: ${titles(todos)}` };
          const change =
            verb === 'skip'
              ? await callTodos(task, 'skip', target, options)
              : await callTodos(task, 'pause', { ...target, paused: verb === 'pause' }, options);
          return { done: receipt(task, list, t.receipt[RECEIPTS[verb]](change.count), change) };
        },
      },
    },
  });
}

export const skip: Workflow = changeSeries('skip');
export const pause: Workflow = changeSeries('pause');
export const resume: Workflow = changeSeries('resume');
