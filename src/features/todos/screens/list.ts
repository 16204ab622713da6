import { type Button, DOT, type Part, type Reader, runButton, type Screen, when } from '../../../index.ts';
import { callTodos } from '../call.ts';
import type { TodoFilter } from '../language/reading.ts';
import { doneButton, item, sharedNote, titles, totalOf } from '../views/describe.ts';
import { messages } from '../wording/index.ts';

const PAGE = 20;

interface Params {
  list?: string | null;
  filter?: TodoFilter;
  offset?: number;
}

export const listScreen: Screen = async (reader, given) => {
  const { list = null, filter: asked = {}, offset = 0 } = given as Params;
  // The filter travels in the paging buttons, whose size is limited.
  const filter = { ...asked, words: asked.words?.slice(0, 200), tag: asked.tag?.slice(0, 200) };
  const t = messages(reader.language);
  const page = await callTodos(reader, 'list', { list, filter, offset, limit: PAGE, countUpTo: offset + 1000 });
  const { todos, total } = page;
  if (todos.length === 0 && offset > 0) return listScreen(reader, { list, filter, offset: Math.max(0, offset - PAGE) });

  const at = (from: number): Record<string, unknown> => ({ list, filter, offset: from });
  const frame = { screen: { name: 'todo.list', params: at(offset) }, shared: list !== null };
  const where: Part[] = [{ kind: 'note', text: describeFilter(reader, filter) }, ...sharedNote(reader, list)];
  if (todos.length === 0) {
    const filtered = Object.values(asked).some((value) => value !== undefined && value !== 'open');
    const text = asked.overdue
      ? t.list.noneOverdue
      : filtered
        ? t.list.noMatch
        : list
          ? t.list.emptyShared
          : t.list.empty;
    return { ...frame, view: { summary: text, parts: [{ kind: 'text', text }, ...where] } };
  }

  const heading = t.list[filter.overdue ? 'overdue' : (filter.status ?? 'open')];
  const paging: Button[] = [
    ...(offset > 0 ? [runButton(t.button.previous, 'todo.list', at(Math.max(0, offset - PAGE)))] : []),
    ...(offset + todos.length < total ? [runButton(t.button.next, 'todo.list', at(offset + PAGE))] : []),
  ];
  const parts: Part[] = [
    { kind: 'text', text: `${heading}${DOT}${t.list.page(offset + 1, offset + todos.length, totalOf(page))}` },
    ...where,
    ...todos.map((todo) => item(reader, todo, todo.status === 'open' ? [doneButton(reader, list, todo)] : [])),
    { kind: 'buttons', buttons: paging },
  ];
  return { ...frame, view: { summary: `${heading}: ${titles(todos)}`, parts }, about: { list, numbers: [] } };
};

/** So that a part of the list is not taken for the whole. */
function describeFilter(reader: Reader, filter: TodoFilter): string {
  const { dueFrom, dueTo, doneFrom, doneTo, priority, tag, words } = filter;
  const t = messages(reader.language);
  const days =
    dueFrom && dueTo
      ? t.todo.due([...new Set([dueFrom, dueTo])].map((day) => when(reader, day)).join(' – '))
      : (dueFrom && t.list.dueFrom(when(reader, dueFrom))) || (dueTo && t.list.dueBy(when(reader, dueTo)));
  const doneDays = [...new Set([doneFrom, doneTo])].map((day) => (day ? when(reader, day) : '…'));
  const done = doneTo && t.list.doneOn(doneDays.join(' – '));
  return [days, done, priority && t.todo.priority[priority], tag && `#${tag}`, words && `“${words}”`]
    .filter(Boolean)
    .join(DOT);
}
