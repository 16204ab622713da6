import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Tally } from '../../../../console/contract.ts';
import type { Scope } from '../../../../core/access/scope.ts';
import type { Db } from '../../../../core/database/schema.ts';
import { stepTimes, taskWindow, WINDOW, workingMs } from '../../../../core/tasks/store/window.ts';
import { hasEnded, type TaskStatus } from '../../../../core/types/task.ts';
import type { Period } from './period.ts';

/** Tasks that are alike, with the working time of each. */
export interface TaskGroup {
  day: number;
  workflow: string | null;
  status: TaskStatus;
  times: number[];
}

type GroupRow = Omit<TaskGroup, 'times'> & { steps: (number[] | null)[]; wanted: boolean; last: string | null };

export async function taskGroups(db: Db, scope: Scope, period: Period, except: string[]): Promise<TaskGroup[]> {
  const columns = sql`${period.dayOf('created_at')} as day, decision->>'workflow' as workflow, status, ${stepTimes} as steps`;
  const groups: TaskGroup[] = [];
  for (let before: string | null = null; ; await nextTurn()) {
    const { rows } = await sql<GroupRow>`
      select day, workflow, status, wanted, json_agg(steps) as steps,
        min(id::text) filter (where place = ${sql.lit(WINDOW)}) as last
      from ${taskWindow(scope, { before, except, columns })} group by 1, 2, 3, 4`.execute(db);
    for (const { day, workflow, status, wanted, steps } of rows) {
      if (wanted && day >= 0) groups.push({ day, workflow, status, times: steps.map(workingMs) });
    }
    const oldest: GroupRow | undefined = rows.find(({ last }) => last !== null);
    if (!oldest || oldest.day < 0) return groups;
    before = oldest.last;
  }
}

export function tally(groups: TaskGroup[]): Tally {
  const counts = { done: 0, failed: 0, stopped: 0, open: 0 };
  for (const { status, times } of groups) {
    counts[status === 'done' || status === 'failed' ? status : hasEnded(status) ? 'stopped' : 'open'] += times.length;
  }
  const times = Float64Array.from(groups.flatMap(({ status, times }) => (status === 'done' ? times : []))).sort();
  const percentile = (share: number): number | null => times[Math.ceil(times.length * share) - 1] ?? null;
  return { ...counts, medianMs: percentile(0.5), slowMs: percentile(0.95) };
}
