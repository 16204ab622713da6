import { nearDuplicate } from '../../features/todos/near-duplicate.ts';
import { nonWorkingDay } from '../../features/todos/non-working-day.ts';
import type { WorkCalendar } from '../../lib/calendar/index.ts';
import type { Config } from '../config/config-file.ts';
import type { Hook } from '../types/hook.ts';
import type { Workflow } from '../types/workflow.ts';
import { guardrailHooks } from './guardrails.ts';

export function builtInHooks(
  calendar: WorkCalendar,
  config: () => Config,
  workflows: ReadonlyMap<string, Workflow>,
): Hook[] {
  return [nearDuplicate, nonWorkingDay(calendar), ...guardrailHooks(config, workflows)];
}
