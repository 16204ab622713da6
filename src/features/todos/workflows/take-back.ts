import { sql } from 'kysely';
import type { Db } from '../../../core/database/schema.ts';
import { Refusal } from '../../../core/errors.ts';
import { defineWorkflow } from '../../../core/tasks/define-workflow.ts';
import { REJECT } from '../../../core/types/ask.ts';
import { allMean, type Thing } from '../../../core/types/subject.ts';
import { hasEnded } from '../../../core/types/task.ts';
import type { StepContext, Workflow } from '../../../core/types/workflow.ts';
import { messages, worded } from '../../../core/wording/index.ts';

interface Offered {
  /** The task that made the offer. */
  offer: string;
  to: string;
  titles: string;
}

export function aboutOffer(input: Offered): Thing {
  const start = { workflow: 'todo.take_back', input };
  return { kind: 'offer', id: input.offer, verbs: allMean(['undo', 'revert', 'withdraw', 'cancel', 'delete'], start) };
}

export function takeBack(db: Db): Workflow {
  /** The other person's task, which asks them. */
  const asking = ({ person }: StepContext, { offer, to }: Offered) =>
    db
      .selectFrom('tasks')
      .leftJoin('asks', 'asks.taskId', 'tasks.id')
      .select(['tasks.id', 'tasks.status', 'asks.status as asked', 'asks.answer'])
      .where('tasks.workspace', '=', person.workspace)
      .where('tasks.person', '=', to)
      .where('tasks.requestKey', 'like', `task:${offer}.%`)
      .where(sql<boolean>`tasks.request#>>'{body,input,from}' = ${person.id}`)
      .orderBy('asks.createdAt')
      .executeTakeFirst();

  const tooLate = ({ language }: StepContext, { to }: Offered, choice: string | undefined): Refusal => {
    const t = messages(language).followUps.offer;
    return new Refusal(choice && choice !== REJECT ? t.accepted(`<@${to}>`) : t.closed);
  };

  return defineWorkflow<{ withdraw: Offered; confirm: Offered }>({
    name: 'todo.take_back',
    version: 1,
    title: worded((t) => t.followUps.offer.title),
    risk: 'write',
    start: 'withdraw',
    states: {
      withdraw: {
        label: worded((t) => t.step.update),
        retry: { attempts: 5 },
        async run(task, offered) {
          const theirs = await asking(task, offered);
          if (theirs && !theirs.asked && !hasEnded(theirs.status)) {
            throw new Error(messages(task.language).followUps.offer.notThereYet);
          }
          if (theirs?.asked !== 'pending') throw tooLate(task, offered, theirs?.answer?.choice);
          task.withdraw(theirs.id);
          return { next: 'confirm', data: offered };
        },
      },
      // They may have answered just before the withdrawal was committed.
      confirm: {
        label: worded((t) => t.step.check),
        retry: { attempts: 3 },
        async run(task, offered) {
          const theirs = await asking(task, offered);
          if (theirs?.asked !== 'void') throw tooLate(task, offered, theirs?.answer?.choice);
          return { done: messages(task.language).followUps.offer.takenBack(`<@${offered.to}>`, offered.titles) };
        },
      },
    },
  });
}
