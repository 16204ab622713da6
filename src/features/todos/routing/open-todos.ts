import { sql } from 'kysely';
import type { StoredTodo } from '../../../../servers/todos/contract/list.ts';
import { type Db, json, type ListSubject, type Request } from '../../../index.ts';
import { batched } from '../../../lib/async/batch.ts';

const MOST_COMPARED = 100;

export type Known = Pick<StoredTodo, 'number' | 'title' | 'description' | 'status'>;

interface Search {
  workspace: string;
  person: string;
  terms: string[];
  least: number;
}

async function searchLists(db: Db, searches: Search[]): Promise<Known[][]> {
  const wanted = searches.map((search, at) => ({ ...search, at }));
  const { rows } = await sql<{ todos: Known[] }>`
    select to_json(array(
      select todo from todos,
        lateral (select count(*) as hits from unnest(w.terms) as term where strpos(search, term) > 0) as found
      where workspace = w.workspace and list = w.person and status = 'open' and hits >= w.least
      order by hits desc, number desc limit ${MOST_COMPARED})) as todos
    from jsonb_to_recordset(${json(wanted)}) as w(at int, workspace text, person text, terms text[], "least" int)
    order by w.at`.execute(db);
  // `errand parse` has no database, and gets no rows.
  return searches.map((_, at) => rows[at]?.todos ?? []);
}

/** Nearly every message searches its sender's list, so those that come together share one statement. */
const searchers = new WeakMap<Db, (search: Search) => Promise<Known[]>>();

/** The person's own open to-dos that hold at least `least` of the terms, those with the most first. */
export async function openTodosWith(
  db: Db,
  { workspace, person }: Request,
  terms: string[],
  least = 1,
): Promise<Known[]> {
  if (terms.length === 0) return [];
  const search = searchers.get(db) ?? batched((searches: Search[]) => searchLists(db, searches));
  searchers.set(db, search);
  return search({ workspace, person, terms, least });
}

/** The to-do that a conversation is about, if it is about just one. */
export async function todoInSight(db: Db, request: Request, subject: ListSubject | null): Promise<Known | undefined> {
  if (subject?.numbers.length !== 1) return undefined;
  const { rows } = await sql<{ todo: Known }>`
    select todo from todos where workspace = ${request.workspace} and list = ${subject.list ?? request.person}
      and number = ${subject.numbers[0]} and status <> 'deleted'`.execute(db);
  return rows[0]?.todo;
}
