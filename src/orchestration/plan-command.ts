import type { Person } from '../domain/person.ts';
import type { Request } from '../domain/request.ts';
import type { Task } from '../domain/task.ts';
import { skimMessage, skimTodoCommand } from '../language/index.ts';
import { skimScheduled } from '../language/requests/schedules.ts';
import type { Plan } from './plan.ts';
import { planFollowUp } from './plan-follow-up.ts';
import { planOrRoute, planReading } from './plan-reading.ts';
import { reply } from './plan-todos.ts';
import { type Body, type Planning, readingContext } from './planning.ts';
import { planByRule } from './rules.ts';
import { NO_TOPIC } from './thread.ts';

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
