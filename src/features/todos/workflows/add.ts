import { MAX_LIST_TAGS } from '../../../../servers/todos/contract/todo.ts';
import type { NewTodo, TodoChange } from '../../../../servers/todos/contract/tools.ts';
import { type Db, defineWorkflow, Refusal, type Result, type StepContext, type Workflow } from '../../../index.ts';
import { callTodos } from '../call.ts';
import { titles } from '../views/describe.ts';
import { type Drafted, notifiedBy, settleDrafts } from '../views/drafts.ts';
import { receipt } from '../views/receipt.ts';
import { sourceOf } from '../views/source.ts';
import { localized, messages } from '../wording/index.ts';

interface States {
  understand: Drafted & { list?: string | null; alsoArchive?: boolean; notify?: string[] };
  check: { list: string | null; todos: NewTodo[] };
  create: { list: string | null; todos: NewTodo[] };
  remind: { list: string | null; added: TodoChange };
}

export const add = (db: Db): Workflow =>
  defineWorkflow<States>({
    name: 'todo.add',
    version: 1,
    title: localized((t) => t.title.add),
    risk: 'write',
    tools: ['todos.add'],
    start: 'understand',
    states: {
      understand: {
        label: localized((t) => t.step.understand),
        repeatable: true,
        async run(task, { list = null, alsoArchive = false, notify = [], ...drafted }) {
          const settled = await settleDrafts(task, drafted, await sourceOf(db, task, drafted));
          const notified = notifiedBy(settled, notify);
          if (notified.reduce((sum, { length }) => sum + length, 0) > MAX_LIST_TAGS)
            throw new Refusal(messages(task.language).problem.listTooLarge);
          const todos = settled.map((todo, index) => ({ ...todo, alsoArchive, notify: notified[index] }));
          return { next: 'check', data: { list, todos } };
        },
      },
      check: {
        label: localized((t) => t.step.check),
        repeatable: true,
        retry: { attempts: 3 },
        async run(task, data) {
          const { list } = data;
          const { problem } = messages(task.language);
          const heardThere = task.origin.via === 'message' && task.origin.channel === list;
          if (list && !heardThere) {
            if (!(await task.chat.canPost(list))) throw new Refusal(problem.inviteMe(`<#${list}>`));
            if (!(await task.chat.isMember(task.person.id, list))) throw new Refusal(problem.not_a_member);
          }
          return { next: 'create', data };
        },
      },
      create: {
        label: localized((t) => t.step.create),
        repeatable: true,
        retry: { attempts: 3 },
        async run(task, { list, todos }) {
          const label = `${messages(task.language).title.add}: ${titles(todos)}`;
          const added = await callTodos(task, 'add', { list, todos }, { label });
          // The server returns only the first of many.
          const reminds =
            added.todos.some(({ remindAt }) => remindAt) || todos.slice(added.todos.length).some(({ due }) => due);
          return reminds ? { next: 'remind', data: { list, added } } : reported(task, { list, added });
        },
      },
      // The server commits the reminder with the to-do, so no crash can leave one without the other. This reports it.
      remind: {
        label: localized((t) => t.step.setReminder),
        repeatable: true,
        run: reported,
      },
    },
  });

function reported(task: StepContext, { list, added }: States['remind']): { done: Result } {
  return { done: receipt(task, list, messages(task.language).receipt.added(added.count), added) };
}
