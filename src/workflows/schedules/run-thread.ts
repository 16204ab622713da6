import { sql } from 'kysely';
import type { Rule } from '../../domain/feature.ts';
import type { Verb } from '../../domain/subject.ts';
import type { Db } from '../../infra/database/schema.ts';
import { readFollowUp } from '../../language/requests/follow-up.ts';
import type { ScheduleChange } from '../../language/requests/schedules.ts';

const ACTIONS: Partial<Record<Verb, ScheduleChange['action']>> = {
  pause: 'pause',
  stop: 'pause',
  resume: 'resume',
  delete: 'remove',
  cancel: 'remove',
};

/** A run's answer has a subject of its own. But "stop" or "delete this schedule" under it means what sent it. */
export function runThreadRule(db: Db): Rule {
  return async ({ text, thread, person, addressed }) => {
    const said = thread && addressed ? readFollowUp(text) : null;
    const action = said && said.number === undefined ? ACTIONS[said.verb] : undefined;
    if (!action || !(said?.kind === 'schedule' || (!said?.kind && action !== 'remove'))) return null;
    const latest = await db
      .selectFrom('outbox')
      .innerJoin('tasks', 'tasks.id', 'outbox.taskId')
      .select(sql<string | null>`tasks.request#>>'{origin,timer,schedule}'`.as('id'))
      .where('outbox.thread', '=', thread)
      .where('tasks.workspace', '=', person.workspace)
      .where('tasks.person', '=', person.id)
      .where('tasks.status', 'in', ['done', 'failed'])
      .orderBy('outbox.seq', 'desc')
      .limit(1)
      .executeTakeFirst();
    return latest?.id ? { workflow: 'schedule.change', input: { action, id: latest.id } } : null;
  };
}
