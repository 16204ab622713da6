import { sql } from 'kysely';
import { DateTime } from 'luxon';
import type { SpendingConfig } from '../config/access.ts';
import type { Db } from '../database/schema.ts';
import type { Person } from '../types/person.ts';

const PERIODS = ['month', 'day'] as const;
const MEASURES = ['dollars', 'tokens'] as const;

export interface SpendingLimit {
  whose: 'person' | 'workspace';
  period: (typeof PERIODS)[number];
  measure: (typeof MEASURES)[number];
  limit: number;
}

export interface Spending extends SpendingLimit {
  used: number;
  resetsAt: Date;
}

/** Those that last longest come first, so the first one reached says when the person can go on. */
export function limitsOn(person: string, config: SpendingConfig): SpendingLimit[] {
  const budgets = { workspace: config.workspace, person: config.people[person] ?? config.person };
  return PERIODS.flatMap((period) =>
    (['workspace', 'person'] as const).flatMap((whose) =>
      MEASURES.flatMap((measure) => {
        const limit = budgets[whose]?.[period]?.[measure];
        return limit === undefined ? [] : { whose, period, measure, limit };
      }),
    ),
  );
}

/** Each limit on the person, with what has been used of it. With no limits it costs no query. */
export async function spendingOf(db: Db, person: Person, config: SpendingConfig, now: Date): Promise<Spending[]> {
  const limits = limitsOn(person.id, config);
  if (limits.length === 0) return [];
  // One zone for all: by their own, a person could start a new day at will.
  const local = DateTime.fromJSDate(now, { zone: config.zone });
  const sums = limits.map(
    ({ whose, period, measure }) => sql`(
      select coalesce(sum(${measure === 'dollars' ? sql`cost` : sql`input_tokens + output_tokens`}), 0)::float8
      from model_calls
      where workspace = ${person.workspace} and created_at >= ${local.startOf(period).toJSDate()}
        ${whose === 'person' ? sql`and person = ${person.id}` : sql``})`,
  );
  const { rows } = await sql<{ used: number[] }>`select to_jsonb(array[${sql.join(sums)}]) as used`.execute(db);
  return limits.map((limit, index) => ({
    ...limit,
    used: rows[0]?.used[index] ?? 0,
    resetsAt: new Date(local.endOf(limit.period).toMillis() + 1),
  }));
}

export function isUsedUp({ used, limit }: Spending): boolean {
  return used >= limit;
}
