import type { NewTodo } from '../../../servers/todos/contract/tools.ts';
import { defineHook, type Hook } from '../../core/types/hook.ts';
import { formatDue } from '../../core/wording/format.ts';
import { messages } from '../../core/wording/index.ts';
import type { WorkCalendar } from '../../lib/calendar/index.ts';
import { dayOf } from '../../lib/time/due.ts';

const NOTED_DAYS = 3;

/** Notes a due date that falls on a weekend or a holiday. */
export function nonWorkingDay(calendar: WorkCalendar): Hook {
  return defineHook({
    name: 'non-working-day',
    tier: 'business',
    on: 'afterTool',
    only: ['todos.add', 'todos.edit'],
    run({ args }, { person: { zone }, language, now }) {
      const t = messages(language).todo;
      const given = (args.todos ?? args.edits) as Pick<NewTodo, 'due'>[];
      const dues = new Set(given.flatMap(({ due }) => due ?? []));
      const days = new Set([...dues].map((due) => dayOf(due, zone)));
      const notes = [...days].flatMap((day) => {
        const off = calendar.dayOff(day);
        if (!off) return [];
        const name = formatDue(day, { zone, language, now });
        return off.reason === 'holiday' ? t.holiday(name, off.name) : t.weekend(name);
      });
      return notes.length > 0 ? { note: notes.slice(0, NOTED_DAYS).join('\n') } : undefined;
    },
  });
}
