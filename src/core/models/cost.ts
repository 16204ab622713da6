import { sql } from 'kysely';
import type { ModelSettings } from '../config/models.ts';
import type { Db } from '../database/schema.ts';
import type { Usage } from './exchange.ts';

export interface Spent {
  /** Calls that a model answered. */
  turns: number;
  tokens: number;
  /** Of the calls whose model has a price. */
  dollars: number;
  ms: number;
}

export interface ModelUse extends Spent {
  model: string;
  failed: number;
  /** Answered calls that `dollars` leaves out. */
  unpriced: number;
}

export type Limit = keyof ModelSettings['limits'];

const answered = sql`outcome in ('done', 'truncated')`;
// As floats, which both drivers return as numbers.
const totals = [
  sql<number>`(count(*) filter (where ${answered}))::float8`.as('turns'),
  sql<number>`coalesce(sum(input_tokens + output_tokens), 0)::float8`.as('tokens'),
  sql<number>`coalesce(sum(cost), 0)::float8`.as('dollars'),
  sql<number>`coalesce(sum(ms), 0)::float8`.as('ms'),
] as const;

export function costOf(
  { inputTokens, outputTokens, cachedTokens, cacheWriteTokens }: Usage,
  price: ModelSettings['prices'][string] | undefined,
): number | null {
  if (!price) return null;
  const { input, output, cachedInput = input, cacheWrite = input } = price;
  const plain = inputTokens - cachedTokens - cacheWriteTokens;
  return (
    (plain * input + cachedTokens * cachedInput + cacheWriteTokens * cacheWrite + outputTokens * output) / 1_000_000
  );
}

export function limitReached(
  { turns, tokens, dollars, ms }: Spent,
  limits: ModelSettings['limits'],
): Limit | undefined {
  const used = { turns, tokens, dollars, minutes: ms / 60_000 };
  return (Object.keys(used) as Limit[]).find((name) => used[name] >= limits[name]);
}

export function spentOnTask(db: Db, workspace: string, taskId: string): Promise<Spent> {
  return db
    .selectFrom('modelCalls')
    .select(totals)
    .where('workspace', '=', workspace)
    .where('taskId', '=', taskId)
    .executeTakeFirstOrThrow();
}

/** Of one person, or with null of the whole workspace. */
export function useByModel(db: Db, workspace: string, person: string | null, since: Date): Promise<ModelUse[]> {
  return db
    .selectFrom('modelCalls')
    .select([
      'model',
      ...totals,
      sql<number>`(count(*) filter (where not ${answered}))::float8`.as('failed'),
      sql<number>`(count(*) filter (where ${answered} and cost is null))::float8`.as('unpriced'),
    ])
    .where((where) => where.and(person === null ? { workspace } : { workspace, person }))
    .where('createdAt', '>=', since)
    .groupBy('model')
    .orderBy('model')
    .execute();
}
