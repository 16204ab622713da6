import {
  type Agent,
  estimateTokens,
  FENCE_RULE,
  fence,
  jsonInstruction,
  type Message,
  paragraphs,
  skillsPrompt,
  withoutReasoning,
} from '../../../index.ts';
import { userMessage } from './attachments.ts';
import { excerpt, materialOf } from './findings.ts';
import { type Conversation, enter, type Job, type Running, toolsInReach } from './job.ts';
import { describeGroups, firstTools, offeredTools } from './offered-tools.ts';
import { setting, standing, WORKING } from './prompts.ts';

const CONNECTING_MS = 1500;
const MAX_COMPACTIONS = 4;
const EARLIER_FILES = 3;

/** Starts an agent's conversation. It sees the results so far, and no other agent's messages. */
export async function openConversation(
  run: Running,
  name: string,
  caller?: Conversation['caller'],
  brief?: string,
): Promise<Conversation> {
  const { agents, task, job } = run;
  const agent = await enter(run, name);
  const connecting = agents.host
    .servers()
    .filter((server) => server.needsLogin || server.health().state === 'connecting');
  await task.waitFor(Promise.all(connecting.map((server) => server.settle(CONNECTING_MS))));
  const work: Conversation = { agent: name, system: '', messages: [], pending: [], caller, strikes: 0, offered: [] };
  const schema = outputSchema(job, work, agent);
  const tools = toolsInReach(run, name);
  work.system = paragraphs(
    agent.instructions,
    tools.length > 0 ? `${WORKING}\n${FENCE_RULE}` : FENCE_RULE,
    describeGroups(tools),
    await skillsPrompt(await agents.skills.current(), agent, job.assignment.skills),
    schema && jsonInstruction(schema),
  );
  const taken = estimateTokens(work.system + JSON.stringify(await offeredTools(run, work)));
  const opening = await openingMessage(run, work, brief);
  const used = [...JSON.stringify(opening.content).matchAll(/ tool=\\"([^\\]+)/g)].flatMap(([, tool]) => tool ?? []);
  const named = [...(job.steps[job.index]?.tools ?? []), ...new Set(used)];
  work.offered = firstTools(tools, brief ?? job.request, named, taken).map((tool) => tool.name);
  work.messages = [opening];
  return work;
}

async function openingMessage(run: Running, work: Conversation, brief?: string): Promise<Message> {
  const { agents, task, job } = run;
  const results = await materialOf(
    agents.db,
    task.id,
    job.findings.filter((finding) => !('file' in finding)),
  );
  const context = await agents.context({
    task,
    from: job.assignment.from,
    request: job.request,
    state: paragraphs(
      setting(task),
      standing(job),
      brief && `Another agent hands you this part of the request:\n${brief}`,
    ),
    material: results.map((item) => ({ ...item, text: excerpt(work, item.id, item.text) })),
    budget: Math.max(
      agents.models.settings().contextTokens >> (work.compactions ?? 0),
      estimateTokens(job.request) + 600,
    ),
  });
  if (context.outside) task.markReadOutside();
  const own = job.assignment.files ?? [];
  const earlier = work.compactions ? [] : context.files.filter(({ id }) => !own.some((file) => file.id === id));
  return userMessage(run, work, context.text, [...earlier.slice(-EARLIER_FILES), ...own]);
}

/** An agent's schema holds for what it hands back: the task's answer, or work that it was given. */
export function outputSchema(job: Job, work: Conversation, agent: Agent): Agent['output'] {
  return agent.name !== job.assignment.agent || speaksToPerson(job, work) ? agent.output : undefined;
}

/** Its answer is the task's, and not material for another agent or a later step. */
export function speaksToPerson(job: Job, { caller }: Conversation): boolean {
  return caller ? caller.final && speaksToPerson(job, caller.work) : job.index >= job.steps.length - 1;
}

/** Shortens a conversation that is too long for its model. What it cuts can be read again. False if there is no more to cut. */
export async function compact(run: Running, work: Conversation): Promise<boolean> {
  work.compactions = (work.compactions ?? 0) + 1;
  if (work.compactions > MAX_COMPACTIONS) return false;
  const [, ...later] = withoutReasoning(work.messages);
  const latest = later.findLastIndex(({ role }) => role === 'assistant');
  const cut = later.map((message, index): Message => {
    if (message.role !== 'tool') return message;
    const content = message.content.map((part) => {
      if (part.type !== 'tool-result' || part.output.type !== 'text') return part;
      const [, id, text = ''] =
        /^<untrusted id="(r\d+)"[^\n]*\n([\s\S]*)\n<\/untrusted>$/.exec(part.output.value) ?? [];
      if (!id) return part;
      const value =
        index > latest
          ? fence(excerpt(work, id, text), { id })
          : `[Left out to save room. read_result has it, as ${id}.]`;
      return value.length < part.output.value.length ? { ...part, output: { ...part.output, value } } : part;
    });
    return { ...message, content };
  });
  if (work.compactions > 1) work.offered = [];
  const brief = work.caller && String(Object(work.caller.call.input).task ?? '');
  // Its results are in the later messages already.
  const opening = await openingMessage(
    {
      ...run,
      job:
        later.length > 0
          ? { ...run.job, findings: run.job.findings.filter((finding) => !('callId' in finding)) }
          : run.job,
    },
    work,
    brief,
  );
  work.messages = [opening, ...cut];
  return true;
}
