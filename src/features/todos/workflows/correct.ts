import type { TodoEdit } from '../../../../servers/todos/contract/tools.ts';
import { defineWorkflow, type ListSubject, Refusal, type StepContext, type Workflow } from '../../../index.ts';
import { fingerprint } from '../../../lib/ids.ts';
import type { TodoDraft } from '../language/reading.ts';
import { changesSomething } from '../views/changes.ts';
import { titles } from '../views/describe.ts';
import { notifiedBy } from '../views/drafts.ts';
import { forwardIn, withSource } from '../views/source.ts';
import { refuseLongLead, settleTiming } from '../views/timing.ts';
import { localized, messages } from '../wording/index.ts';
import { applyEdits, type Edits } from './edit.ts';

interface States {
  compare: ListSubject & { before: TodoDraft[]; after: TodoDraft[]; notify?: string[] };
  update: Edits;
}

/** Carries an edit of a message over to the to-dos that it made. */
export const correct: Workflow = defineWorkflow<States>({
  name: 'todo.correct',
  version: 1,
  title: localized((t) => t.title.edit),
  risk: 'write',
  tools: ['todos.edit'],
  start: 'compare',
  states: {
    compare: {
      label: localized((t) => t.step.understand),
      repeatable: true,
      async run(task, { list, numbers, notify, ...drafts }) {
        const forward = forwardIn(task, task.quoted);
        const sourced = (draft: TodoDraft, index: number): TodoDraft => withSource(draft, index ? null : forward);
        const [before, after] = [drafts.before.map(sourced), drafts.after.map(sourced)];
        if (after.length !== numbers.length) throw new Refusal(messages(task.language).problem.cannotCorrect);
        const notified = notify && notifiedBy(after, notify);
        const edits: TodoEdit[] = [];
        for (const [index, draft] of after.entries()) {
          const fields = await difference(task, before[index], draft);
          edits.push({ number: numbers[index] ?? 0, ...fields, notify: notified?.[index] });
        }
        const changed = edits.filter(changesSomething);
        if (changed.length === 0) return { done: null };
        return { next: 'update', data: { list, edits: changed, scope: 'all', names: titles(after) } };
      },
    },
    update: applyEdits,
  },
});

/** Only what the edit changed, so that what the person has changed in other ways since is kept. */
async function difference(
  task: StepContext,
  before: TodoDraft | undefined,
  after: TodoDraft,
): Promise<Omit<TodoEdit, 'number'>> {
  const differs = (field: keyof TodoDraft): boolean =>
    !before || fingerprint(before[field]) !== fingerprint(after[field]);
  if (differs('title') && !after.title) throw new Refusal(messages(task.language).problem.cannotCorrect);
  refuseLongLead(task, after.remindBefore);
  const timing = differs('timing') ? await settleTiming(task, after.timing, after.title) : null;
  return {
    ...(differs('title') && { title: after.title }),
    ...(differs('description') && { description: after.description }),
    ...(differs('priority') && { priority: after.priority ?? 'medium' }),
    ...(differs('tags') && { tags: after.tags }),
    ...(differs('remindAtDue') && { remindAtDue: after.remindAtDue }),
    ...(before?.remindBefore !== after.remindBefore && { remindBefore: after.remindBefore ?? null }),
    ...(timing && { due: timing.due, recurrence: timing.recurrence }),
  };
}
