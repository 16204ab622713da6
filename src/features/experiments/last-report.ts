import { sql } from 'kysely';
import type { Db } from '../../core/database/schema.ts';
import type { StepContext } from '../../core/types/workflow.ts';

type Asker = Pick<StepContext, 'person' | 'origin'>;

/** A channel has one last report, whoever asked for it. */
function keyOf({ person, origin }: Asker, project = ''): { workspace: string; place: string; project: string } {
  const place = (!origin.direct && origin.channel) || person.id;
  return { workspace: person.workspace, place, project: project.toLowerCase() };
}

export async function lastReport(db: Db, asker: Asker, project?: string): Promise<string | undefined> {
  const row = await db
    .selectFrom('experimentReports')
    .select('reportedAt')
    .where((where) => where.and(keyOf(asker, project)))
    .executeTakeFirst();
  return row?.reportedAt.toISOString();
}

export async function noteReport(db: Db, asker: Asker, project: string | undefined, at: string): Promise<void> {
  await db
    .insertInto('experimentReports')
    .values({ ...keyOf(asker, project), reportedAt: new Date(at) })
    .onConflict((conflict) =>
      conflict
        .columns(['workspace', 'place', 'project'])
        .doUpdateSet({ reportedAt: sql`greatest(experiment_reports.reported_at, excluded.reported_at)` }),
    )
    .execute();
}
