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
  textView,
  type Workflow,
} from '../../../index.ts';
import { mentions } from '../views/describe.ts';
import { localized, messages } from '../wording/index.ts';

interface Offered {
  /** The task that made the offer. */
  offer: string;
  to: string | string[];
  titles: string;
  /** The asker's own copies, which "done" and "delete it" go on meaning. */
  kept?: number[];
}

export function aboutOffer(input: Offered): Thing {
  const { kept } = input;
  const start = { workflow: 'todo.take_back', input };
  const verbs = allMean(['undo', 'revert', 'withdraw', 'cancel', ...(kept ? [] : ['delete' as const])], start);
  return { kind: 'offer', id: input.offer, verbs, items: kept && { list: null, numbers: kept } };
}

/** The offer that a message is about, if it is about one. */
export function offerIn(thing: Thing | undefined): Offered | null {
  return thing?.kind === 'offer' ? (thing.verbs.withdraw?.input as Offered) : null;
}

type Asking = TaskRecord & { ask?: Ask };

export function takeBack(db: Db): Workflow {
  /** The other people's tasks, which ask them. */
  async function asking({ person }: StepContext, { offer, to }: Offered): Promise<Asking[]> {
    const filter = {
      workspace: person.workspace,
      requestKeyPrefix: `task:${offer}.`,
      requestHas: { body: { input: { from: person.id } } },
    };
    const found: Asking[] = [];
    for (const other of [to].flat()) {
      const theirs = await findTask(db, { ...filter, person: other });
      if (theirs) found.push({ ...theirs, ask: (await asksOf(db, theirs.id))[0] });
    }
    return found;
  }
  const names = (tasks: Asking[]): string => mentions(tasks.map(({ person }) => person));
  const tooLate = ({ language }: StepContext, tasks: Asking[]): string | null => {
    const accepted = tasks.filter(({ ask }) => ask?.answer && ask.answer.choice !== REJECT);
    return accepted.length > 0 ? messages(language).followUps.offer.accepted(names(accepted)) : null;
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
          const t = messages(task.language).followUps.offer;
          const all = await asking(task, offered);
          if (all.some(({ ask, status }) => !ask && !hasEnded(status))) throw new Error(t.notThereYet);
          const pending = all.filter(({ ask }) => ask?.status === 'pending');
          if (pending.length === 0) throw new Refusal(tooLate(task, all) ?? t.closed);
          for (const { id } of pending) task.withdraw(id);
          return { next: 'confirm', data: offered };
        },
      },
      // They may have answered just before the withdrawal was committed.
      confirm: {
        label: localized((t) => t.step.check),
        retry: { attempts: 3 },
        async run(task, offered) {
          const t = messages(task.language).followUps.offer;
          const all = await asking(task, offered);
          const withdrawn = all.filter(({ ask }) => ask?.status === 'void');
          const late = tooLate(task, all);
          if (withdrawn.length === 0) throw new Refusal(late ?? t.closed);
          const view = textView([t.takenBack(names(withdrawn), offered.titles), ...(late ? [late] : [])].join('\n'));
          return { done: { view, about: offered.kept && { list: null, numbers: offered.kept } } };
        },
      },
    },
  });
}
