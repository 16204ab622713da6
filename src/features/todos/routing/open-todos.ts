import { sql } from 'kysely';
import type { StoredTodo } from '../../../../servers/todos/contract/list.ts';
import type { Db, ListSubject, Request } from '../../../index.ts';

const MOST_COMPARED = 100;

export type Known = Pick<StoredTodo, 'number' | 'title' | 'description' | 'status'>;

/** The person's own open to-dos that hold at least `least` of the terms, those with the most first. */
export async function openTodosWith(
  db: Db,
  { workspace, person }: Request,
  terms: string[],
  least = 1,
): Promise<Known[]> {
  if (terms.length === 0) return [];
  const { rows } = await sql<{ todo: Known }>`
    select todo from todos,
      lateral (select count(*) as hits from unnest(${terms}::text[]) as term where strpos(search, term) > 0) as found
    where workspace = ${workspace} and list = ${person} and status = 'open' and hits >= ${least}
    order by hits desc, number desc limit ${MOST_COMPARED}`.execute(db);
  return rows.map(({ todo }) => todo);
}

/** The to-do that a conversation is about, if it is about just one. */
export async function todoInSight(db: Db, request: Request, subject: ListSubject | null): Promise<Known | undefined> {
  if (subject?.numbers.length !== 1) return undefined;
  const { rows } = await sql<{ todo: Known }>`
    select todo from todos where workspace = ${request.workspace} and list = ${subject.list ?? request.person}
      and number = ${subject.numbers[0]} and status <> 'deleted'`.execute(db);
  return rows[0]?.todo;
}
