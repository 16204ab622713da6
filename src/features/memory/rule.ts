import type { Db, Rule } from '../../index.ts';
import { factsAbout } from './forget.ts';
import { meansOwnFact, readMemoryRequest } from './language.ts';

export function memoryRule(db: Db): Rule {
  return async ({ text, person, origin, now, addressed }) => {
    if (!addressed) return null;
    const context = { now, zone: person.zone };
    const request = readMemoryRequest(text, context);
    if (!request) return null;
    if (request.kind === 'recall') return { workflow: 'memory', input: { text: request.about } };
    if (request.kind === 'remember') {
      const { fact, shared } = request;
      return { workflow: 'memory.remember', input: { fact, shared }, audience: shared ? 'origin' : 'private' };
    }
    const { about, sure } = request;
    const forgetting = { workflow: 'memory.forget', input: { about } };
    if (sure || about === null) return forgetting;
    // "Forget the dentist" may drop a to-do, and "forget the intro" correct an answer, unless a fact has those words.
    if ((await factsAbout(db, { person, origin }, about)).length > 0) return forgetting;
    return meansOwnFact(text, about, context, origin.via === 'command') ? forgetting : null;
  };
}
