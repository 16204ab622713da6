import { planOrRoute, planReading } from '../../features/assistant/routing/rule.ts';
import { planFollowUp } from '../../features/follow-ups/rule.ts';
import { skimScheduled } from '../../features/schedules/language/schedules.ts';
import { skimMessage, skimTodoCommand } from '../../features/todos/language/index.ts';
import { reply } from '../../features/todos/routing/match.ts';
import type { Person } from '../types/person.ts';
import type { Request } from '../types/request.ts';
import type { Task } from '../types/task.ts';
import type { Plan } from './plan.ts';
import { type Body, type Planning, readingContext } from './planning.ts';
import { planByRule } from './rules.ts';
import { NO_TOPIC } from './topic.ts';

export async function planTodoCommand(
  deps: Planning,
  request: Request,
  { text }: Body<'command'>,
  person: Person,
): Promise<Plan> {
  const reading = skimTodoCommand(text, readingContext(deps, request, person));
  // Anyone types "/todo list" in English, so only the words of a new to-do show that language.
  const language = reading.meaning.intent === 'todo.add' || reading.language === 'zh' ? reading.language : null;
  return { ...(await planReading(reading, text, request, null)), language };
}

export async function planErrand(deps: Planning, task: Task, { text }: Body<'command'>, person: Person): Promise<Plan> {
  const { request } = task;
  const word = text.trim().toLowerCase();
  if (word === '' || word === 'help') return reply({ kind: 'help' });
  const ruled = await planByRule(deps, request, person, { text, addressed: true, files: [] });
  const settled = await planFollowUp(deps, { request, person, text, addressed: true, ruled }, NO_TOPIC);
  if (settled) return settled;
  // A scheduled "summarise the docs" is work to do, and not a to-do to add at each tick.
  const skim = request.origin.timer?.schedule ? skimScheduled : skimMessage;
  const reading = skim(text, readingContext(deps, request, person));
  const { meaning, language } = reading;
  if (meaning.intent === 'unknown' && !meaning.smallTalk && /^[a-z-]+$/.test(word)) {
    return reply({ kind: 'unknown_command', name: word });
  }
  return { ...(await planOrRoute(deps, task, person, reading, text, null)), language };
}
