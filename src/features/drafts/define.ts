import {
  defineWorkflow,
  type Outcome,
  type Services,
  type StepContext,
  type Wording,
  type Workflow,
} from '../../index.ts';
import { type ReviewStates, reviewStates } from './change.ts';
import { DRAFT_PATH_TOOLS } from './path.ts';

interface Change<Input> {
  name: string;
  title: Wording;
  tool: string;
  run: (task: StepContext, input: Input) => Promise<Outcome<ReviewStates>>;
}

/** A workflow of one step that changes a draft, after which the draft is reviewed again. */
export function defineChange<Input>(
  services: Pick<Services, 'config'>,
  { name, title, tool, run }: Change<Input>,
): Workflow {
  return defineWorkflow<ReviewStates & { change: Input }>({
    name,
    version: 1,
    title,
    audience: 'origin',
    risk: 'write',
    tools: [tool, 'drafts.review', ...DRAFT_PATH_TOOLS],
    start: 'change',
    states: { ...reviewStates(services), change: { label: title, run } },
  });
}
