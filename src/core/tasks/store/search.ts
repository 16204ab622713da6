import { setImmediate as nextTurn } from 'node:timers/promises';
import { type RawBuilder, sql } from 'kysely';
import type { Scope } from '../../access/scope.ts';
import type { Db } from '../../database/schema.ts';
import type { Origin } from '../../types/request.ts';
import type { TaskStatus } from '../../types/task.ts';
import type { TaskSummary } from './find.ts';
import { orderOf, stepTimes, taskWindow, WINDOW, workingMs } from './window.ts';

const PAGE_SIZE = 50;
const SEARCH_MS = 1000;
const LISTED_LENGTH = 600;

export interface TaskQuery {
  /** Each word must be in the request, the answer's summary, the cause, the title, the workflow, the name or the id. */
  search: string;
  statuses: TaskStatus[];
  before: string | null;
  except: string[];
}

export interface FoundTask extends Pick<TaskSummary, 'id' | 'person' | 'status' | 'createdAt' | 'title' | 'workflow'> {
  via: Origin['via'];
  command: string | null;
  /** The start of the request, as Slack sent it. */
  words: string;
  /** Time spent working. */
  ms: number;
}

export async function searchTasks(
  db: Db,
  scope: Scope,
  query: TaskQuery,
): Promise<{ tasks: FoundTask[]; next: string | null }> {
  const conditions = await conditionsOf(db, scope.workspace, query);
  const deadline = performance.now() + SEARCH_MS;
  const ids: string[] = [];
  let next = query.before;
  do {
    // The window's last row always comes, to say where the next window starts.
    const { rows } = await sql<{ id: string; wanted: boolean; last: boolean }>`
      select id, wanted, place = ${sql.lit(WINDOW)} as last
      from ${taskWindow(scope, { before: next, except: query.except, columns: sql`status`, conditions })}
      where wanted or place = ${sql.lit(WINDOW)}
      order by ${orderOf(scope)} desc limit ${sql.lit(PAGE_SIZE + 1)}`.execute(db);
    ids.push(...rows.flatMap(({ id, wanted }) => (wanted ? id : [])));
    next = (ids.length > PAGE_SIZE ? ids[PAGE_SIZE - 1] : rows.find(({ last }) => last)?.id) ?? null;
    await nextTurn();
  } while (next !== null && ids.length < PAGE_SIZE && performance.now() < deadline);
  return { tasks: await rowsOf(db, ids.slice(0, PAGE_SIZE)), next };
}

async function rowsOf(db: Db, ids: string[]): Promise<FoundTask[]> {
  const { rows } = await sql<Omit<FoundTask, 'ms'> & { times: number[] | null }>`
    select id, person, status, created_at, checkpoint->>'title' as title, decision->>'workflow' as workflow,
      request#>>'{origin,via}' as via, request#>>'{body,command}' as command, ${stepTimes} as times,
      coalesce(left(request#>>'{body,text}', ${sql.lit(LISTED_LENGTH)}), '') as words
    from tasks where id = any(${ids}::uuid[]) order by array_position(${ids}::uuid[], id)`.execute(db);
  return rows.map(({ times, ...task }) => ({ ...task, ms: workingMs(times) }));
}

async function conditionsOf(db: Db, workspace: string, query: TaskQuery): Promise<RawBuilder<unknown>[]> {
  const ofStatus = query.statuses.length > 0 ? [sql`status = any(${query.statuses}::text[])`] : [];
  const words = query.search.split(/\s+/).filter(Boolean);
  if (words.length === 0) return ofStatus;
  const people = await db.selectFrom('people').select(['id', 'name']).where('workspace', '=', workspace).execute();
  const names = JSON.stringify(Object.fromEntries(people.map(({ id, name }) => [id, name])));
  const patterns = words.map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`);
  const said = sql`request#>>'{body,text}'`;
  // Slack sends these three as entities. Decoding every row is worth it only when one is sought.
  const decoded = sql`replace(replace(replace(${said}, '&lt;', '<'), '&gt;', '>'), '&amp;', '&')`;
  const hasWords = sql`lower(concat_ws(' ',
    '/' || (request#>>'{body,command}'), ${/[<>&]/.test(query.search) ? decoded : said},
    checkpoint#>>'{result,view,summary}', checkpoint->>'cause', checkpoint->>'title', decision->>'workflow',
    (select ${names}::text::jsonb)->>person, id
  )) like all((select array_agg(lower(pattern)) from unnest(${patterns}::text[]) pattern)::text[])`;
  return [...ofStatus, hasWords];
}
