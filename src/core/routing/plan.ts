import type { Language } from '../../features/todos/language/reading.ts';
import type { Assumption } from '../types/subject.ts';
import type { Audience, Decision } from '../types/task.ts';

/** What a request calls for. The orchestrator completes it into a decision. */
export interface Plan {
  intent: string;
  workflow: string | null;
  input: unknown;
  /** The workflow's own by default. */
  audience?: Audience;
  /** The language that the person wrote in, where that shows. */
  language?: Language | null;
  assumes?: Assumption;
  /** What routing by a model adds to the decision. */
  chosen?: Partial<Pick<Decision, 'agent' | 'model' | 'skills' | 'tools' | 'risk'>>;
}

export function run(workflow: string, input: unknown, audience?: Audience): Plan {
  return { intent: workflow, workflow, input, audience };
}

export function ignore(intent: string): Plan {
  return { intent, workflow: null, input: null };
}
