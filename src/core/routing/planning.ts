import type { ReadingContext } from '../../features/todos/language/reading.ts';
import { giveWay } from '../../lib/async/give-way.ts';
import type { WorkCalendar } from '../../lib/calendar/index.ts';
import type { AgentRuntime } from '../agents/index.ts';
import type { Rule } from '../features/feature.ts';
import type { TaskStorage } from '../tasks/task-run.ts';
import type { Person } from '../types/person.ts';
import type { Request, RequestBody } from '../types/request.ts';
import type { WaitFor, Workflow } from '../types/workflow.ts';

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
