import type { Rule } from '../domain/feature.ts';
import type { Person } from '../domain/person.ts';
import type { ReadingContext } from '../domain/reading.ts';
import type { Request, RequestBody } from '../domain/request.ts';
import type { WaitFor, Workflow } from '../domain/workflow.ts';
import type { WorkCalendar } from '../infra/calendar/index.ts';
import { giveWay } from '../infra/give-way.ts';
import type { AgentRuntime } from '../runtime/agents/index.ts';
import type { TaskStorage } from '../runtime/task-run.ts';

export type Body<Kind> = Extract<RequestBody, { kind: Kind }>;

/** What turning a request into a plan draws on. */
export interface Planning extends TaskStorage {
  workflows: Map<string, Workflow>;
  rules: Rule[];
  agents: AgentRuntime;
  calendar: WorkCalendar;
  waitFor: WaitFor;
}

const LONG_TEXT = 200;

/** Goes before each reading of a text, so that the costs of a long one do not add up in one turn of the event loop. */
export async function pauseIfLong(text: string): Promise<void> {
  if (text.length > LONG_TEXT) await giveWay();
}

export function readingContext(
  { calendar }: Pick<Planning, 'calendar'>,
  request: Request,
  person: Person,
): ReadingContext {
  return {
    now: new Date(request.receivedAt),
    zone: person.zone,
    locale: person.locale ?? undefined,
    isWorkingDay: (day) => calendar.dayOff(day) === null,
  };
}
