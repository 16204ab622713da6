import type { NewTodo } from '../../../../servers/todos/contract/tools.ts';
import {
  type Db,
  defineWorkflow,
  NotApproved,
  type Outcome,
  REJECT,
  type StepContext,
  textView,
  type Workflow,
} from '../../../index.ts';
import type { Language } from '../../../lib/text/language.ts';
import { closeOffer, recordOffer } from '../assignments.ts';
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
  /** An offer that an earlier release left at this state has no rows, and is not followed. */
  create: Offer & { isRecorded?: boolean };
}

export function offered(db: Db): Workflow {
  return defineWorkflow<States>({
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
          await recordOffer(db, task, offer.from, offer.todos);
          try {
            await task.ask({ view: { summary: `${text} ${titles(offer.todos)}`, parts }, choices });
            return { next: 'create', data: { ...offer, isRecorded: true } };
          } catch (error) {
            return notTaken(db, task, offer, error);
          }
        },
      },
      create: {
        label: localized((t) => t.step.create),
        retry: { attempts: 3 },
        async run(task, offer) {
          const t = messages(task.language);
          const { todos } = offer;
          const args = offer.isRecorded ? { todos, offer: task.id } : { todos };
          try {
            const added = await callTodos(task, 'add', args, { label: `${t.title.add}: ${titles(todos)}` });
            tellOfferer(task, offer, 'accepted');
            return { done: receipt(task, null, t.receipt.added(added.count), added) };
          } catch (error) {
            return notTaken(db, task, offer, error);
          }
        },
      },
    },
  });
}

function tellOfferer(
  task: StepContext,
  { from, language, todos }: Offer,
  what: 'accepted' | 'declined' | 'unanswered',
): void {
  task.tell(from, textView(messages(language).receipt[what](`<@${task.person.id}>`, titles(todos))));
}

async function notTaken(db: Db, task: StepContext, offer: Offer, error: unknown): Promise<Outcome<States>> {
  if (!(error instanceof NotApproved)) throw error;
  const expired = error.reason === 'expired';
  await closeOffer(db, task, error.reason === 'withdrawn' ? 'withdrawn' : expired ? 'unanswered' : 'declined');
  const { receipt: t, followUps } = messages(task.language);
  if (error.reason === 'withdrawn')
    return { done: followUps.offer.takenBackBy(`<@${offer.from}>`, titles(offer.todos)) };
  tellOfferer(task, offer, expired ? 'unanswered' : 'declined');
  return { done: (expired ? t.offerExpired : t.youDeclined)(titles(offer.todos)) };
}
