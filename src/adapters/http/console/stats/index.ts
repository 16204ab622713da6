import type { Stats, Tally } from '../../../../console/contract.ts';
import type { Scope } from '../../../../core/access/scope.ts';
import type { Db } from '../../../../core/database/schema.ts';
import type { Period } from './period.ts';
import { addUp, dailySums, draftsBegun } from './sums.ts';
import { tally, taskGroups } from './tasks.ts';

export async function statsOf(db: Db, scope: Scope, period: Period, except: string[]): Promise<Stats> {
  const groups = await taskGroups(db, scope, period, except);
  const sums = await dailySums(db, scope, period);
  const groupsByDay = Map.groupBy(groups, ({ day }) => day);
  const size = ({ done, failed, stopped, open }: Tally): number => done + failed + stopped + open;
  return {
    days: period.days.map((day, index) => ({
      day,
      ...tally(groupsByDay.get(index) ?? []),
      ...addUp(sums.filter((row) => row.day === index)),
    })),
    total: { ...tally(groups), ...addUp(sums) },
    workflows: [...Map.groupBy(groups, ({ workflow }) => workflow)]
      .flatMap(([name, alike]) => (name === null ? [] : { name, ...tally(alike) }))
      .sort((a, b) => size(b) - size(a)),
    drafts: await draftsBegun(db, scope, period),
  };
}
