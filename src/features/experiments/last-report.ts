import { sql } from 'kysely';
import type { ExperimentInput } from '../../../servers/experiments/contract/tools.ts';
import type { Db, StepContext } from '../../index.ts';
import { findTask, type Utterance } from '../../index.ts';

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

export type RunsToReview = Pick<ExperimentInput<'report'>, 'baseline' | 'metrics'> & { runs: string[]; ids: string[] };

const DAY_MS = 86_400_000;

/** The runs to review, by the report of this thread or else the person's latest here in the past day. */
export async function runsOfLastReport(
  db: Db,
  { person, thread, origin, now }: Utterance,
): Promise<RunsToReview | undefined> {
  const report = await findTask(db, {
    workspace: person.workspace,
    workflow: 'report',
    statuses: ['done'],
    channel: origin.channel,
    ...(thread ? { talkedIn: thread } : { person: person.id, createdSince: new Date(now.getTime() - DAY_MS) }),
  });
  return report?.checkpoint?.result?.output as RunsToReview | undefined;
}
