import {
  type Checked,
  checkedArguments,
  fence,
  fillSkill,
  findSkill,
  type Message,
  paragraphs,
  Refusal,
  type RequestedCall,
  readingContext,
  readSkillFile,
  schemaFor,
  searchTools,
  shorten,
  skillsFor,
  skillText,
  type ToolArguments,
  type ToolCall,
  toolAnswer,
  toolCalled,
  toolProblem,
  withDependencies,
} from '../../../index.ts';
import { fingerprint } from '../../../lib/ids.ts';
import { isRecord } from '../../../lib/record.ts';
import { joinTodoCalls, linkedToForward } from '../../todos/agent-calls.ts';
import { type Control, type ControlInput, isControl, readControl } from './controls.ts';
import { excerpt, wholeText } from './findings.ts';
import { type Conversation, type PendingCall, type Running, stepLabel, toolsInReach } from './job.ts';
import { isPlainRead, leaveUnmade, printOf } from './make-calls.ts';
import { findTools } from './offered-tools.ts';
import { warnOfRepeat } from './repeats.ts';

const MAX_SKILL_FILE_LENGTH = 40_000;

type AtOnce = 'plan' | 'find_tools' | 'read_result' | 'read_skill';

/** Controls that change nothing and wait for nobody, and so need no checkpoint of their own. */
const AT_ONCE: {
  [Name in AtOnce]: (
    run: Running,
    work: Conversation,
    input: ControlInput<Name>,
  ) => Promise<Checked<string>> | Checked<string>;
} = {
  plan({ job }, _work, { steps, current }) {
    const lines = steps.map(({ title, input, output }, index) => {
      const flow = input || output ? ` (${[input, '→', output].filter(Boolean).join(' ')})` : '';
      return stepLabel(`${index + 1}. ${title}${flow}`);
    });
    job.outline = lines.slice(Math.min(current, lines.length) - 1);
    return { value: 'It is shown.' };
  },
  find_tools: (run, work, { query, group }) => findTools(toolsInReach(run, work.agent), query, group),
  async read_result({ agents, task, job }, work, { id, offset }) {
    const found = job.findings.find((finding) => finding.id === id);
    if (!found) return { problem: `The ids are: ${job.findings.map((finding) => finding.id).join(', ') || 'none'}.` };
    return { value: fence(excerpt(work, id, await wholeText(agents.db, task, found), offset), { id }) };
  },
  async read_skill({ agents }, work, { name, file, inputs = {} }) {
    const allowed = skillsFor(await agents.skills.current(), work.agent);
    const skill = findSkill(allowed, name);
    if (!skill) return { problem: `The skills are: ${allowed.map((other) => other.name).join(', ')}.` };
    try {
      if (!file)
        return {
          value: paragraphs(
            ...(await Promise.all(withDependencies(allowed, skill).map((one) => skillText(one, inputs)))),
          ),
        };
      return { value: shorten(fillSkill(skill, inputs, await readSkillFile(skill, file)).text, MAX_SKILL_FILE_LENGTH) };
    } catch (error) {
      if (error instanceof Refusal) return { problem: error.message };
      throw error;
    }
  },
};

export function isAnsweredAtOnce(call: RequestedCall | undefined): boolean {
  return call !== undefined && Object.hasOwn(AT_ONCE, call.name);
}

/** Answers those of a turn's calls that can be answered at once, wrong ones included, and leaves the rest pending. */
export async function sortCalls(run: Running, work: Conversation, calls: RequestedCall[]): Promise<void> {
  const { job } = run;
  const written: ToolCall[] = [];
  let hasBadWrite = false;
  for (const call of calls) {
    const sorted =
      isControl(call.name) && call.name !== 'use_tool'
        ? await ofControl(run, work, call, call.name)
        : ofTool(run, work, call, written);
    if ('role' in sorted) work.messages.push(sorted);
    else work.pending.push(sorted);
    hasBadWrite ||= 'role' in sorted && isBadWrite(run, work, call);
  }
  if (hasBadWrite) {
    // The others may count on it, and the person would be asked twice.
    const { strikes } = work;
    const writes = work.pending.filter((call) => call.tool && !isPlainRead(run, work, call));
    leaveUnmade(
      run,
      work,
      writes,
      'not_made',
      'It was not made, because another write of this turn had bad arguments. Send them all again.',
    );
    work.strikes = strikes;
  }
  if (work.pending.length === 0) return;
  const isFirst = !job.opening && !job.heard && !work.caller;
  job.opening = {
    calls: isFirst ? written : (job.opening?.calls ?? []),
    isAll: isFirst && work.pending.every(({ tool }) => tool),
  };
}

function isBadWrite(run: Running, work: Conversation, call: RequestedCall): boolean {
  const named = toolMeant(call);
  const tool = 'value' in named && toolCalled(toolsInReach(run, work.agent), named.value.name);
  return (
    !!tool &&
    tool.risk !== 'read' &&
    'problem' in checkedArguments(tool, named.value.arguments, readingContext(run.task))
  );
}

function toolMeant({ name, input }: RequestedCall): Checked<{ name: string; arguments: unknown }> {
  return name === 'use_tool' ? readControl('use_tool', input) : { value: { name, arguments: input } };
}

async function ofControl(
  run: Running,
  work: Conversation,
  call: RequestedCall,
  name: Control,
): Promise<Message | PendingCall> {
  const input = readControl(name, call.input);
  if ('problem' in input) return toolProblem(call, 'bad_arguments', input.problem);
  if (!isAnsweredAtOnce(call)) return call;
  const answer = await AT_ONCE[name as AtOnce](run, work, input.value as never);
  if ('problem' in answer) return toolProblem(call, 'bad_arguments', answer.problem);
  // A plan that is said again beside useful calls is no sign of going in circles.
  if (name === 'plan') return toolAnswer(call, answer.value);
  return warnOfRepeat(work, call, [name, call.input], answer.value) ?? toolAnswer(call, answer.value);
}

function ofTool(run: Running, work: Conversation, call: RequestedCall, written: ToolCall[]): Message | PendingCall {
  const { task, job } = run;
  const named = toolMeant(call);
  if ('problem' in named) return toolProblem(call, 'bad_arguments', named.problem);
  const { name, arguments: given } = named.value;
  const tools = toolsInReach(run, work.agent);
  const tool = toolCalled(tools, name);
  if (!tool) {
    const similar = searchTools(tools, name)
      .slice(0, 5)
      .map((other) => other.name);
    const isPersonal = task.inChannel && run.agents.host.known(name.replace('__', '.'))?.personal;
    return toolProblem(
      call,
      'no_such_tool',
      isPersonal ? `${name} cannot be used in a channel. Call move_to_dm.` : `You have no tool named ${name}.`,
      { similar },
    );
  }
  const args = checkedArguments(tool, given, readingContext(task));
  if ('problem' in args)
    return toolProblem(
      call,
      'bad_arguments',
      args.problem,
      work.offered?.includes(tool.name) ? {} : { arguments: schemaFor(tool) },
    );

  const input = linkedToForward(tool.name, args.value, task.quoted);
  const print = printOf({ tool: tool.name, args: input });
  const isPending =
    tool.risk !== 'read' &&
    work.pending.some((other) => fingerprint({ tool: other.tool, args: other.input }) === print);
  // A model that goes round in circles must not add the same to-do thirty times.
  if (isPending || job.written.includes(print))
    return toolProblem(call, 'already_made', 'This task has made this very call. It was not made again.');
  if (job.unanswered?.includes(print))
    return toolProblem(call, 'already_made', 'This very call got no answer, and may have run. It was not made again.');
  if (job.declined?.includes(print))
    return toolProblem(call, 'declined', 'The person has turned this very call down. Do not ask again.');

  written.push({ tool: tool.name, args: isRecord(given) ? given : {} });
  const first = work.pending.findLast((other) => other.tool);
  const joined = first?.tool === tool.name ? joinTodoCalls(tool.name, first.input as ToolArguments, input) : null;
  if (!first || !joined) return { ...call, tool: tool.name, input };
  first.input = joined;
  return toolAnswer(
    call,
    `Joined with your call before it, as one call of ${tool.name}. That one's result is for both.`,
  );
}
