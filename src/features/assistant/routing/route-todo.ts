import { z } from 'zod';
import { MAX_TITLE_LENGTH, PRIORITIES } from '../../../../servers/todos/contract/todo.ts';
import type { Checked } from '../../../index.ts';
import type { ReadingContext } from '../../../lib/time/reading.ts';
import { readTiming } from '../../../lib/time/time-alone.ts';
import { skimTodoCommand } from '../../todos/language/index.ts';
import type { Selection } from '../../todos/language/reading.ts';
import type { TodoMeaning } from '../../todos/routing/match.ts';

export const routedTodo = z.object({
  action: z.enum(['add', 'list', 'done', 'delete', 'snooze', 'reschedule']),
  title: z
    .string()
    .trim()
    .max(MAX_TITLE_LENGTH)
    .nullish()
    .describe("A new to-do's title, or the #number or words of one"),
  when: z.string().trim().max(200).nullish().describe('Plainly, such as "tomorrow 15:00" or "every Monday 09:00"'),
  priority: z.enum(PRIORITIES).nullish(),
});

/** The model only rewords. The rules read the time, and the to-do workflows do the rest as for any request. */
export function meaningOf(
  { action, title, when, priority }: z.output<typeof routedTodo>,
  context: ReadingContext,
): Checked<TodoMeaning> {
  const list = null;
  if (action === 'list') {
    const { meaning } = skimTodoCommand(`list ${when ?? ''}`, context);
    const filter = { ...(meaning.intent === 'todo.list' ? meaning.filter : {}), priority: priority ?? undefined };
    return { value: { intent: 'todo.list', filter, list } };
  }
  const timing = readTiming(when ?? '', context);
  const readable = timing.due !== null || timing.options.length > 0 || timing.problem !== null;
  if (!readable && (action === 'reschedule' || (when && (action === 'add' || action === 'snooze')))) {
    return { problem: 'todo.when: write it like "2026-12-26 15:00" or "every Monday 09:00".' };
  }
  const selection = selectionOf(title ?? '');
  switch (action) {
    case 'add': {
      if (!title) return { problem: 'todo.title: a new to-do needs one.' };
      const drafts = [{ title, description: '', priority: priority ?? null, tags: [], timing, remindAtDue: true }];
      return {
        value: { intent: 'todo.add', drafts, recipient: { kind: 'self' }, list, aboutThis: false, alsoArchive: false },
      };
    }
    case 'done':
      return { value: { intent: 'todo.done', selection, list } };
    case 'delete':
      return { value: { intent: 'todo.delete', selection, scope: null, list } };
    case 'snooze':
      return { value: { intent: 'todo.snooze', selection, until: timing, list } };
    case 'reschedule':
      return { value: { intent: 'todo.edit', selection, changes: { timing }, scope: null, list } };
  }
}

function selectionOf(title: string): Selection {
  if (title === '') return { kind: 'context' };
  const number = /^#?([1-9]\d{0,8})$/.exec(title)?.[1];
  return number ? { kind: 'numbers', numbers: [Number(number)] } : { kind: 'words', words: title };
}
