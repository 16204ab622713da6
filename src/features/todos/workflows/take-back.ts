import {
  type Ask,
  allMean,
  asksOf,
  type Db,
  defineWorkflow,
  findTask,
  hasEnded,
  REJECT,
  Refusal,
  type StepContext,
  type TaskRecord,
  type Thing,
  type Workflow,
} from '../../../index.ts';
import { localized, messages } from '../wording/index.ts';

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
  async function asking(
    { person }: StepContext,
    { offer, to }: Offered,
  ): Promise<(TaskRecord & { ask?: Ask }) | undefined> {
    const requestHas = { body: { input: { from: person.id } } };
    const theirs = await findTask(db, {
      workspace: person.workspace,
      person: to,
      requestKeyPrefix: `task:${offer}.`,
      requestHas,
    });
    return theirs && { ...theirs, ask: (await asksOf(db, theirs.id))[0] };
  }
  const tooLate = ({ language }: StepContext, { to }: Offered, choice: string | undefined): Refusal => {
    const t = messages(language).followUps.offer;
    return new Refusal(choice && choice !== REJECT ? t.accepted(`<@${to}>`) : t.closed);
  };

  return defineWorkflow<{ withdraw: Offered; confirm: Offered }>({
    name: 'todo.take_back',
    version: 1,
    title: localized((t) => t.followUps.offer.title),
    risk: 'write',
    start: 'withdraw',
    states: {
      withdraw: {
        label: localized((t) => t.step.update),
        retry: { attempts: 5 },
        async run(task, offered) {
          const theirs = await asking(task, offered);
          if (theirs && !theirs.ask && !hasEnded(theirs.status)) {
            throw new Error(messages(task.language).followUps.offer.notThereYet);
          }
          if (theirs?.ask?.status !== 'pending') throw tooLate(task, offered, theirs?.ask?.answer?.choice);
          task.withdraw(theirs.id);
          return { next: 'confirm', data: offered };
        },
      },
      // They may have answered just before the withdrawal was committed.
      confirm: {
        label: localized((t) => t.step.check),
        retry: { attempts: 3 },
        async run(task, offered) {
          const theirs = await asking(task, offered);
          if (theirs?.ask?.status !== 'void') throw tooLate(task, offered, theirs?.ask?.answer?.choice);
          return { done: messages(task.language).followUps.offer.takenBack(`<@${offered.to}>`, offered.titles) };
        },
      },
    },
  });
}
