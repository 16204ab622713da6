import type { NewTodo, TodoChange } from '../../../servers/todos/contract/tools.ts';
import { defineWorkflow, type Outcome, Refusal, type Services, type StepContext, type Workflow } from '../../index.ts';
import { toWire } from '../../lib/text/slack-wire.ts';
import { deadlineOf } from '../../lib/time/due.ts';
import { saysTime } from '../../lib/time/reading.ts';
import { startDigest } from '../todos/assignments.ts';
import { callTodos } from '../todos/call.ts';
import type { Selection, TodoDraft } from '../todos/language/reading.ts';
import { whyUnreachable } from '../todos/reach.ts';
import { awayNotes } from '../todos/views/assignments.ts';
import { settleDrafts } from '../todos/views/drafts.ts';
import { findTodos, numbersOf } from '../todos/views/find.ts';
import { receipt } from '../todos/views/receipt.ts';
import { exactly } from '../todos/views/timing.ts';
import { messages as todoMessages } from '../todos/wording/index.ts';
import type { OfferRequest } from '../todos/workflows/offer.ts';
import { localized, messages } from './wording.ts';

export interface AssignRequest {
  list: string | null;
  /** Empty to unassign. */
  to: string[];
  /** A number, or words of a title. */
  which: string;
  numbers?: number[];
  /** New to-dos, for a channel's list. */
  drafts?: TodoDraft[];
  /** What the colleague's copy is to have in place of the to-do's own time and priority. */
  details?: TodoDraft;
}

interface States {
  find: AssignRequest;
  assign: { list: string; assignee: string | null; numbers: number[]; todos?: NewTodo[] };
}

/** A channel's to-do gets an assignee. One's own is offered, since nobody writes to another person's list. */
export function assign({ db, access }: Pick<Services, 'db' | 'access'>): Workflow {
  return defineWorkflow<States>({
    name: 'todo.assign',
    version: 1,
    title: localized((t) => t.assign.title),
    risk: 'write',
    tools: ['todos.list', 'todos.add', 'todos.edit'],
    start: 'find',
    states: {
      find: {
        label: localized((t) => t.step.find),
        repeatable: true,
        async run(task, request) {
          const { list, to, drafts } = request;
          if (!list) return offerOwn(task, request);
          if (request.details && saysAnything(request.details))
            throw new Refusal(messages(task.language).assign.noDetails);
          const [assignee = null, ...others] = await task.peopleIn(to);
          if (others.length > 0 || (to.length > 0 && !assignee))
            throw new Refusal(messages(task.language).assign.onePerson);
          const [reason] = (await whyUnreachable(access, task, assignee ? [assignee] : [])).reasons;
          if (reason) throw new Refusal(reason);
          if (drafts) {
            if (!(await task.chat.canPost(list)))
              throw new Refusal(todoMessages(task.language).problem.inviteMe(`<#${list}>`));
            return {
              next: 'assign',
              data: { list, assignee, numbers: [], todos: await settleDrafts(task, { drafts }) },
            };
          }
          const found = await findTodos(task, { list, selection: selectionOf(request) });
          return { next: 'assign', data: { list, assignee, numbers: numbersOf(found) } };
        },
      },
      assign: {
        label: localized((t) => t.step.update),
        retry: { attempts: 3 },
        async run(task, { list, assignee, numbers, todos }) {
          const t = messages(task.language).assign;
          const options = { label: t.title };
          const change: TodoChange = todos
            ? await callTodos(task, 'add', { list, todos: todos.map((todo) => ({ ...todo, assignee })) }, options)
            : await callTodos(task, 'edit', { list, edits: numbers.map((number) => ({ number, assignee })) }, options);
          if (change.todos[0]?.asked) await startDigest(task);
          const done = receipt(task, list, assignee ? t.assigned : t.unassigned, change);
          const due = change.todos[0]?.due;
          const deadline = due ? deadlineOf(due, task.person.zone) : null;
          done.view.parts.splice(1, 0, ...(await awayNotes(db, task, assignee ? [assignee] : [], deadline)));
          return { done };
        },
      },
    },
  });
}

function saysAnything({ timing, priority, tags, description }: TodoDraft): boolean {
  return saysTime(timing) || priority !== null || tags.length > 0 || description !== '';
}

function selectionOf({ which, numbers }: AssignRequest): Selection {
  if (numbers) return { kind: 'numbers', numbers };
  const listed = which.split(/(?:[\s,，、]|\band\b)+/);
  if (listed.every((word) => /^#?\d{1,9}$/.test(word)))
    return { kind: 'numbers', numbers: listed.map((word) => Number(word.replace('#', ''))) };
  return which === '' ? { kind: 'context' } : { kind: 'words', words: which.replace(/^the /i, '') };
}

/** Only the title, the priority and the dates are handed over: notes and tags stay private. */
async function offerOwn(task: StepContext, request: AssignRequest): Promise<Outcome<States>> {
  const { to, which, details } = request;
  const t = todoMessages(task.language).problem;
  if (to.length === 0) throw new Refusal(messages(task.language).assign.onlyShared);
  const instead = (input: OfferRequest) => ({ instead: { workflow: 'todo.offer', input } });
  const selection = selectionOf(request);
  if (selection.kind === 'words') {
    const { words } = selection;
    const { total } = await callTodos(task, 'list', { filter: { words }, limit: 1 });
    if (total === 0) return instead({ to, text: toWire(which) });
    // A task that has asked a question cannot leave the request to another.
    if (total > 1) throw new Refusal(t.tooManyMatches(words, String(total)));
  }
  const found = await findTodos(task, { list: null, selection });
  if (found.some(({ status }) => status !== 'open')) throw new Refusal(t.not_open);
  if (details) {
    const drafts = found.map(({ title, priority, due, recurrence }) => ({
      ...details,
      title,
      priority: details.priority ?? priority,
      timing: saysTime(details.timing) ? details.timing : exactly(due, recurrence),
    }));
    return instead({ to, ownNumbers: numbersOf(found), drafts });
  }
  return instead({
    to,
    ownNumbers: numbersOf(found),
    own: found.map(({ title, priority, due, recurrence }) => ({ title, priority, due, recurrence })),
  });
}
