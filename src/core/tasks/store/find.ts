import { type RawBuilder, type Selectable, sql } from 'kysely';
import type { Language } from '../../../lib/text/language.ts';
import { json } from '../../database/json.ts';
import type { Db, TasksTable } from '../../database/schema.ts';
import type { Identity, Origin, RequestBody } from '../../types/request.ts';
import type { TaskRecord, TaskStatus } from '../../types/task.ts';
import type { Risk } from '../../types/tool.ts';

/** Every condition that is given must hold. */
export interface TaskFilter {
  workspace?: string;
  person?: string;
  id?: string;
  requestKey?: string;
  requestKeyPrefix?: string;
  /** `channel:ts` of the thread that it was asked in. */
  thread?: string;
  /** It was asked or answered in this thread. A command has no message of its own, so its thread is that of its card. */
  talkedIn?: string;
  /** The channel that it was asked in. */
  channel?: string | null;
  lane?: string;
  statuses?: readonly TaskStatus[];
  /** Null for one that has not been decided. */
  workflow?: string | null;
  /** Leaves out these workflows, and requests that needed no answer. See `workflowsUpTo`. */
  except?: string[];
  decided?: boolean;
  /** Its request has all these fields, at any depth. */
  requestHas?: object;
  bodyKinds?: RequestBody['kind'][];
  /** No timer made it. */
  byHand?: boolean;
  /** It came before the task of this id. */
  before?: string;
  /** The `cursor` of the last task of the page before. */
  cursor?: string;
  createdSince?: Date;
  touchedSince?: Date;
  touchedBefore?: Date;
  /** The newest first by default. */
  oldestFirst?: boolean;
  limit?: number;
}

export interface StoredTask extends TaskRecord {
  createdAt: Date;
}

/** A task without its checkpoint and its request's text, either of which can be large. */
export interface TaskSummary extends Pick<StoredTask, 'id' | 'person' | 'status' | 'createdAt' | 'touchedAt'> {
  cursor: string;
  origin: Origin;
  workflow: string | null;
  risk: Risk | null;
  language: Language | null;
  title: string | null;
  /** It has a title of its own, and not just its workflow's. */
  titled: boolean;
  /** Of its answer. */
  summary: string | null;
  cause: string | null;
}

export function findTasks(db: Db, filter: TaskFilter): Promise<StoredTask[]> {
  return tasksWhere(db, filter).selectAll('tasks').execute();
}

/** The first that fits. */
export function findTask(db: Db, filter: TaskFilter): Promise<StoredTask | undefined> {
  return tasksWhere(db, { ...filter, limit: 1 })
    .selectAll('tasks')
    .executeTakeFirst();
}

/** With the ask that it waits on, read in the same moment. */
export function findTaskWithAsk(
  db: Db,
  filter: TaskFilter,
): Promise<(StoredTask & { askId: string | null }) | undefined> {
  const pending = sql<string | null>`(select id from asks where task_id = tasks.id and status = 'pending' limit 1)`;
  return tasksWhere(db, { ...filter, limit: 1 })
    .selectAll('tasks')
    .select(pending.as('askId'))
    .executeTakeFirst();
}

/** The key of a request with this very body that waits, among the person's latest. */
export async function keyOfWaiting(
  db: Db,
  { workspace, person }: Identity,
  body: RequestBody,
): Promise<string | undefined> {
  const { rows } = await sql<{ requestKey: string }>`
    select request_key from (
      select request_key, status, request from tasks
      where workspace = ${workspace} and person = ${person} order by seq desc limit 200) recent
    where status = 'waiting' and request->'body' = ${json(body)}::jsonb limit 1`.execute(db);
  return rows[0]?.requestKey;
}

export function summariseTasks(db: Db, filter: TaskFilter): Promise<TaskSummary[]> {
  return summariesWhere(db, filter).execute();
}

export function summariesWhere(db: Db, filter: TaskFilter) {
  return tasksWhere(db, filter).select([
    'id',
    'person',
    'status',
    'createdAt',
    'touchedAt',
    sql<string>`seq::text`.as('cursor'),
    sql<Origin>`request->'origin'`.as('origin'),
    sql<string | null>`decision->>'workflow'`.as('workflow'),
    sql<Risk | null>`decision->>'risk'`.as('risk'),
    sql<Language | null>`checkpoint->>'language'`.as('language'),
    sql<string | null>`checkpoint->>'title'`.as('title'),
    sql<boolean>`coalesce(checkpoint->>'titled' = 'true', false)`.as('titled'),
    sql<string | null>`checkpoint#>>'{result,view,summary}'`.as('summary'),
    sql<string | null>`checkpoint->>'cause'`.as('cause'),
  ]);
}

/** Leaves out these workflows, and requests that needed no answer. One that is still to be decided stays. */
export function isNoneOf(workflows: string[]): RawBuilder<boolean> {
  return sql`(tasks.decision is null or coalesce(tasks.decision->>'workflow' <> all(${workflows}::text[]), false))`;
}

function tasksWhere(db: Db, filter: TaskFilter) {
  const { workspace, person, id, requestKey, thread, lane, oldestFirst, limit } = filter;
  const conditions = Object.entries(CONDITIONS).flatMap(([name, condition]) => {
    const value = filter[name as keyof TaskFilter];
    return value === undefined || value === false ? [] : [condition(value as never)];
  });
  // By its id alone, or another index could tempt the planner. The rest is then checked on that one row.
  const source =
    id === undefined
      ? 'tasks'
      : sql<Selectable<TasksTable>>`(select * from tasks where id = ${id} offset 0)`.as('tasks');
  const found = db
    .selectFrom(source as 'tasks')
    .where((where) => where.and({ workspace, person, requestKey, thread, lane }))
    .where((where) => where.and(conditions))
    .orderBy('tasks.seq', oldestFirst ? 'asc' : 'desc');
  return limit === undefined ? found : found.limit(limit);
}

const CONDITIONS: { [Name in keyof TaskFilter]: (value: Exclude<TaskFilter[Name], undefined>) => RawBuilder<boolean> } =
  {
    requestKeyPrefix: (prefix) => sql`starts_with(request_key, ${prefix})`,
    talkedIn: (thread) => sql`(thread = ${thread} or id in (select task_id from outbox where thread = ${thread}))`,
    channel: (channel) => sql`request#>>'{origin,channel}' = ${channel}`,
    statuses: (statuses) => sql`status in (${sql.join(statuses.map((status) => sql.lit(status)))})`,
    workflow: (name) => (name === null ? sql`decision is null` : sql`decision->>'workflow' = ${name}`),
    except: isNoneOf,
    decided: () => sql`decision is not null`,
    requestHas: (fields) => sql`request @> ${json(fields)}`,
    bodyKinds: (kinds) => sql`request#>>'{body,kind}' = any(${kinds}::text[])`,
    byHand: () => sql`request#>>'{origin,via}' <> 'timer'`,
    before: (id) => sql`seq < (select seq from tasks where id = ${id})`,
    cursor: (cursor) => sql`seq < ${cursor}::text::bigint`,
    createdSince: (time) => sql`created_at > ${time}`,
    touchedSince: (time) => sql`touched_at >= ${time}`,
    touchedBefore: (time) => sql`touched_at < ${time}`,
  };

/** Served by a partial index, so it stays quick however long the history. */
export const ACTIVE_TASKS = sql<number>`(select count(*)::int from tasks where status in ('queued', 'running') and lane > '')`;
