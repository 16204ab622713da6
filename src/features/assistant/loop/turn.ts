import {
  type Agent,
  type Checked,
  ContextOverflow,
  correction,
  defuse,
  fence,
  jsonIn,
  type ModelReply,
  paragraphs,
  Refusal,
  readReply,
  tierFor,
  toolAnswer,
  toolCalled,
  toolProblem,
} from '../../../index.ts';
import { isRecord } from '../../../lib/record.ts';
import { markdownView } from '../receipt.ts';
import { closeToReplies, hearReplies } from '../replies.ts';
import { messages } from '../wording.ts';
import { withMedia } from './attachments.ts';
import { CONTROLS } from './controls.ts';
import { compact, openConversation, outputSchema, speaksToPerson } from './conversation.ts';
import { nextFindingId } from './findings.ts';
import { type Conversation, type Job, type Running, toolsInReach } from './job.ts';
import { offeredTools } from './offered-tools.ts';
import { sortCalls } from './sort-calls.ts';

const MAX_STRIKES = 3;
const MAX_CALLS_IN_A_TURN = 20;

/** One model turn. It leaves calls pending, or tells the model what was wrong, or ends with an answer. */
export async function takeTurn(run: Running): Promise<'answered' | 'failed' | 'goes_on'> {
  const { agents, task, job } = run;
  job.work ??= await openConversation(run, job.steps[job.index]?.agent ?? job.assignment.agent);
  const { work } = job;
  await hearReplies(run, work);
  const t = messages(task.language).agents;
  if (work.repeating === 'in_spite') throw new Refusal(t.circling);
  if (work.strikes >= MAX_STRIKES) throw new Refusal(t.lost(work.strikes));
  if (work.repeating) work.repeating = 'warned';
  work.strikes += 1;

  const agent = agents.named(work.agent, task.language);
  const schema = outputSchema(job, work, agent);
  const isHeard = speaksToPerson(job, work) && !schema && !job.failed?.length;
  const reply = await askModel(run, work, isHeard);
  const checked = (value: unknown): Promise<unknown> => task.runHooks('afterAgent', { agent: agent.name, value });
  const say = (text: unknown): void => void (isHeard && task.say(markdownView(String(text))));

  if (reply.calls.length > 0) {
    work.messages.push(...reply.messages);
    if (reply.text) say(await checked(reply.text));
    // Arguments that were cut off may still parse, and be half of what was meant.
    const made = reply.truncated ? [] : reply.calls.slice(0, MAX_CALLS_IN_A_TURN);
    const why = reply.truncated
      ? 'Your answer was cut off at the limit on output. Send less.'
      : `Make at most ${MAX_CALLS_IN_A_TURN} calls at a time.`;
    work.messages.push(...reply.calls.slice(made.length).map((call) => toolProblem(call, 'not_made', why)));
    await sortCalls(run, work, made);
    return 'goes_on';
  }

  const answer = readAnswer(run, work, reply, schema);
  if ('problem' in answer) {
    work.messages.push(...correction(reply, answer.problem));
    return 'goes_on';
  }
  work.messages.push(...reply.messages);
  const value = await checked(answer.value);
  const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
  if (speaksToPerson(job, work) && !job.failed?.length && !(await closeToReplies(run))) {
    // The person has said more meanwhile.
    say(text);
    return 'goes_on';
  }
  if (work.caller && !work.caller.final) {
    handBack(job, work.caller, text);
    return 'goes_on';
  }
  job.answer = { text, value: typeof value === 'string' ? undefined : value, cutOff: reply.truncated };
  // Whatever the model says, a call has failed.
  if (job.failed?.length) return 'failed';
  const step = job.steps[job.index++];
  if (step) job.findings.push({ id: nextFindingId(job), title: step.title, text, outside: false });
  job.work = null;
  return 'answered';
}

async function askModel(run: Running, work: Conversation, isHeard: boolean): Promise<ModelReply> {
  const { agents, task, job } = run;
  const agent = agents.named(work.agent, task.language);
  const isFirst = work.messages.length === 1 && !work.caller;
  for (;;) {
    try {
      return await agents.models.call(task, {
        agent: agent.name,
        tier: tierFor(agent, toolsInReach(run, agent.name)),
        system: work.system,
        tools: await offeredTools(run, work),
        messages: await withMedia(task, work.messages),
        toolMs: job.toolMs,
        startSeconds: isFirst && job.assignment.byRule?.workflow ? agents.models.settings().routingSeconds : undefined,
        onText: (text) => void (isHeard && task.stream(text)),
      });
    } catch (error) {
      if (!(error instanceof ContextOverflow && (await compact(run, work)))) throw error;
    }
  }
}

function handBack(job: Job, { work, call, heard = [] }: NonNullable<Conversation['caller']>, text: string): void {
  const added = heard.map((said) => `Meanwhile the requester added: ${defuse(said)}`);
  work.messages.push(toolAnswer(call, paragraphs(fence(text, { from: job.work?.agent ?? '' }), ...added)));
  Object.assign(work, { strikes: 0, repeating: undefined });
  job.work = work;
}

function readAnswer(run: Running, work: Conversation, reply: ModelReply, schema: Agent['output']): Checked<unknown> {
  if (schema) return readReply(reply, schema);
  if (reply.text === '') return { problem: 'It is empty.' };
  const written = jsonIn(reply.text);
  const name = isRecord(written) ? String(written.name) : '';
  const meantAsCall = Object.hasOwn(CONTROLS, name) || toolCalled(toolsInReach(run, work.agent), name);
  return meantAsCall ? { problem: 'A call written as text is not made. Use tool calling.' } : { value: reply.text };
}
