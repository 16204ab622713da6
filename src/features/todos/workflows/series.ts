import { defineWorkflow, type Workflow } from '../../../index.ts';
import { callTodos } from '../call.ts';
import { titles } from '../views/describe.ts';
import { type Found, findTodos, numbersOf, openOccurrences, seriesBehind, type Target } from '../views/find.ts';
import { receipt, skipReceipt } from '../views/receipt.ts';
import { localized, messages } from '../wording/index.ts';

const RECEIPTS = { pause: 'paused', resume: 'resumed' } as const;

/** Skipping, pausing and resuming a repeating to-do are one process. */
function changeSeries(verb: 'skip' | keyof typeof RECEIPTS): Workflow {
  return defineWorkflow<{ find: Target; change: { list: string | null; todos: Found[]; meant?: number[] } }>({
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
        async run(task, target) {
          const { list } = target;
          const named = await findTodos(task, target);
          // An occurrence that was moved is itself the one to skip, until it is done.
          const isOwn = verb === 'skip' && named.every(({ status }) => status === 'open');
          const todos = isOwn ? named : await seriesBehind(task, list, named);
          return { next: 'change', data: { list, todos, meant: openOccurrences(named) } };
        },
      },
      change: {
        label: localized((t) => t.step.update),
        retry: { attempts: 3 },
        async run(task, { list, todos, meant }) {
          const t = messages(task.language);
          const target = { list, numbers: numbersOf(todos) };
          const options = { label: `${t.title[verb]}: ${titles(todos)}` };
          const change =
            verb === 'skip'
              ? await callTodos(task, 'skip', target, options)
              : await callTodos(task, 'pause', { ...target, paused: verb === 'pause' }, options);
          if (verb === 'skip') return { done: skipReceipt(task, list, change) };
          return { done: receipt(task, list, t.receipt[RECEIPTS[verb]](change.count), change, meant) };
        },
      },
    },
  });
}

export const skip: Workflow = changeSeries('skip');
export const pause: Workflow = changeSeries('pause');
export const resume: Workflow = changeSeries('resume');
