import type { Match, Utterance } from '../../core/features/feature.ts';
import { readAsSchedule } from './language/schedule-or-todo.ts';

export async function scheduleRule(utterance: Utterance, hasModel: () => boolean): Promise<Match | null> {
  const { text, origin, addressed, files, person, now, match } = utterance;
  if (!addressed || files.length > 0 || origin.timer) return null;
  const context = { now, zone: person.zone, locale: person.locale ?? undefined };
  const reading = readAsSchedule(text, origin.via === 'command', context);
  if (!reading || 'workflow' in reading) return reading;
  for (const wording of reading.wordings) {
    const found = await match(wording.asked);
    if (found) return reading.decide({ text: wording.text, workflow: found.workflow }, hasModel());
  }
  return reading.decide(null, hasModel());
}
