import { type RawBuilder, sql } from 'kysely';
import type { DayFigures, Stats, Tally } from '../../../../console/contract.ts';
import { inScope, type Scope } from '../../../../core/access/scope.ts';
import type { Db } from '../../../../core/database/schema.ts';
import type { Period } from './period.ts';

export type Sums = Omit<DayFigures, keyof Tally>;
export type DaySums = Partial<Sums> & { day: number };

const isEdit = sql`cause in ('edited', 'model')`;

/** Each row holds some of one day's sums. They are floats, which both drivers return as numbers. */
export async function dailySums(db: Db, scope: Scope, { since, dayOf }: Period): Promise<DaySums[]> {
  const count = (condition: RawBuilder<unknown>) => sql`(count(*) filter (where ${condition}))::float8`;
  const daily = (time: string, columns: RawBuilder<unknown>, from: RawBuilder<unknown>) =>
    sql<DaySums>`select ${dayOf(time)} as day, ${columns} ${from} and ${sql.ref(time)} >= ${since} group by 1`;
  const ofDrafts = sql`(workspace, draft) in (select workspace, number from drafts where ${inScope(scope, 'author')})`;
  const queries = [
    daily(
      'created_at',
      sql`coalesce(sum(cost), 0)::float8 as dollars, sum(input_tokens)::float8 as input_tokens,
        sum(output_tokens)::float8 as output_tokens,
        ${count(sql`cost is null and outcome in ('done', 'truncated')`)} as unpriced`,
      sql`from model_calls where ${inScope(scope)}`,
    ),
    daily(
      'at',
      sql`${count(sql`action = 'refused'`)} as refused, ${count(sql`action = 'rejected'`)} as rejected`,
      sql`from audit where action in ('refused', 'rejected') and ${inScope(scope)}`,
    ),
    daily(
      'created_at',
      sql`sum(lines_added)::float8 as lines_added, sum(lines_removed)::float8 as lines_removed`,
      sql`from draft_versions where ${isEdit} and ${ofDrafts}`,
    ),
    daily(
      'created_at',
      sql`${count(sql`status <> 'publishing'`)} as published`,
      sql`from publications where ${ofDrafts}`,
    ),
    daily('withdrawn_at', sql`count(*)::float8 as withdrawn`, sql`from publications where ${ofDrafts}`),
    daily(
      'given_at',
      sql`${count(sql`helpful`)} as helpful, ${count(sql`not helpful`)} as unhelpful`,
      sql`from feedback where ${inScope(scope)}`,
    ),
  ];
  const sums: DaySums[] = [];
  // One at a time, to leave the pool to the engine.
  for (const query of queries) sums.push(...(await query.execute(db)).rows);
  return sums;
}

export function addUp(rows: DaySums[]): Sums {
  const sum = (name: keyof Sums): number => rows.reduce((total, row) => total + (row[name] ?? 0), 0);
  return {
    dollars: sum('dollars'),
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    unpriced: sum('unpriced'),
    refused: sum('refused'),
    rejected: sum('rejected'),
    linesAdded: sum('linesAdded'),
    linesRemoved: sum('linesRemoved'),
    published: sum('published'),
    withdrawn: sum('withdrawn'),
    helpful: sum('helpful'),
    unhelpful: sum('unhelpful'),
  };
}

export async function draftsBegun(db: Db, scope: Scope, { since }: Period): Promise<Stats['drafts']> {
  const { rows } = await sql<Stats['drafts']>`
    select count(*)::int as begun, (count(*) filter (where exists (
      select from draft_versions v where v.workspace = d.workspace and v.draft = d.number and ${isEdit})))::int as edited
    from drafts d where ${inScope(scope, 'author')} and created_at >= ${since}`.execute(db);
  return rows[0] ?? { begun: 0, edited: 0 };
}
