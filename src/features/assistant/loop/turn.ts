import {
  type Agent,
  type AgentRuntime,
  type Checked,
  correction,
  jsonIn,
  type ModelReply,
  type OfferedTool,
  Refusal,
  readReply,
  type StepContext,
  tierFor,
  toolProblem,
} from '../../../index.ts';
import { isRecord } from '../../../lib/record.ts';
import { messages } from '../wording.ts';
import { nextFindingId } from './findings.ts';
import { currentStep, finishStep, type Job } from './job.ts';
import { offeredTools, openWork, outputSchema, stepTools } from './work.ts';

const MAX_STRIKES = 3;
const MAX_CALLS_IN_A_TURN = 12;

/** One model turn. It leaves calls pending, or ends the step, or tells the model what was wrong. */
export async function takeTurn(agents: AgentRuntime, task: StepContext, job: Job): Promise<'failed' | undefined> {
  const step = currentStep(job);
  job.work ??= await openWork(agents, task, job, step.agent ?? job.assignment.agent, []);
  const { work } = job;
  const t = messages(task.language).agents;
  if (work.repeating === 'in_spite') throw new Refusal(t.circling);
  if (work.strikes >= MAX_STRIKES) throw new Refusal(t.lost(work.strikes));
  if (work.repeating) work.repeating = 'warned';
  work.strikes += 1;
  const agent = agents.named(work.agent, task.language);
  const tools = await offeredTools(agents, task, job, work);
  const tier = tierFor(agent, stepTools(agents, task, job, agent));
  const { system, messages: conversation } = work;
  const reply = await agents.models.call(task, {
    agent: agent.name,
    tier,
    system,
    messages: conversation,
    tools,
    toolMs: job.toolMs,
  });

  if (reply.calls.length > 0) {
    // Arguments that were cut off may still parse, and be half of what was meant.
    work.pending = reply.truncated ? [] : reply.calls.slice(0, MAX_CALLS_IN_A_TURN);
    const why = reply.truncated
      ? 'Your answer was cut off at the limit on output. Send less.'
      : `Make at most ${MAX_CALLS_IN_A_TURN} calls at a time.`;
    const unmade = reply.calls.slice(work.pending.length).map((call) => toolProblem(call, 'not_made', why));
    conversation.push(...reply.messages, ...unmade);
    return;
  }
  const answer = readAnswer(reply, outputSchema(job, agent), tools);
  if ('problem' in answer) return void conversation.push(...correction(reply, answer.problem));

  const value = await task.runHooks('afterAgent', { agent: agent.name, value: answer.value });
  const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
  job.answer = { text, value: typeof value === 'string' ? undefined : value, cutOff: reply.truncated };
  // Whatever the model says, the step has failed, and the plan goes no further.
  if (job.failed?.length) return 'failed';
  job.findings.push({ id: nextFindingId(job), title: step.title, text, outside: false });
  finishStep(job);
}

function readAnswer(reply: ModelReply, schema: Agent['output'], tools: OfferedTool[]): Checked<unknown> {
  if (schema) return readReply(reply, schema);
  if (reply.text === '') return { problem: 'It is empty.' };
  const written = jsonIn(reply.text);
  const meantAsCall = isRecord(written) && tools.some(({ name }) => name === written.name);
  return meantAsCall ? { problem: 'A call written as text is not made. Use tool calling.' } : { value: reply.text };
}
