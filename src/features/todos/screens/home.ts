import type { StoredTodo } from '../../../../servers/todos/contract/list.ts';
import { type Button, type Db, type Part, type Reader, runButton, type Screen } from '../../../index.ts';
import { callTodos } from '../call.ts';
import { waitingSection } from '../views/assignments.ts';
import { doneButton, editButton, item, totalOf } from '../views/describe.ts';
import { messages } from '../wording/index.ts';
import { COUNTED, type Section, sectionFilter } from './sections.ts';

const SECTIONS: Section[] = ['today', 'overdue', 'upcoming', 'undated', 'done'];
/** Each to-do takes two blocks, and App Home holds 100. */
const PAGE = 5;

type Offsets = Partial<Record<Section, number>>;

export const homeScreen =
  (db: Db): Screen =>
  async (reader, params) => {
    const offsets = (params.offsets ?? {}) as Offsets;
    const t = messages(reader.language);
    const sections = await Promise.all(SECTIONS.map((section) => drawSection(reader, section, offsets)));
    sections.splice(SECTIONS.indexOf('done'), 0, await waitingSection(db, reader, 'heading', PAGE));
    const toolbar: Button[] = [
      { label: t.button.add, style: 'primary', action: { kind: 'form', name: 'todo.add', input: {} } },
      { label: t.button.settings, action: { kind: 'form', name: 'todo.settings', input: {} } },
    ];
    return {
      view: { summary: t.title.home, parts: [{ kind: 'buttons', buttons: toolbar }, ...sections.flat()] },
      screen: { name: 'todo.home', params: { offsets } },
    };
  };

async function drawSection(reader: Reader, section: Section, offsets: Offsets): Promise<Part[]> {
  const t = messages(reader.language);
  const offset = offsets[section] ?? 0;
  // A paused series has no place in a digest, but must be somewhere that it can be resumed from.
  const { paused: _hidden, ...filter } = sectionFilter(reader, section);
  const page = await callTodos(reader, 'list', { filter, offset, limit: PAGE, countUpTo: offset + COUNTED });
  const { todos, total } = page;
  const at = (from: number): Offsets => ({ ...offsets, [section]: Math.max(0, from) });
  if (todos.length === 0 && offset > 0) return drawSection(reader, section, at(offset - PAGE));
  if (todos.length === 0) {
    return section === 'undated'
      ? []
      : [
          { kind: 'heading', text: t.list[section] },
          { kind: 'note', text: t.list.nothingHere },
        ];
  }
  const footer: Button[] = [
    ...(offset > 0 ? [runButton(t.button.previous, 'todo.home', { offsets: at(offset - PAGE) })] : []),
    ...(offset + todos.length < total ? [runButton(t.button.next, 'todo.home', { offsets: at(offset + PAGE) })] : []),
    ...(section === 'done' ? [runButton(t.button.archive, 'todo.archive', { list: null })] : []),
  ];
  return [
    { kind: 'heading', text: `${t.list[section]} (${totalOf(page)})` },
    ...todos.map((todo) => item(reader, todo, buttonsFor(reader, todo))),
    ...(total > PAGE
      ? [{ kind: 'note' as const, text: t.list.page(offset + 1, offset + todos.length, totalOf(page)) }]
      : []),
    { kind: 'buttons', buttons: footer },
  ];
}

function buttonsFor(reader: Reader, todo: StoredTodo): Button[] {
  if (todo.status !== 'open') return [];
  const { button } = messages(reader.language);
  const target = { list: null, numbers: [todo.number] };
  return [
    todo.paused ? runButton(button.resume, 'todo.resume', target) : doneButton(reader, null, todo),
    editButton(reader, null, todo.number),
    ...(todo.recurrence && !todo.paused ? [runButton(button.skip, 'todo.skip', target)] : []),
    runButton(button.delete, 'todo.delete', target),
  ];
}
