import type { StoredTodo } from '../../../../servers/todos/contract/list.ts';
import { formatClock, type Part, type Reader, type Screen, shorten } from '../../../index.ts';
import { hasTime } from '../../../lib/time/due.ts';
import { callTodos } from '../call.ts';
import { doneButton, item, titles, totalOf } from '../views/describe.ts';
import { messages } from '../wording/index.ts';
import { COUNTED, sectionFilter } from './sections.ts';

const CLASH_MS = 30 * 60_000;
const SHOWN_OVERDUE = 8;
const SHOWN_TODAY = 25;
const SHOWN_CLASHES = 10;

/** The day in the order to work through it: what is overdue, then by deadline and priority. */
export const planScreen: Screen = async (reader) => {
  const t = messages(reader.language);
  const [overdue, today] = await Promise.all([
    callTodos(reader, 'list', { filter: sectionFilter(reader, 'overdue'), limit: SHOWN_OVERDUE, countUpTo: COUNTED }),
    callTodos(reader, 'list', { filter: sectionFilter(reader, 'today'), limit: COUNTED, countUpTo: COUNTED }),
  ]);
  const screen = { name: 'todo.plan', params: {} };
  const heading: Part = { kind: 'heading', text: t.title.plan };
  if (overdue.total + today.total === 0) {
    return {
      screen,
      view: { summary: t.digest.nothingToday, parts: [heading, { kind: 'text', text: t.digest.nothingToday }] },
    };
  }

  const shown = today.todos.slice(0, SHOWN_TODAY);
  const group = (name: string, todos: StoredTodo[]): Part[] =>
    todos.length > 0
      ? [{ kind: 'note', text: name }, ...todos.map((todo) => item(reader, todo, [doneButton(reader, null, todo)]))]
      : [];
  const more = (page: typeof today, listed: number): Part[] =>
    page.total > listed ? [{ kind: 'note', text: `${t.todo.more(totalOf(page, listed))} ${t.list.seeAll}` }] : [];
  const parts: Part[] = [
    heading,
    { kind: 'text', text: clashes(reader, today.todos.filter(isTimed)).join('\n') },
    ...group(t.list.overdue, overdue.todos),
    ...more(overdue, overdue.todos.length),
    ...group(t.list.today, shown.filter(isTimed)),
    ...group(
      t.digest.byEndOfDay,
      shown.filter((todo) => !isTimed(todo)),
    ),
    ...more(today, shown.length),
  ];
  return { screen, view: { summary: `${t.title.plan}: ${titles([...overdue.todos, ...shown])}`, parts } };
};

function isTimed(todo: StoredTodo): todo is StoredTodo & { due: string } {
  return todo.due !== null && hasTime(todo.due);
}

function clashes(reader: Reader, timed: (StoredTodo & { due: string })[]): string[] {
  const name = ({ title, due }: (typeof timed)[number]): string =>
    `“${shorten(title, 80)}” (${formatClock(due, reader.person.zone)})`;
  const found = timed.flatMap((todo, index) => {
    const next = timed[index + 1];
    const close = next && Date.parse(next.due) - Date.parse(todo.due) < CLASH_MS;
    return close ? `⚠️ ${messages(reader.language).digest.clash(name(todo), name(next))}` : [];
  });
  return found.slice(0, SHOWN_CLASHES);
}
