import type { Agent, AgentRuntime, Message, RequestedCall, StepContext, ToolCall } from '../../../index.ts';
import type { Assignment, PlanStep } from './plan.ts';

/** What a step or a call gave. A call's whole output stays in its own row. */
export type Finding = { id: string; title: string; outside: boolean } & ({ callId: string } | { text: string });

/** One agent's conversation about the step at hand. */
export interface Work {
  agent: string;
  /** Those who had the step before, and cannot be handed it again. */
  passedBy: string[];
  system: string;
  messages: Message[];
  /** Asked for in the last turn, and not yet answered. */
  pending: RequestedCall[];
  /** Turns since the model last did something usable. */
  strikes: number;
  /** The latest outcome of each call, both as fingerprints. */
  seen?: Record<string, string>;
  /** Set while the latest calls bring nothing new. The model is `warned` only once it has had a turn to read that. */
  repeating?: 'noticed' | 'warned' | 'in_spite';
}

/** A command or a write that failed in the step at hand, and that the model has not made good. */
interface FailedCall extends ToolCall {
  agent: string;
  cause: string;
  /** Only the same call makes up for a command. A write may be made another way. */
  isCommand: boolean;
}

/** All that the agent workflow carries from one checkpoint to the next. */
export interface Job {
  /** Its plan is as it was written, so that "last week" means another week when a template runs it again. */
  assignment: Assignment;
  /** What the agents are asked: the assignment's text, as the hooks left it. */
  request: string;
  /** A model planned it in this task, so a model may also mend it. */
  planned: boolean;
  /** The plan as it runs: tools by name, and arguments normalised. */
  steps: PlanStep[];
  index: number;
  work: Work | null;
  findings: Finding[];
  /** The agents whose hooks have run. */
  entered: string[];
  toolMs: number;
  /** Fingerprints of the writes made. */
  written: string[];
  /** Tools whose latest call failed. */
  failing: string[];
  /** While there are any, the step cannot end well. */
  failed?: FailedCall[];
  /** Fingerprints of the calls that got no answer, and may not be sent again. */
  unanswered?: string[];
  /** Of the latest step that a model finished. */
  answer: { text: string; value?: unknown; cutOff: boolean } | null;
}

export function newJob(assignment: Assignment): Job {
  const nothingYet = {
    steps: [],
    index: 0,
    work: null,
    findings: [],
    entered: [],
    toolMs: 0,
    written: [],
    failing: [],
    answer: null,
  };
  return { assignment, request: assignment.text, planned: false, ...nothingYet };
}

export function currentStep({ steps, index }: Job): PlanStep {
  const step = steps[index];
  if (!step) throw new Error('The plan has no step left.');
  return step;
}

export function finishStep(job: Job): void {
  job.index += 1;
  job.work = null;
}

/** Runs the hooks before an agent, once in a task. They may refuse it, or change what it is asked. */
export async function enter(agents: AgentRuntime, task: StepContext, job: Job, name: string): Promise<Agent> {
  const agent = agents.named(name, task.language);
  if (!job.entered.includes(name)) {
    job.request = await task.runHooks('beforeAgent', { agent: name, value: job.request });
    job.entered.push(name);
  }
  return agent;
}
