import type { NewTodo, TodoInput } from '../../../servers/todos/contract/tools.ts';
import { defineHook, formatDue, type Hook, type Part } from '../../index.ts';
import { mapGivingWay } from '../../lib/async/give-way.ts';
import type { WorkCalendar } from '../../lib/calendar/index.ts';
import { dayOf } from '../../lib/time/due.ts';
import { callTodos } from './call.ts';
import { nearDuplicatesAmong, titleKeywords } from './language/index.ts';
import { messages } from './wording/index.ts';

const COMPARED = 500;
const SHOWN = 5;
/** Each is sought in every open title, and more than these would narrow the search little. */
const MOST_KEYWORDS = 60;

/** Asks before adding what is already on the list. */
export const nearDuplicate: Hook = defineHook({
  name: 'near-duplicate',
  tier: 'business',
  on: 'beforeTool',
  only: ['todos.add'],
  async run({ value, agent }, reader) {
    const { person, language, now, origin } = reader;
    const { list, todos } = value as TodoInput<'add'>;
    const keywords = new Set<string>();
    for (const { title } of todos) {
      if (keywords.size <= MOST_KEYWORDS) for (const keyword of titleKeywords(title)) keywords.add(keyword);
    }
    const filter = keywords.size > MOST_KEYWORDS ? {} : { anyWord: [...keywords] };
    const { todos: candidates } = await callTodos(reader, 'list', { list, filter, limit: COMPARED, countUpTo: 1 });
    if (candidates.length === 0) return;
    const duplicatesOf = nearDuplicatesAmong(candidates);
    const duplicates = await mapGivingWay(todos, ({ title }) => duplicatesOf(title));
    const repeated = todos[duplicates.findIndex(({ length }) => length > 0)];
    if (!repeated) return;
    const found = new Set(duplicates.flat());
    const alike = candidates.filter((open) => found.has(open));

    const t = messages(language);
    // An agent's write has had its one approval, or can be undone. A channel must not learn what is on the list.
    if (agent)
      return origin?.direct
        ? {
            note: t.question.alike(
              repeated.title,
              alike.slice(0, SHOWN).map(({ number }) => `#${number}`),
            ),
          }
        : undefined;
    const text = t.question.duplicate(repeated.title);
    const items = alike.slice(0, SHOWN).map(({ number, title, due }): Part => {
      const when = due ? t.todo.due(formatDue(due, { zone: person.zone, language, now })) : t.todo.noDue;
      return { kind: 'item', title, detail: `#${number}  ·  ${when}` };
    });
    return {
      ask: {
        view: {
          summary: `${text} ${alike[0]?.title}`,
          parts: [{ kind: 'text', text }, ...items],
        },
        choices: [{ value: 'add', label: t.button.addAnyway, style: 'primary' }],
        private: true,
        clarifies: true,
      },
    };
  },
});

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

/** While Slack has yet to say who they are, the task waits. A user group in doubt is no reason to refuse. */
