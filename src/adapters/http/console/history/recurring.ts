import { sql } from 'kysely';
import { inScope, type Scope } from '../../../../core/access/scope.ts';
import type { Db } from '../../../../core/database/schema.ts';

const MAX_LISTED = 1000;

export function templatesIn(db: Db, scope: Scope) {
  return db.selectFrom('templates').selectAll().where(inScope(scope)).orderBy('key').limit(MAX_LISTED).execute();
}

export function schedulesIn(db: Db, scope: Scope) {
  const nextAt = sql<Date | null>`(
    select due_at from timers where key = 'schedule:' || schedules.id and state = 'pending')`;
  return db
    .selectFrom('schedules')
    .selectAll()
    .select(nextAt.as('nextAt'))
    .where(inScope(scope))
    .where('status', '<>', 'removed')
    .orderBy('nextAt')
    .limit(MAX_LISTED)
    .execute();
}
