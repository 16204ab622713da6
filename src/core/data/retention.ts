import { type RawBuilder, sql } from 'kysely';
import { Pump } from '../../lib/async/pump.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Retention } from '../config/operations.ts';
import type { Db } from '../database/schema.ts';
import type { Services } from '../services.ts';
import type { Expiry, TableRules } from './table-rules.ts';

const DAY_MS = 86_400_000;
const FIRST_AFTER_MS = 60_000;
const EVERY_MS = 6 * 3_600_000;
/** Each statement looks at no more rows than this, so that none holds up the embedded database. */
const PAGE = 1000;

const OPEN = sql`('queued', 'running', 'waiting')`;
const NO_ID = '00000000-0000-0000-0000-000000000000';

/** Retry of a failed task reads the results of its earlier steps. */
function isSpentMaterial(before: RawBuilder<unknown>): RawBuilder<unknown> {
  return sql`r.created_at < ${before} and exists (
    select from tasks where id = r.task_id and status not in ${OPEN} and status <> 'failed' and touched_at < ${before})`;
}

const CORE_TABLES: Expiry[] = [
  {
    table: 'tasks',
    after: 'taskDays',
    start: NO_ID,
    goes: (before) => sql`r.touched_at < ${before} and r.status not in ${OPEN}
      and not exists (select from outbox where task_id = r.id and due_at is not null)`,
  },
  {
    table: 'traces',
    after: 'traceDays',
    start: '0',
    goes: (before) => sql`r.at < ${before}
      and not exists (select from tasks where id = r.task_id and (status in ${OPEN} or touched_at >= ${before}))`,
  },
  {
    table: 'tool_calls',
    after: 'traceDays',
    start: '',
    goes: isSpentMaterial,
  },
  {
    table: 'text_parts',
    after: 'traceDays',
    start: '',
    // Those of a file stay for as long as its message is still to be sent, or the API can be asked for it.
    goes: (before) => sql`${isSpentMaterial(before)}
      and not exists (select from outbox where task_id = r.task_id and file#>>'{stored,id}' = split_part(r.id, '.', 1))`,
  },
  {
    table: 'outbox',
    after: 'taskDays',
    start: '',
    goes: (before) => sql`r.task_id is null and r.due_at is null and r.created_at < ${before}`,
  },
  {
    table: 'timers',
    after: 'taskDays',
    start: NO_ID,
    goes: (before) => sql`r.state <> 'pending' and r.due_at < ${before}
      and not exists (select from tasks where workspace = r.workspace and request_key = 'timer:' || r.id)`,
  },
];

/** Deletes what is past its time, and returns how many rows went from each table. Replicas may do so at once. */
export async function prune(
  db: Db,
  features: TableRules[],
  retention: Retention,
  now: Date,
  signal?: AbortSignal,
): Promise<Record<string, number>> {
  const limit = (days: number | 'forever'): number => (days === 'forever' ? Infinity : days);
  const taskDays = limit(retention.taskDays);
  // No trace outlives its task.
  const days = { taskDays, traceDays: Math.min(limit(retention.traceDays), taskDays) };
  const pruned: Record<string, number> = {};
  const expiring = [...CORE_TABLES, ...features.flatMap(({ expiring = [] }) => expiring)];
  for (const { table, after, start, goes } of expiring.filter((rule) => days[rule.after] < Infinity)) {
    const before = sql`${new Date(now.getTime() - days[after] * DAY_MS)}::timestamptz`;
    const needed = features.flatMap(({ stillNeeded }) => stillNeeded?.[table] ?? []);
    const isSpent = sql.join([goes(before), ...needed.map((condition) => sql`not (${condition})`)], sql` and `);
    for (let from: string | null = start; from !== null && !signal?.aborted; ) {
      const { rows }: { rows: { last: string | null; gone: number }[] } = await sql<never>`
        with page as (select id from ${sql.id(table)} where id > ${from} order by id limit ${sql.lit(PAGE)}),
        gone as (delete from ${sql.id(table)} r where id = any(array(select id from page)) and ${isSpent} returning 1)
        select (select id from page order by id desc limit 1)::text as last, (select count(*)::int from gone) as gone
      `.execute(db);
      from = rows[0]?.last ?? null;
      if (rows[0]?.gone) pruned[table] = (pruned[table] ?? 0) + rows[0].gone;
    }
  }
  return pruned;
}

export interface Pruning {
  wake(): void;
  stop(): Promise<void>;
}

export function startPruning(
  { db, clock, log, config }: Pick<Services, 'db' | 'clock' | 'log' | 'config'>,
  features: TableRules[],
): Pruning {
  const stopping = new AbortController();
  const pump = new Pump(
    async () => {
      const pruned = await prune(db, features, config().retention, clock.now(), stopping.signal);
      if (Object.keys(pruned).length > 0) log.info({ pruned }, 'deleted rows that were past their retention');
    },
    (error) => log.warn({ cause: messageOf(error) }, 'could not delete old rows'),
  );
  const wake = (): void => pump.wake();
  const timers = [setTimeout(wake, FIRST_AFTER_MS).unref(), setInterval(wake, EVERY_MS).unref()];
  return {
    wake,
    stop() {
      for (const timer of timers) clearTimeout(timer);
      stopping.abort();
      return pump.stop();
    },
  };
}
