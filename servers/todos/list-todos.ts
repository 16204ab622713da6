import { type RawBuilder, sql } from 'kysely';
import { storableText } from '../../src/core/database/json.ts';
import type { Db } from '../../src/core/database/schema.ts';
import { giveWayIfSlow } from '../../src/lib/async/give-way.ts';
import { inZone } from '../../src/lib/time/due.ts';
import type { Access } from './access.ts';
import type { StoredTodo } from './contract/list.ts';
import { searchable } from './contract/searchable.ts';
import type { TodoArguments, TodoOutput, TodoQuery } from './contract/tools.ts';

type Condition = RawBuilder<unknown>;

/** More than any two zones differ by. */
const ZONE_SPREAD = { days: 2 };

export async function listTodos(
  db: Db,
  access: Access,
  { filter, offset, limit, countUpTo }: TodoArguments<'list'>,
  now: Date,
): Promise<TodoOutput<'list'>> {
  const where = sql.join([...conditions(filter, access.caller.zone, now)], sql` and `);
  const finished = !filter.numbers && (filter.status ?? 'open') !== 'open';
  const order = finished ? sql`completed_at desc, number desc` : sql`deadline, rank, number`;
  const matches = sql`from todos where workspace = ${access.workspace} and list = ${access.list} and ${where}`;
  const began = performance.now();
  const { rows } = await sql<{ todos: StoredTodo[]; counted: number }>`
    select
      to_json(array(select todo ${matches} order by ${order} limit ${limit} offset ${offset})) as todos,
      (select count(*)::integer from (select 1 ${matches} limit ${countUpTo + 1}) as capped) as counted`.execute(db);
  await giveWayIfSlow(began);
  const { todos = [], counted = 0 } = rows[0] ?? {};
  return { todos, total: Math.min(counted, countUpTo), uncounted: counted > countUpTo };
}

function* conditions(filter: TodoQuery, zone: string, now: Date): Generator<Condition> {
  const { numbers, status = 'open', overdue, dated, dueFrom, dueTo, priority, tag, words, anyWord, paused } = filter;
  // The planner can match a partial index only to a literal.
  yield numbers ? sql`number = any(${numbers}::integer[]) and status <> 'deleted'` : sql`status = ${sql.lit(status)}`;
  if (overdue === true) yield sql`status = 'open' and deadline < ${now}`;
  if (overdue === false) yield sql`(status = 'open' and deadline < ${now}) is not true`;
  if (dated !== undefined) yield dated ? sql`deadline is not null` : sql`deadline is null`;
  if (dueFrom) yield dueOn('>=', dueFrom, zone);
  if (dueTo) yield dueOn('<=', dueTo, zone);
  if (filter.doneFrom) yield sql`completed_at >= ${inZone(filter.doneFrom, zone).toJSDate()}`;
  if (filter.doneTo)
    yield sql`completed_at > 'epoch' and completed_at <= ${inZone(filter.doneTo, zone).endOf('day').toJSDate()}`;
  if (priority) yield sql`todo->>'priority' = ${priority}`;
  if (paused !== undefined) yield sql`(todo->>'paused')::boolean = ${paused}`;
  if (tag !== undefined) yield hasTag(tag);
  // A mention also finds what is assigned to that person.
  const isMissing = sql<boolean>`= 0 and word is distinct from lower('<@' || (todo->>'assignee') || '>')`;
  if (words !== undefined) yield sql`not exists (${wordsWhere(searchable(words).split(/\s+/), isMissing)})`;
  if (anyWord) yield sql`exists (${wordsWhere(anyWord.map(searchable), sql`> 0`)})`;
}

/** A whole day is compared as written, since a shared list's zone may not be the reader's. */
function dueOn(side: '>=' | '<=', day: string, zone: string): Condition {
  const start = inZone(day, zone);
  const edge = side === '>=' ? start : start.endOf('day');
  const indexEdge = side === '>=' ? edge.minus(ZONE_SPREAD) : edge.plus(ZONE_SPREAD);
  const compare = sql.raw(side);
  return sql`deadline ${compare} to_timestamp(${indexEdge.toSeconds()}::float8) and case
    when length(todo->>'due') = 10 then todo->>'due' ${compare} ${day} collate "C"
    else deadline ${compare} to_timestamp(${edge.toSeconds()}::float8) end`;
}

/** `lower` follows the database's locale and may know only ASCII, so the tag brings its own capitals. */
function hasTag(tag: string): Condition {
  const wanted = storableText(tag).replace(/^#/, '').toLowerCase();
  const letters = [...wanted].filter((letter) => letter.toUpperCase().length === letter.length);
  const small = letters.join('');
  return sql`exists (select 1 from jsonb_array_elements_text(todo->'tags') as tag
    where translate(tag, ${small.toUpperCase()}, ${small}) = ${wanted})`;
}

function wordsWhere(words: string[], position: Condition): RawBuilder<unknown> {
  return sql`select 1 from unnest(${[...new Set(words)].filter(Boolean)}::text[]) as word where strpos(search, word) ${position}`;
}
