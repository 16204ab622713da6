import {
  type Agent,
  type AgentRuntime,
  ANY_TOOL,
  type Message,
  type RequestedCall,
  type StepContext,
  shorten,
  type Tool,
  type ToolCall,
  toolsNamed,
  type Upload,
} from '../../../index.ts';
import type { Assignment, PlanStep } from '../assignment.ts';

const MAX_LABEL_LENGTH = 160;

/** What a step, a call or an attached file gave. A call's whole output stays in its own row, and a file in Slack. */
export type Finding = { id: string; title: string; outside: boolean } & (
  | { callId: string }
  | { text: string }
  | { file: Upload }
);

/** A call that the model has asked for, and that has yet to be answered. */
export interface PendingCall extends RequestedCall {
  /** The server's tool that it means. Its `input` has then been normalised. */
  tool?: string;
  /** A fingerprint of the file that it would replace, as that was before anybody was asked. */
  basis?: string;
  /** It has been approved. `leftOut` names what the person took out of it. */
  approved?: { leftOut: string[] };
}

/** One agent's conversation with its model. It only ever grows, so that each prompt begins with the one before. */
export interface Conversation {
  agent: string;
  system: string;
  /** The tools whose schemas are in the prompt. It finds the others by search. */
  offered?: string[];
  messages: Message[];
  pending: PendingCall[];
  /** The conversation that handed this work over, and the call that waits there for its answer. */
  caller?: {
    work: Conversation;
    call: RequestedCall;
    final: boolean /** What the person has said since. */;
    heard?: string[];
  };
  /** Turns since the model last did something usable. */
  strikes: number;
  /** How often it has been compacted. Results are shown shorter each time. */
  compactions?: number;
  /** The latest outcome of each call, both as fingerprints. */
  seen?: Record<string, string>;
  /** Set while the latest calls bring nothing new. The model is `warned` only once it has had a turn to read that. */
  repeating?: 'noticed' | 'warned' | 'in_spite';
}

/** A command or a write that failed, and that the model has not made good. */
interface FailedCall extends ToolCall {
  agent: string;
  cause: string;
  /** Only the same call makes up for a command. A write may be made another way. */
  isCommand: boolean;
}

/** All that the agent workflow carries from one checkpoint to the next. */
export interface Job {
  assignment: Assignment;
  /** What the agents are asked: the assignment's text, as the hooks left it. */
  request: string;
  /** The ready plan as it runs: tools by name, and arguments normalised. Empty where the model leads. */
  steps: PlanStep[];
  index: number;
  /** The model's own plan, as the card shows it: the step at hand first. */
  outline?: string[];
  work: Conversation | null;
  findings: Finding[];
  /** The agents whose hooks have run. */
  entered: string[];
  toolMs: number;
  /** How many of the person's replies the model has been given. */
  heard?: number;
  /** The calls of the first turn, as they were written: "last week" means another week when a template makes them. */
  opening?: { calls: ToolCall[]; isAll: boolean };
  /** Fingerprints of the writes made. */
  written: string[];
  /** Fingerprints of the writes that the person has turned down since they last spoke. */
  declined?: string[];
  /** By fingerprint, the names of writes that were asked for and not made. */
  notMade?: Record<string, string>;
  /** Tools whose latest call failed. */
  failing: string[];
  /** While there are any, the task cannot end well. */
  failed?: FailedCall[];
  /** Fingerprints of the calls that got no answer, and may not be sent again. */
  unanswered?: string[];
  answer: { text: string; value?: unknown; cutOff: boolean } | null;
  /** The answer is in the thread, and only the to-do receipt is left. */
  isAnswerSaid?: boolean;
}

/** A job in the step that is running. */
export interface Running {
  agents: AgentRuntime;
  task: StepContext;
  job: Job;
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
  return { assignment, request: assignment.text, ...nothingYet };
}

/** A step's line on the card. */
export function stepLabel(text: string): string {
  return shorten(text.replace(/\s+/g, ' '), MAX_LABEL_LENGTH);
}

/** Runs the hooks before an agent, once in a task. They may refuse it, or change what it is asked. */
export async function enter({ agents, task, job }: Running, name: string): Promise<Agent> {
  const agent = agents.named(name, task.language);
  if (!job.entered.includes(name)) {
    job.request = await task.runHooks('beforeAgent', { agent: name, value: job.request });
    job.entered.push(name);
  }
  return agent;
}

/** What the agent may call now. In a step of a ready plan, that is its reads and the writes that the step names. */
export function toolsInReach({ agents, task, job }: Running, agent: string): Tool[] {
  const held = agents.toolsOf(agents.named(agent, task.language), task);
  const named = toolsNamed(held, job.steps[job.index]?.tools ?? [ANY_TOOL]);
  return held.filter((tool) => tool.risk === 'read' || named.includes(tool));
}
