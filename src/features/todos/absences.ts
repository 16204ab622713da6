import type { Db, Workflow } from '../../index.ts';
import type { Due } from '../../lib/time/due.ts';

export interface Absence {
  person: string;
  startsAt: Date;
  endsAt: Date;
  /** The end as it was said, which may be a day with no time. */
  back: Due;
}

declare module '../../core/database/schema.ts' {
  interface Schema {
    absences: Absence & { workspace: string };
  }
}

/** Those under way or still to come. */
export async function absencesOf(db: Db, workspace: string, people: string[], now: Date): Promise<Absence[]> {
  if (people.length === 0) return [];
  return db
    .selectFrom('absences')
    .select(['person', 'startsAt', 'endsAt', 'back'])
    .where('workspace', '=', workspace)
    .where('person', 'in', [...new Set(people)])
    .where('endsAt', '>', now)
    .execute();
}

export function covers({ startsAt, endsAt }: Pick<Absence, 'startsAt' | 'endsAt'>, time: Date): boolean {
  return startsAt <= time && time < endsAt;
}

/** What a timer would send to somebody who is out is skipped. A channel's reminders and digest go on. */
export function pausedWhileAway(db: Db, workflow: Workflow): Workflow {
  const first = workflow.states[workflow.start];
  if (!first) return workflow;
  const run: typeof first.run = async (task, input) => {
    const { origin, person, now } = task;
    const isOwn = origin.timer && !origin.timer.schedule && origin.direct;
    const absences = isOwn ? await absencesOf(db, person.workspace, [person.id], now) : [];
    return absences.some((absence) => covers(absence, now)) ? { done: null } : first.run(task, input);
  };
  return { ...workflow, states: { ...workflow.states, [workflow.start]: { ...first, run } } };
}
