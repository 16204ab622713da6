import { sql } from 'kysely';
import type { Db } from '../../core/database/schema.ts';
import type { Rule } from '../../core/features/feature.ts';
import type { Verb } from '../../core/types/subject.ts';
import { readFollowUp } from '../follow-ups/language.ts';
import type { ScheduleChange } from './language/schedules.ts';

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
