import type { NewTodo } from '../../../../servers/todos/contract/tools.ts';
import { defineWorkflow, Refusal, type Workflow } from '../../../index.ts';
import { preview, titles } from '../views/describe.ts';
import { type Drafted, settleDrafts } from '../views/drafts.ts';
import { localized, messages } from '../wording/index.ts';
import type { Offer } from './offered.ts';
import { aboutOffer } from './take-back.ts';

interface States {
  understand: Drafted & { to: string };
  send: { to: string; todos: NewTodo[] };
}

/** Nobody writes to another person's list: this starts a task of theirs, which asks them. */
export const offer: Workflow = defineWorkflow<States>({
  name: 'todo.offer',
  version: 1,
  title: localized((t) => t.title.offer),
  risk: 'write',
  start: 'understand',
  states: {
    understand: {
      label: localized((t) => t.step.understand),
      repeatable: true,
      retry: { attempts: 3 },
      async run(task, { to, ...drafted }) {
        const todos = await settleDrafts(task, drafted);
        const profile = await task.chat.profile(to);
        if (!profile?.reachable) throw new Refusal(messages(task.language).problem.unreachable(`<@${to}>`));
        return { next: 'send', data: { to, todos } };
      },
    },
    send: {
      label: localized((t) => t.step.send),
      retry: { attempts: 3 },
      async run(task, { to, todos }) {
        const t = messages(task.language);
        const offered: Offer = { from: task.person.id, language: task.language, todos };
        await task.delivered(task.start(to, 'todo.offered', offered));
        const text = t.receipt.offered(`<@${to}>`);
        const parts = [{ kind: 'text' as const, text }, ...preview(task, todos, todos.length)];
        const about = aboutOffer({ offer: task.id, to, titles: titles(todos) });
        return { done: { view: { summary: `${text} ${titles(todos)}`, parts }, about } };
      },
    },
  },
});
