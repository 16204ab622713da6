import { sql } from 'kysely';
import type { Db } from '../../../core/database/schema.ts';
import type { Person } from '../../../core/types/person.ts';

/** Keeping house is not work to report: to-dos have their own section, and the rest only look at Errand itself. */
const CHORES =
  '^(todo|reply|status|tasks?|tools|skills|memory|templates|schedules?|drafts|cost|tokens?|weekly-report|calls?|details)($|[.-])';

export interface FinishedTask {
  title: string;
  summary: string | null;
}

/** Oldest first. */
export function finishedTasks(db: Db, person: Person, { from, to }: { from: Date; to: Date }): Promise<FinishedTask[]> {
  return db
    .selectFrom('tasks')
    .select([
      sql<string>`checkpoint->>'title'`.as('title'),
      sql<string | null>`checkpoint#>>'{result,view,summary}'`.as('summary'),
    ])
    .where((where) => where.and({ workspace: person.workspace, person: person.id, status: 'done' }))
    .where('touchedAt', '>=', from)
    .where('touchedAt', '<', to)
    .where(sql<boolean>`decision->>'workflow' !~ ${CHORES} and checkpoint#>>'{result,view,summary}' is not null`)
    .orderBy('seq')
    .execute();
}
