import { AGENT_WORKFLOW, DEFAULT_AGENT } from '../../../core/agents/plan.ts';
import { type Plan, run } from '../../../core/routing/plan.ts';
import { type Planning, readingContext } from '../../../core/routing/planning.ts';
import { mayUse } from '../../../core/types/access.ts';
import type { Subject } from '../../../core/types/chat.ts';
import type { Person } from '../../../core/types/person.ts';
import type { Request } from '../../../core/types/request.ts';
import type { Task } from '../../../core/types/task.ts';
import { readRest } from '../../todos/language/index.ts';
import type { Reading } from '../../todos/language/reading.ts';
import { planTodo, reply } from '../../todos/routing/match.ts';
import { routeByModel } from './route-by-model.ts';
import { looksLikeToolWork } from './tool-work.ts';

/** A model sees only what the rules could not read, or could only guess at. */
export function planOrRoute(
  deps: Planning,
  task: Task,
  person: Person,
  reading: Reading,
  text: string,
  subject: Subject | null,
): Promise<Plan> | Plan {
  const { agents } = deps;
  const { meaning } = reading;
  const language = person.preferences.language ?? reading.language ?? person.language;
  const outsideTools = (): string[] =>
    agents.toolsOf(agents.named(DEFAULT_AGENT, language), { person, inChannel: true }).map(({ name }) => name);
  const isOpen = (): boolean =>
    meaning.intent === 'unknown'
      ? !meaning.smallTalk && text.trim() !== ''
      : looksLikeToolWork(text, meaning, outsideTools);
  if (!agents.available() || !isOpen()) return planReading(reading, text, task.request, subject);
  if (!mayUse(person, 'workflows', AGENT_WORKFLOW)) {
    // No model is asked. The rules' guess stands, and with none the workflow is refused by name.
    return meaning.intent === 'unknown'
      ? run(AGENT_WORKFLOW, { text })
      : planReading(reading, text, task.request, subject);
  }
  const routing = routeByModel(agents, {
    task,
    person,
    text,
    language,
    subject,
    context: readingContext(deps, task.request, person),
  });
  return deps.waitFor(routing);
}

export async function planReading(
  skimmed: Reading,
  text: string,
  request: Request,
  subject: Subject | null,
): Promise<Plan> {
  const { meaning } = await readRest(skimmed);
  if (meaning.intent !== 'unknown') return planTodo(meaning, request, subject);
  if (meaning.smallTalk === 'thanks') return reply({ kind: 'thanks' });
  return meaning.smallTalk || text.trim() === '' ? reply({ kind: 'help' }) : reply({ kind: 'unknown', text });
}
