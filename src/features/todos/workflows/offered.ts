import type { NewTodo } from '../../../../servers/todos/contract/tools.ts';
import {
  defineWorkflow,
  NotApproved,
  type Outcome,
  REJECT,
  type StepContext,
  textView,
  type Workflow,
} from '../../../index.ts';
import type { Language } from '../../../lib/text/language.ts';
import { callTodos } from '../call.ts';
import { preview, titles } from '../views/describe.ts';
import { receipt } from '../views/receipt.ts';
import { localized, messages } from '../wording/index.ts';

export interface Offer {
  from: string;
  /** That of the person who offers. */
  language: Language;
  todos: NewTodo[];
}

interface States {
  ask: Offer;
  create: Offer;
}

export const offered: Workflow = defineWorkflow<States>({
  name: 'todo.offered',
  version: 1,
  title: localized((t) => t.title.offered),
  risk: 'write',
  tools: ['todos.add'],
  start: 'ask',
  states: {
    ask: {
      label: localized((t) => t.step.ask),
      async run(task, offer) {
        const t = messages(task.language);
        const text = t.question.offer(`<@${offer.from}>`);
        const parts = [{ kind: 'text' as const, text }, ...preview(task, offer.todos, offer.todos.length)];
        const choices = [
          { value: 'accept', label: t.button.accept, style: 'primary' as const },
          { value: REJECT, label: t.button.decline },
        ];
        try {
          await task.ask({ view: { summary: `${text} ${titles(offer.todos)}`, parts }, choices });
          return { next: 'create', data: offer };
        } catch (error) {
          return notTaken(task, offer, error);
        }
      },
    },
    create: {
      label: localized((t) => t.step.create),
      retry: { attempts: 3 },
      async run(task, offer) {
        const t = messages(task.language);
        const { todos } = offer;
        try {
          const added = await callTodos(task, 'add', { todos }, { label: `${t.title.add}: ${titles(todos)}` });
          tellOfferer(task, offer, 'accepted');
          return { done: receipt(task, null, t.receipt.added(added.count), added) };
        } catch (error) {
          return notTaken(task, offer, error);
        }
      },
    },
  },
});

function tellOfferer(
  task: StepContext,
  { from, language, todos }: Offer,
  what: 'accepted' | 'declined' | 'unanswered',
): void {
  task.tell(from, textView(messages(language).receipt[what](`<@${task.person.id}>`, titles(todos))));
}

function notTaken(task: StepContext, offer: Offer, error: unknown): Outcome<States> {
  if (!(error instanceof NotApproved)) throw error;
  const { receipt: t, followUps } = messages(task.language);
  if (error.reason === 'withdrawn')
    return { done: followUps.offer.takenBackBy(`<@${offer.from}>`, titles(offer.todos)) };
  const expired = error.reason === 'expired';
  tellOfferer(task, offer, expired ? 'unanswered' : 'declined');
  return { done: (expired ? t.offerExpired : t.youDeclined)(titles(offer.todos)) };
}
