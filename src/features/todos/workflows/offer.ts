import type { NewTodo } from '../../../../servers/todos/contract/tools.ts';
import {
  defineWorkflow,
  NotApproved,
  type Part,
  Refusal,
  type Services,
  type StepContext,
  textView,
  Undelivered,
  type Workflow,
} from '../../../index.ts';
import { deadlineOf } from '../../../lib/time/due.ts';
import { startDigest } from '../assignments.ts';
import { callTodos } from '../call.ts';
import { whyUnreachable } from '../reach.ts';
import { awayNotes } from '../views/assignments.ts';
import { mentions, preview, titles } from '../views/describe.ts';
import { type Drafted, settleDrafts } from '../views/drafts.ts';
import { numbersOf } from '../views/find.ts';
import { sourceOf } from '../views/source.ts';
import { localized, messages } from '../wording/index.ts';
import type { Offer } from './offered.ts';
import { aboutOffer } from './take-back.ts';

const MAX_PEOPLE = 50;
/** To-dos times people. */
const MAX_COPIES = 1000;

/** One member id, or several names: member ids, user groups and rotas. */
type To = string | string[];

export interface OfferRequest extends Drafted {
  to: To;
  /** In place of drafts: to-dos from the asker's own list. */
  own?: NewTodo[];
  ownNumbers?: number[];
  /** The asker is one of those named. */
  alsoOwn?: boolean;
}

interface States {
  understand: OfferRequest;
  send: {
    to: To;
    todos: NewTodo[];
    unreachable?: string[];
    reasons?: string[];
    ownNumbers?: number[];
    alsoOwn?: boolean;
  };
}

type Needs = Pick<Services, 'db' | 'access'>;

/** Nobody writes to another person's list: this starts a task of theirs, which asks them. */
export function offer({ db, access }: Needs): Workflow {
  return defineWorkflow<States>({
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
        async run(task, { to, own, ownNumbers, alsoOwn, ...drafted }) {
          const t = messages(task.language);
          const people = typeof to === 'string' ? [to] : await peopleNamed(task, to);
          const todos = own ?? (await settleDrafts(task, drafted, await sourceOf(db, task, drafted)));
          if (people.length * todos.length > MAX_COPIES) throw new Refusal(t.problem.tooManyAtOnce(MAX_COPIES));
          const { unreachable, reasons } = await whyUnreachable(access, task, people);
          const reachable = people.filter((person) => !unreachable.includes(person));
          if (reachable.length === 0) throw new Refusal(reasons.join('\n'));
          return { next: 'send', data: { to: reachable, todos, unreachable, reasons, ownNumbers, alsoOwn } };
        },
      },
      send: {
        label: localized((t) => t.step.send),
        retry: { attempts: 3 },
        async run(task, { to, todos, unreachable = [], reasons = [], ownNumbers, alsoOwn }) {
          const t = messages(task.language);
          const people = [to].flat();
          const { reached, refusals, isCancelled } = await send(task, people, {
            from: task.person.id,
            language: task.language,
            todos,
          });
          const offered = { offer: task.id, to: reached, titles: titles(todos) };
          if (isCancelled) {
            task.start(task.person.id, 'todo.take_back', offered);
            return { done: { view: textView(t.followUps.offer.cancelled(mentions(reached))), calledOff: true } };
          }
          const added = alsoOwn && (await callTodos(task, 'add', { todos }, { label: t.title.add }));
          const kept = added ? (added.count === added.todos.length ? numbersOf(added.todos) : []) : ownNumbers;
          await startDigest(task);
          const missed = [...people.filter((person) => !reached.includes(person)), ...unreachable];
          const total = people.length + unreachable.length;
          const text = [
            t.receipt.offered(mentions(reached)),
            ...(missed.length > 0 ? [t.assignments.missed(reached.length, total, mentions(missed))] : []),
          ].join('\n');
          const notes = [...refusals, ...reasons, ...(kept ? [t.assignments.staysYours] : [])];
          const due = todos[0]?.due;
          const parts: Part[] = [
            { kind: 'text', text },
            ...preview(task, todos, todos.length),
            ...(await awayNotes(db, task, reached, due ? deadlineOf(due, task.person.zone) : null)),
            ...(notes.length > 0 ? [{ kind: 'note' as const, text: notes.join('\n') }] : []),
          ];
          const about = aboutOffer({ ...offered, kept });
          return { done: { view: { summary: `${text} ${titles(todos)}`, parts }, about } };
        },
      },
    },
  });
}

/** The limit is checked before anybody is looked up, so a large group costs one call to Slack. */
async function peopleNamed(task: StepContext, names: string[]): Promise<string[]> {
  const t = messages(task.language).assignments;
  if (names.length > MAX_PEOPLE) throw new Refusal(t.tooManyPeople(names.length, MAX_PEOPLE));
  const people = new Set<string>();
  for (const name of names) {
    const found = await task.waitFor(task.peopleIn([name], { fresh: true }));
    const rota = name.split(':')[1];
    if (found.length === 0) throw new Refusal(rota === undefined ? t.emptyGroup : t.noSuchName(rota));
    for (const person of found) people.add(person);
  }
  people.delete(task.person.id);
  if (people.size === 0) throw new Refusal(t.onlyYou);
  if (people.size > MAX_PEOPLE) throw new Refusal(t.tooManyPeople(people.size, MAX_PEOPLE));
  return [...people];
}

/** Waits for Slack's answer about each. If nobody was reached it fails, so that Retry is offered. */
async function send(task: StepContext, people: string[], offered: Offer) {
  const started = people.map((person) => ({ person, id: task.start(person, 'todo.offered', offered) }));
  const refusalOf = (...ids: string[]): Promise<Undelivered | NotApproved | null> =>
    task.delivered(...ids).then(
      () => null,
      (error: unknown) =>
        error instanceof Undelivered || error instanceof NotApproved ? error : Promise.reject(error),
    );
  const first = await refusalOf(...started.map(({ id }) => id));
  if (!first) return { reached: people, refusals: [], isCancelled: false };
  if (people.length === 1) throw first;
  const reached: string[] = [];
  const refusals: Error[] = [];
  for (const { person, id } of started) {
    const refusal = await refusalOf(id);
    if (refusal) refusals.push(refusal);
    else reached.push(person);
  }
  const cancel = refusals.find((refusal) => refusal instanceof NotApproved);
  if (reached.length === 0) throw cancel ?? first;
  return { reached, refusals: refusals.map(({ message }) => message), isCancelled: cancel !== undefined };
}
