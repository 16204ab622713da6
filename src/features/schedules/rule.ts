import type { Match, Utterance } from '../../index.ts';
import { type Db, lastOriginIn, type Rule, readingContext, type Verb } from '../../index.ts';
import { readAsSchedule } from './language/schedule-or-todo.ts';
import type { ScheduleChange } from './language/schedules.ts';

export async function scheduleRule(utterance: Utterance, hasModel: () => boolean): Promise<Match | null> {
  const { text, origin, addressed, files, match } = utterance;
  if (!addressed || files.length > 0 || origin.timer) return null;
  const reading = readAsSchedule(text, origin.via === 'command', readingContext(utterance));
  if (!reading || 'workflow' in reading) return reading;
  for (const wording of reading.wordings) {
    const found = await match(wording.asked);
    if (found?.workflow) return reading.decide({ text: wording.text, workflow: found.workflow }, hasModel());
  }
  return reading.decide(null, hasModel());
}

const ACTIONS: Partial<Record<Verb, ScheduleChange['action']>> = {
  pause: 'pause',
  stop: 'pause',
  resume: 'resume',
  delete: 'remove',
  cancel: 'remove',
};

/** A run's answer has a subject of its own. But "stop" or "delete this schedule" under it means what sent it. */
export function runThreadRule(db: Db): Rule {
  return async ({ text, thread, request, addressed, readFollowUp }) => {
    const said = thread && addressed ? readFollowUp(text) : null;
    const action = said && said.number === undefined ? ACTIONS[said.verb] : undefined;
    if (!action || !(said?.kind === 'schedule' || (!said?.kind && action !== 'remove'))) return null;
    const id = thread && (await lastOriginIn(db, request, thread))?.timer?.schedule;
    return id ? { workflow: 'schedule.change', input: { action, id } } : null;
  };
}
