import { defineWorkflow, Refusal, type Workflow } from '../../../index.ts';
import { addDays, type Due, inZone, toDue, today } from '../../../lib/time/due.ts';
import type { Timing } from '../../../lib/time/reading.ts';
import { callTodos } from '../call.ts';
import { titles } from '../views/describe.ts';
import { type Found, findTodos, numbersOf, type Target } from '../views/find.ts';
import { receipt } from '../views/receipt.ts';
import { settleTiming } from '../views/timing.ts';
import { localized, messages } from '../wording/index.ts';

const DEFAULT_MINUTES = 60;

interface States {
  /** `until` comes from words; `minutes` and `tomorrow` from buttons, which count from the click. */
  find: Target & { until?: Timing; minutes?: number; tomorrow?: boolean };
  snooze: { list: string | null; todos: Found[]; until: Due };
}

export const snooze: Workflow = defineWorkflow<States>({
  name: 'todo.snooze',
  version: 1,
  title: localized((t) => t.title.snooze),
  risk: 'write',
  tools: ['todos.list', 'todos.snooze'],
  start: 'find',
  states: {
    find: {
      label: localized((t) => t.step.find),
      repeatable: true,
      async run(task, { until, minutes = DEFAULT_MINUTES, tomorrow, ...target }) {
        const { zone } = task.person;
        const todos = await findTodos(task, target);
        const paused = todos.find((todo) => todo.paused);
        if (paused) throw new Refusal(messages(task.language).problem.isPaused(paused.title));
        const said = until && (await settleTiming(task, until, titles(todos))).due;
        const offered = tomorrow
          ? addDays(today(task.now, zone), 1)
          : toDue(inZone(task.now.toISOString(), zone).plus({ minutes }));
        return { next: 'snooze', data: { list: target.list, todos, until: said ?? offered } };
      },
    },
    snooze: {
      label: localized((t) => t.step.setReminder),
      retry: { attempts: 3 },
      async run(task, { list, todos, until }) {
        const t = messages(task.language);
        const label = `${t.title.snooze}: ${titles(todos)}`;
        const change = await callTodos(task, 'snooze', { list, numbers: numbersOf(todos), until }, { label });
        return { done: receipt(task, list, t.receipt.snoozed(change.count), change) };
      },
    },
  },
});
