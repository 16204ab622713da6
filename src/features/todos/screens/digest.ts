import { type Part, type Reader, type Result, type Screen, when } from '../../../index.ts';
import { today } from '../../../lib/time/due.ts';
import { callTodos } from '../call.ts';
import { doneButton, item, sharedNote, totalOf } from '../views/describe.ts';
import { messages } from '../wording/index.ts';
import { COUNTED, sectionFilter } from './sections.ts';

/** With headings and a click's receipt, this stays under Slack's 50 blocks. */
const SHOWN = { overdue: 8, today: 12, upcoming: 5, undated: 5 } as const;
type Section = keyof typeof SHOWN;

type Params = { list: string | null; lateSince: string | null };

export const digestScreen: Screen = async (reader, params) => (await drawDigest(reader, params as Params)).result;

export async function drawDigest(reader: Reader, params: Params): Promise<{ result: Result; empty: boolean }> {
  const { list, lateSince } = params;
  const t = messages(reader.language);
  const sections = await Promise.all(
    (Object.keys(SHOWN) as Section[]).map(async (name) => {
      const query = { list, filter: sectionFilter(reader, name), limit: SHOWN[name], countUpTo: COUNTED };
      return { name, page: await callTodos(reader, 'list', query) };
    }),
  );
  const body = sections.flatMap(({ name, page }): Part[] => {
    const { todos } = page;
    if (todos.length === 0) return [];
    const more = `${t.todo.more(totalOf(page, todos.length))} ${list ? t.list.seeAllShared : t.list.seeAll}`;
    return [
      { kind: 'note', text: `${t.list[name]} (${totalOf(page)})` },
      ...todos.map((todo) => item(reader, todo, [doneButton(reader, list, todo)])),
      ...(page.total > todos.length ? [{ kind: 'note' as const, text: more }] : []),
    ];
  });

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
