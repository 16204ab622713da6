import {
  type AgentRuntime,
  COMMAND_FAILED,
  checkedArguments,
  fence,
  hasCode,
  type Message,
  NOT_REPEATED,
  OutcomeUnknown,
  type RequestedCall,
  readingContext,
  type StepContext,
  shorten,
  type Tool,
  type ToolArguments,
  type ToolCall,
  ToolError,
  toolAnswer,
  toolProblem,
} from '../../../index.ts';
import { fingerprint } from '../../../lib/ids.ts';
import { excerpt, nextFindingId, textOfResult } from './findings.ts';
import { currentStep, enter, finishStep, type Job, type Work } from './job.ts';

const MAX_LABEL_VALUE = 80;
const MAX_LABEL = 240;

/**
 * A step that is one exact call, with no model. If it fails, the model that planned it takes the step over, unless it
 * is a write that may have changed something: then the step fails, and a person decides.
 */
export async function makePlannedCall(
  agents: AgentRuntime,
  task: StepContext,
  job: Job,
  call: ToolCall,
): Promise<void> {
  const step = currentStep(job);
  const agent = await enter(agents, task, job, step.agent ?? job.assignment.agent);
  const made = await make(agents, task, job, agent.name, call);
  job.answer = null;
  if (!(made instanceof Error)) return finishStep(job);
  if (!job.planned || (made instanceof ToolError && made.mayHaveChanged && isWrite(agents, call))) throw made;
  job.findings.push({
    id: nextFindingId(job),
    title: `Failed: ${labelOf(call)}`,
    text: textOfFailure(made),
    outside: true,
  });
  step.call = null;
}

/** A call that the model asked for in a turn. Returns what the model is told. */
export async function makeRequestedCall(
  agents: AgentRuntime,
  task: StepContext,
  job: Job,
  work: Work,
  tool: Tool,
  asked: RequestedCall,
): Promise<Message> {
  const args = checkedArguments(tool, asked.input, readingContext(task));
  if ('problem' in args) return toolProblem(asked, 'bad_arguments', args.problem);
  const call = { tool: tool.name, args: args.value };
  // A model that goes round in circles must not add the same to-do thirty times.
  if (job.written.includes(fingerprint(call))) {
    return toolProblem(asked, 'already_made', 'This task has made this very call. It was not made again.');
  }
  if (job.unanswered?.includes(fingerprint(call))) {
    return toolProblem(asked, 'already_made', 'This very call got no answer, and may have run. It was not made again.');
  }
  const made = await make(agents, task, job, work.agent, call);
  const warning = warnOfRepeat(work, asked, call, made instanceof Error ? made.message : made.text);
  if (warning) return warning;
  if (!(made instanceof Error))
    return toolAnswer(asked, fence(excerpt(made.id, made.text), { id: made.id, tool: tool.name }));
  // A server's error is its own words as much as a result is.
  if (!tool.internal) task.markReadOutside();
  const error = made instanceof OutcomeUnknown || hasCode(made, NOT_REPEATED) ? 'no_answer' : 'tool_failed';
  if (!hasCode(made, COMMAND_FAILED)) return toolProblem(asked, error, fence(made.message, { tool: tool.name }));
  const found = { id: nextFindingId(job), title: `Failed: ${labelOf(call)}`, text: textOfFailure(made), outside: true };
  job.findings.push(found);
  return toolProblem(asked, error, fence(excerpt(found.id, found.text), { id: found.id, tool: tool.name }));
}

/** After a person's Retry: makes each call that failed its step again, and lets the model go on from there. */
export async function retryFailedCalls(agents: AgentRuntime, task: StepContext, job: Job): Promise<void> {
  for (const { agent, tool, args } of job.failed ?? []) {
    const made = await make(agents, task, job, agent, { tool, args });
    if (made instanceof Error) throw made;
  }
  job.work = null;
}

function isWrite({ host }: AgentRuntime, { tool }: ToolCall): boolean {
  return host.known(tool)?.risk !== 'read';
}

function textOfFailure(error: Error): string {
  return hasCode(error, COMMAND_FAILED) ? `${error.message}\n${JSON.stringify(error.output)}` : error.message;
}

/** A tool's failure is returned. A refusal, a rejection and a wait pass through, since they are not the model's to mend. */
async function make(
  agents: AgentRuntime,
  task: StepContext,
  job: Job,
  agent: string,
  call: ToolCall,
): Promise<{ id: string; text: string } | Error> {
  const { tool, args } = call;
  const label = labelOf(call);
  const began = performance.now();
  const print = fingerprint({ tool, args });
  const writes = isWrite(agents, call);
  const others = (job.failed ?? []).filter((other) => fingerprint({ tool: other.tool, args: other.args }) !== print);
  job.failing = job.failing.filter((name) => name !== tool);
  try {
    const result = await task.call(tool, args, { agent, label });
    const found = { id: nextFindingId(job), text: textOfResult(result) };
    const source = result.callId ? { callId: result.callId } : { text: found.text };
    // `callTool` has marked the task if this is outside content.
    job.findings.push({ id: found.id, title: label, outside: false, ...source });
    if (task.effects().some((effect) => effect.label === label)) job.written.push(print);
    job.failed = others.filter(({ isCommand }) => isCommand || !writes);
    return found;
  } catch (error) {
    if (task.signal.aborted || !(error instanceof ToolError || error instanceof OutcomeUnknown)) throw error;
    job.failing.push(tool);
    const isCommand = hasCode(error, COMMAND_FAILED, 'not_started');
    if (isCommand || writes) job.failed = [...others, { tool, args, agent, cause: error.message, isCommand }];
    if (hasCode(error, NOT_REPEATED)) job.unanswered = [...(job.unanswered ?? []), print];
    return error;
  } finally {
    job.toolMs += Math.round(performance.now() - began);
  }
}

function labelOf({ tool, args }: ToolCall): string {
  const values = valuesOf(args).join(', ');
  return values ? `${tool} (${shorten(values, MAX_LABEL)})` : tool;
}

/** Short values first, since the path says more of a write than its content does. */
function valuesOf(args: ToolArguments): string[] {
  const flat = (name: string, value: unknown): string[] => {
    if (Array.isArray(value)) return value.flatMap((item) => flat(name, item));
    if (typeof value === 'object' && value !== null) return Object.entries(value).flatMap((entry) => flat(...entry));
    return value === null ? [] : [`${name}: ${shorten(String(value).replace(/\s+/g, ' '), MAX_LABEL_VALUE)}`];
  };
  const values = flat('', args);
  return [...values.filter((value) => !value.endsWith('…')), ...values.filter((value) => value.endsWith('…'))];
}

const WARNING =
  'You have made this very call, and it gave the same again. Use what you have, do something else, or answer. ' +
  'If you only repeat yourself once more, the task is stopped.';

/**
 * What the model is told if a call gave just what it gave last time. Otherwise null, and the call counts as progress:
 * a read may well be made again to see a change.
 */
export function warnOfRepeat(work: Work, asked: RequestedCall, call: unknown, outcome: string): Message | null {
  const [key, print] = [fingerprint(call), fingerprint(outcome)];
  work.seen ??= {};
  if (work.seen[key] === print) {
    work.repeating = work.repeating === 'warned' ? 'in_spite' : (work.repeating ?? 'noticed');
    return toolProblem(asked, 'repeated', WARNING);
  }
  work.seen[key] = print;
  work.strikes = 0;
  work.repeating = undefined;
  return null;
}
