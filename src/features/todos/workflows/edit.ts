import { MAX_TITLE_LENGTH } from '../../../../servers/todos/contract/todo.ts';
import type { TodoEdit } from '../../../../servers/todos/contract/tools.ts';
import { defineWorkflow, Refusal, type Result, type StepContext, type Workflow } from '../../../index.ts';
import { mapGivingWay } from '../../../lib/async/give-way.ts';
import { callTodos } from '../call.ts';
import type { SeriesScope } from '../language/reading.ts';
import { type Changes, changesSomething, editOf } from '../views/changes.ts';
import { titles } from '../views/describe.ts';
import {
  type Found,
  findTodos,
  openOccurrences,
  seriesBehind,
  seriesScope,
  type Target,
  withOccurrences,
} from '../views/find.ts';
import { receipt } from '../views/receipt.ts';
import { settleTiming } from '../views/timing.ts';
import { localized, messages } from '../wording/index.ts';

export interface Edits {
  list: string | null;
  edits: TodoEdit[];
  scope: 'one' | 'all';
  names: string;
  meant?: number[];
}

interface States {
  find: Target & { changes: Changes; scope?: SeriesScope };
  check: { list: string | null; todos: Found[]; changes: Changes; scope?: SeriesScope; meant?: number[] };
  update: Edits;
}

/** The new text is written once for each to-do. */
const MAX_WRITTEN_LENGTH = 1_000_000;

function refuseTooMuch(
  { language }: StepContext,
  { title = '', description = '', addTags = [] }: Changes,
  todos: Found[],
): void {
  const { problem } = messages(language);
  if (title.length > MAX_TITLE_LENGTH) throw new Refusal(problem.titleTooLong(MAX_TITLE_LENGTH));
  const length = title.length + description.length + addTags.join().length;
  if (length * todos.length > MAX_WRITTEN_LENGTH) throw new Refusal(problem.editTooLarge(MAX_WRITTEN_LENGTH));
}

export const applyEdits = {
  label: localized((t) => t.step.update),
  retry: { attempts: 3 },
  async run(task: StepContext, { list, edits, scope, names, meant }: Edits): Promise<{ done: Result }> {
    const t = messages(task.language);
    const change = await callTodos(task, 'edit', { list, edits, scope }, { label: `${t.title.edit}: ${names}` });
    return { done: receipt(task, list, t.receipt.edited(change.count), change, meant) };
  },
};

export const edit: Workflow = defineWorkflow<States>({
  name: 'todo.edit',
  version: 1,
  title: localized((t) => t.title.edit),
  risk: 'write',
  tools: ['todos.list', 'todos.edit'],
  start: 'find',
  states: {
    find: {
      label: localized((t) => t.step.find),
      repeatable: true,
      async run(task, { changes, scope, ...target }) {
        const { list } = target;
        const named = await findTodos(task, target);
        const ofRepeat = Boolean(changes.until || changes.goesOn || changes.timing?.recurrence);
        const series = ofRepeat || scope === 'all' ? await seriesBehind(task, list, named) : named;
        // A new day for both would put two occurrences on it.
        const todos = ofRepeat || changes.timing?.stated.day ? series : withOccurrences(series, named);
        return { next: 'check', data: { list, todos, changes, scope, meant: openOccurrences(named) } };
      },
    },
    check: {
      label: localized((t) => t.step.check),
      repeatable: true,
      async run(task, { list, todos, changes, scope: said, meant }) {
        refuseTooMuch(task, changes, todos);
        const names = titles(todos);
        const timing = changes.timing && (await settleTiming(task, changes.timing, names));
        const edits = await mapGivingWay(todos, (todo) => editOf(task, todo, { ...changes, timing }));
        if (!edits.some(changesSomething)) throw new Refusal(messages(task.language).problem.nothingToChange);
        // A change to the repeat itself can only mean the series.
        const aboutSeries = edits.some(({ recurrence }) => recurrence !== undefined);
        const isLeadAlone = Object.keys(changes).join() === 'remindBefore';
        const scope = aboutSeries ? 'all' : await seriesScope(task, todos, said ?? (isLeadAlone ? 'all' : null));
        return { next: 'update', data: { list, edits, scope, names, meant } };
      },
    },
    update: applyEdits,
  },
});
