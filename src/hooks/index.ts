import type { Hook } from '../domain/hook.ts';
import type { Workflow } from '../domain/workflow.ts';
import type { WorkCalendar } from '../infra/calendar/index.ts';
import type { Config } from '../infra/config/config-file.ts';
import { guardrailHooks } from './guardrails.ts';
import { nearDuplicate } from './near-duplicate.ts';
import { nonWorkingDay } from './non-working-day.ts';

export function builtInHooks(
  calendar: WorkCalendar,
  config: () => Config,
  workflows: ReadonlyMap<string, Workflow>,
): Hook[] {
  return [nearDuplicate, nonWorkingDay(calendar), ...guardrailHooks(config, workflows)];
}
