import {
  COMMAND_FAILED,
  checkedArguments,
  defuse,
  fence,
  hasCode,
  type Message,
  NOT_REPEATED,
  NotApproved,
  needsApproval,
  OutcomeUnknown,
  paragraphs,
  readingContext,
  shorten,
  type Tool,
  type ToolArguments,
  type ToolCall,
  ToolError,
  type ToolResult,
  toolAnswer,
  toolCalled,
  toolProblem,
} from '../../../index.ts';
import { fingerprint } from '../../../lib/ids.ts';
import { isControl } from './controls.ts';
import { excerpt, nextFindingId, textOfResult } from './findings.ts';
import { type Conversation, enter, type Job, type PendingCall, type Running, toolsInReach } from './job.ts';
import { warnOfRepeat } from './repeats.ts';
import { answerControl } from './waiting-controls.ts';

const MAX_LABEL_VALUE = 80;
const MAX_LABEL = 240;

/** The tool and the arguments that a pending call means. Null for a control, or a tool that has gone. */
export function meant(
  run: Running,
  work: Conversation,
  { name, tool = name, input }: PendingCall,
): (ToolCall & { known: Tool }) | null {
  const known = toolCalled(toolsInReach(run, work.agent), tool);
  const args = known && checkedArguments(known, input, readingContext(run.task));
  return known && args && 'value' in args ? { tool: known.name, args: args.value, known } : null;
}

/** After a restart a server takes a while to list its tools, and a pending call must not be taken for one that has gone. */
export async function waitForServers({ agents: { host }, task, job }: Running): Promise<void> {
  for (const { tool } of job.work?.pending ?? []) {
    if (tool && !host.known(tool)) await task.waitFor(host.find(tool));
  }
}

export function isPlainRead(run: Running, work: Conversation, pending: PendingCall): boolean {
  const call = meant(run, work, pending);
  return call?.known.risk === 'read' && !needsApproval(call.known, run.agents.toolRules(), call.args);
}

/** Makes the reads that come before the next write, all at once. */
export async function makeReads(run: Running): Promise<undefined> {
  const { job } = run;
  const { work } = job;
  if (!work) return;
  const firstOther = work.pending.findIndex((call) => !isPlainRead(run, work, call));
  const reads = work.pending.splice(0, firstOther < 0 ? work.pending.length : firstOther);
  const calls = reads.flatMap((asked) => ({ asked, call: meant(run, work, asked) as ToolCall }));
  // All are awaited, so that none is still under way when another ends the step.
  const settled = await timed(job, Promise.allSettled(calls.map(({ call }) => send(run, work.agent, call))));
  for (const [index, { asked, call }] of calls.entries()) {
    const outcome = settled[index];
    if (outcome?.status !== 'fulfilled') throw outcome?.reason;
    work.messages.push(resultFor(run, work, asked, call, record(run, work.agent, call, outcome.value)));
  }
}

/** Makes one write, or answers a control that has to wait. */
export async function answerNextCall(run: Running, work: Conversation): Promise<{ done: string } | undefined> {
  const asked = work.pending.shift();
  if (!asked) return undefined;
  if (!asked.tool && isControl(asked.name)) return answerControl(run, work, asked);
  const call = meant(run, work, asked);
  if (!call) return leaveGone(run, work, asked, work.pending);
  try {
    const made = record(run, work.agent, call, await timed(run.job, send(run, work.agent, call)));
    work.messages.push(resultFor(run, work, asked, call, made));
    // The later ones may have counted on this one, as a reboot does on a drain.
    if (made instanceof Error)
      leaveUnmade(run, work, work.pending, 'skipped', 'It was not made, because the call before it failed.');
  } catch (error) {
    if (!(error instanceof NotApproved) || error.reason === 'expired') throw error;
    turnDown(run, work, [asked], error);
  }
  return undefined;
}

/** A step of a ready plan that is one exact call, with no model. If it fails, so does the task, and a person decides. */
export async function makePlannedCall(run: Running): Promise<undefined> {
  const { job } = run;
  const { call, agent } = job.steps[job.index] ?? {};
  if (!call) throw new Error('The plan has no call to make.');
  const { name } = await enter(run, agent ?? job.assignment.agent);
  const made = record(run, name, call, await timed(job, send(run, name, call)));
  if (made instanceof Error) throw made;
  job.answer = null;
  job.index += 1;
}

/** After a person's Retry: makes each call that failed the task again, and lets the model go on from there. */
export async function retryFailedCalls(run: Running): Promise<void> {
  const { job } = run;
  for (const { agent, tool, args } of job.failed ?? []) {
    const made = record(run, agent, { tool, args }, await timed(job, send(run, agent, { tool, args })));
    if (made instanceof Error) throw made;
    const result = job.work && fence(excerpt(job.work, made.id, made.text), { id: made.id, tool });
    job.work?.messages.push({
      role: 'user',
      content: `The person pressed Retry, and ${tool} has now worked. Go on.\n${result}`,
    });
  }
  if (job.work) job.work.strikes = 0;
}

/** Answers calls that will not be made, and notes their writes for the receipt. */
export function leaveUnmade(run: Running, work: Conversation, calls: PendingCall[], error: string, why: string): void {
  const { job } = run;
  for (const asked of calls) {
    const call = meant(run, work, asked);
    // Otherwise the model decides anew, so a write that it then drops was not wanted.
    if (call && call.known.risk !== 'read' && ['declined', 'skipped'].includes(error))
      job.notMade = { ...job.notMade, [printOf(call)]: labelOf(call) };
    if (call && error === 'declined') job.declined = [...(job.declined ?? []), printOf(call)];
    work.messages.push(toolProblem(asked, error, why));
  }
  work.pending = work.pending.filter((call) => !calls.includes(call));
  work.strikes = 0;
}

/** Answers a call whose tool has gone since the model made it, and the `later` ones, which may have counted on it. */
export function leaveGone(run: Running, work: Conversation, asked: PendingCall, later: PendingCall[]): undefined {
  const call = { tool: asked.tool ?? asked.name, args: asked.input as ToolArguments };
  run.job.notMade = { ...run.job.notMade, [printOf(call)]: labelOf(call) };
  leaveUnmade(run, work, [asked], 'no_such_tool', 'That tool can no longer be used.');
  leaveUnmade(run, work, later, 'skipped', 'It was not made, because the call before it was not.');
}

/** A withdrawn approval is one at which the person has written something, which the model is given next. */
export function turnDown(
  run: Running,
  work: Conversation,
  calls: PendingCall[],
  { reason, said }: NotApproved,
): undefined {
  if (reason === 'withdrawn') leaveUnmade(run, work, calls, 'interrupted', INTERRUPTED);
  else
    leaveUnmade(
      run,
      work,
      calls,
      'declined',
      `It was rejected, and not made.${said ? ` The reason given: ${defuse(said)}` : ''}`,
    );
}

export const INTERRUPTED =
  'It was not made, because the person has said something more, which follows. Make it again if it is still wanted.';

export function printOf({ tool, args }: ToolCall): string {
  return fingerprint({ tool, args });
}

/** A tool's failure is returned. A refusal, a rejection and a wait pass through. */
async function send({ task }: Running, agent: string, call: ToolCall): Promise<ToolResult | Error> {
  try {
    return await task.call(call.tool, call.args, { agent, label: labelOf(call) });
  } catch (error) {
    if (task.signal.aborted || !(error instanceof ToolError || error instanceof OutcomeUnknown)) throw error;
    return error;
  }
}

async function timed<Value>(job: Job, work: Promise<Value>): Promise<Value> {
  const began = performance.now();
  return work.finally(() => {
    job.toolMs += Math.round(performance.now() - began);
  });
}

/** Keeps what became of a call with the job. */
function record(
  { agents, task, job }: Running,
  agent: string,
  call: ToolCall,
  outcome: ToolResult | Error,
): { id: string; text: string } | Error {
  const { tool, args } = call;
  const [print, title] = [printOf(call), labelOf(call)];
  const writes = agents.host.known(tool)?.risk !== 'read';
  const others = (job.failed ?? []).filter((other) => printOf(other) !== print);
  job.failing = job.failing.filter((name) => name !== tool);
  delete job.notMade?.[print];
  if (outcome instanceof Error) {
    job.failing.push(tool);
    const isCommand = hasCode(outcome, COMMAND_FAILED, 'not_started');
    if (isCommand || writes) job.failed = [...others, { tool, args, agent, cause: outcome.message, isCommand }];
    if (hasCode(outcome, NOT_REPEATED)) job.unanswered = [...(job.unanswered ?? []), print];
    return outcome;
  }
  const found = { id: nextFindingId(job), text: textOfResult(outcome) };
  // `callTool` has marked the task if this is outside content.
  job.findings.push({
    id: found.id,
    title,
    outside: false,
    ...(outcome.callId ? { callId: outcome.callId } : { text: found.text }),
  });
  if (task.effects().some(({ label }) => label === title)) job.written.push(print);
  job.failed = others.filter(({ isCommand }) => isCommand || !writes);
  return found;
}

/** What the model is told. */
function resultFor(
  { agents, task, job }: Running,
  work: Conversation,
  asked: PendingCall,
  { tool, args }: ToolCall,
  made: { id: string; text: string } | Error,
): Message {
  const warning = warnOfRepeat(work, asked, { tool, args }, made instanceof Error ? made.message : made.text);
  if (warning) return warning;
  if (!(made instanceof Error)) {
    const { leftOut = [] } = asked.approved ?? {};
    const note = leftOut.length > 0 && `The person left these out, so do not ask again: ${leftOut.join('; ')}`;
    return toolAnswer(asked, paragraphs(fence(excerpt(work, made.id, made.text), { id: made.id, tool }), note));
  }
  // A server's error is its own words as much as a result is.
  if (!agents.host.known(tool)?.internal) task.markReadOutside();
  const error = made instanceof OutcomeUnknown || hasCode(made, NOT_REPEATED) ? 'no_answer' : 'tool_failed';
  if (!hasCode(made, COMMAND_FAILED)) return toolProblem(asked, error, fence(made.message, { tool }));
  const found = {
    id: nextFindingId(job),
    title: `Failed: ${labelOf({ tool, args })}`,
    text: `${made.message}\n${JSON.stringify(made.output)}`,
    outside: true,
  };
  job.findings.push(found);
  return toolProblem(asked, error, fence(excerpt(work, found.id, found.text), { id: found.id, tool }));
}

export function labelOf({ tool, args }: ToolCall): string {
  const all = valuesOf(args);
  // A to-do is known by its title or its number.
  const values = (tool.startsWith('todos.') ? all.filter((value) => /^(?:title|numbers?):/.test(value)) : all).join(
    ', ',
  );
  return values ? `${tool} (${shorten(values, MAX_LABEL)})` : tool;
}

/** The short values, if it has any, since the path says more of a write than its content does. */
function valuesOf(args: ToolArguments): string[] {
  const flat = (name: string, value: unknown): string[] => {
    if (Array.isArray(value)) return value.flatMap((item) => flat(name, item));
    if (typeof value === 'object' && value !== null) return Object.entries(value).flatMap((entry) => flat(...entry));
    return value === null
      ? []
      : [
          `${name}: ${shorten(
            String(value)
              .trim()
              .replace(/\n[\s\S]*/, '…'),
            MAX_LABEL_VALUE,
          )}`,
        ];
  };
  const values = flat('', args);
  const short = values.filter((value) => !value.endsWith('…') || value.startsWith('title:'));
  return short.length > 0 ? short : values;
}
