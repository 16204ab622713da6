import type { StoredTodo } from '../../../../servers/todos/contract/list.ts';
import { type Db, type Part, type Reader, type Result, type Screen, when } from '../../../index.ts';
import { today } from '../../../lib/time/due.ts';
import { callTodos } from '../call.ts';
import { channelSection, waitingSection } from '../views/assignments.ts';
import { doneButton, item, sharedNote, totalOf } from '../views/describe.ts';
import { messages } from '../wording/index.ts';
import { COUNTED, sectionFilter } from './sections.ts';

/** With headings and a click's receipt, this stays under Slack's 50 blocks. */
const SHOWN = { overdue: 8, today: 12, upcoming: 5, undated: 5 } as const;
const SHOWN_WAITING = 4;
const SHOWN_IN_CHANNELS = 8;
/** Each may come under a heading of its own. */
const SHOWN_BY_PERSON = 20;
type Section = keyof typeof SHOWN;

type Params = { list: string | null; lateSince: string | null };

export function digestScreen(db: Db): Screen {
  return async (reader, params) => (await drawDigest(db, reader, params as Params)).result;
}

export async function drawDigest(db: Db, reader: Reader, params: Params): Promise<{ result: Result; empty: boolean }> {
  const { list, lateSince } = params;
  const t = messages(reader.language);
  const sections = await Promise.all(
    (Object.keys(SHOWN) as Section[]).map(async (name) => {
      const query = {
        list,
        filter: sectionFilter(reader, name),
        limit: list ? SHOWN_BY_PERSON : SHOWN[name],
        countUpTo: COUNTED,
      };
      return { name, page: await callTodos(reader, 'list', query) };
    }),
  );
  const byDate = sections.flatMap(({ name, page }): Part[] => {
    const todos = page.todos.slice(0, SHOWN[name]);
    if (todos.length === 0) return [];
    const more = `${t.todo.more(totalOf(page, todos.length))} ${list ? t.list.seeAllShared : t.list.seeAll}`;
    return [
      { kind: 'note', text: `${t.list[name]} (${totalOf(page)})` },
      ...todos.map((todo) => item(reader, todo, [doneButton(reader, list, todo)])),
      ...(page.total > todos.length ? [{ kind: 'note' as const, text: more }] : []),
    ];
  });

  const all = sections.flatMap(({ page }) => page.todos);
  const isCut = all.length > SHOWN_BY_PERSON || sections.some(({ page }) => page.total > page.todos.length);
  const body = all.some(({ assignee }) => assignee)
    ? byPerson(reader, list, all.slice(0, SHOWN_BY_PERSON), isCut)
    : [
        ...byDate,
        ...(list ? [] : await channelSection(db, reader, SHOWN_IN_CHANNELS)),
        ...(list ? [] : await waitingSection(db, reader, 'note', SHOWN_WAITING)),
      ];

  const empty = body.length === 0;
  const heading = (list ? t.digest.channelHeading : t.digest.heading)(
    when(reader, today(reader.now, reader.person.zone)),
  );
  const [overdue = '0', dueToday = '0'] = sections.map(({ page }) => totalOf(page));
  const parts: Part[] = [
    { kind: 'heading', text: heading },
    ...sharedNote(reader, list),
    ...(lateSince ? [{ kind: 'note' as const, text: t.digest.late(when(reader, lateSince)) }] : []),
    ...(empty ? [{ kind: 'text' as const, text: t.digest.nothing }] : body),
  ];
  const view = { summary: `${heading}: ${t.digest.counts(overdue, dueToday)}`, parts };
  const screen = { name: 'todo.digest', params };
  return { empty, result: { view, screen, about: { list, numbers: [] }, shared: list !== null } };
}

/** Whoever has the most pressing to-do comes first, and what nobody has comes last. */
function byPerson(reader: Reader, list: string | null, todos: StoredTodo[], isCut: boolean): Part[] {
  const t = messages(reader.language);
  const groups = [...Map.groupBy(todos, ({ assignee }) => assignee ?? null)];
  const parts = groups
    .sort(([a], [b]) => Number(a === null) - Number(b === null))
    .flatMap(([person, theirs]): Part[] => [
      { kind: 'text', text: person ? `<@${person}>` : t.assignments.unassigned, strong: true },
      ...theirs.map((todo) =>
        item(reader, { ...todo, assignee: null, asked: undefined }, [doneButton(reader, list, todo)]),
      ),
    ]);
  return isCut ? [...parts, { kind: 'note', text: t.list.seeAllShared }] : parts;
}
