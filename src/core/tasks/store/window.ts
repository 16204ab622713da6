import { type RawBuilder, sql } from 'kysely';
import { inScope, type Scope } from '../../access/scope.ts';
import { isNoneOf } from './find.ts';

/** The embedded database answers one statement at a time, so no query reads more tasks than this. */
export const WINDOW = 2000;

export const stepTimes = sql<number[] | null>`jsonb_path_query_array(checkpoint, '$.steps[*].ms')`;

export function workingMs(times: number[] | null): number {
  return times?.reduce((sum, ms) => sum + ms, 0) ?? 0;
}

export interface WindowQuery {
  before: string | null;
  /** Workflows that are never wanted. */
  except: string[];
  columns: RawBuilder<unknown>;
  conditions?: RawBuilder<unknown>[];
}

/**
 * The next tasks, newest first, each with its `place` and whether it is `wanted`: only those may be shown. It walks
 * indexes that the engine needs anyway: ids sort by time, and each further index on tasks would slow every request.
 */
export function taskWindow(
  scope: Scope,
  { before, except, columns, conditions = [] }: WindowQuery,
): RawBuilder<unknown> {
  const everyone = scope.person === null;
  const order = orderOf(scope);
  const start = everyone ? sql`${before}` : sql`(select seq from tasks where id = ${before})`;
  // Told of the workspace alone, the planner would take all its tasks from another index, and sort them.
  const range = [everyone ? sql`true` : inScope(scope), before === null ? sql`true` : sql`${order} < ${start}`];
  const wanted = sql.join([inScope(scope), isNoneOf(except), ...conditions], sql` and `);
  return sql`(
    select *, row_number() over (order by ${order} desc rows unbounded preceding) as place from (
      select id, seq, ${columns}, ${wanted} as wanted from tasks
      where ${sql.join(range, sql` and `)} order by ${order} desc limit ${sql.lit(WINDOW)}) newest) tasks`;
}

export function orderOf({ person }: Scope): RawBuilder<unknown> {
  return person === null ? sql`id` : sql`seq`;
}
