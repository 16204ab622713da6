import {
  type Agent,
  type AgentRuntime,
  ANY_TOOL,
  type Checked,
  checkedArguments,
  correction,
  jsonInstruction,
  type Message,
  paragraphs,
  readingContext,
  readReply,
  type StepContext,
  skillsPrompt,
  tierFor,
  toolCalled,
  toolsNamed,
} from '../../../index.ts';
import { messages } from '../wording.ts';
import type { Job } from './job.ts';
import { enter } from './job.ts';
import { type PlanStep, planSchema } from './plan.ts';
import { catalogue, EDITED, PLANNING, setting } from './prompts.ts';

/** Small models write these where an earlier step's result should go. */
const PLACEHOLDER = /(?:\{\{|\$\{|<)\s{0,3}(?:step|result|output|previous|summary)[\w .]{0,40}[}>]/i;

export interface Planning {
  job: Job;
  /** The plan as the person rewrote it. */
  edit?: string;
  /** An answer that could not be used, and why. */
  retry?: Message[];
}

/** One model turn. It gives the steps as written and as they will run, or what to tell the model. */
export async function draftPlan(
  agents: AgentRuntime,
  task: StepContext,
  { job, edit, retry = [] }: Planning,
): Promise<{ written: PlanStep[]; steps: PlanStep[] } | { retry: Message[] }> {
  const agent = await enter(agents, task, job, job.assignment.agent);
  const helpers = (agent.handoffs ?? []).map((name) => agents.named(name, task.language));
  const own = agents.toolsOf(agent, task);
  const theirs = (helper: Agent): typeof own => agents.toolsOf(helper, task).filter((tool) => !own.includes(tool));
  const team = helpers.map((helper) => {
    const only = theirs(helper).map(({ name }) => name);
    return `- ${helper.name}: ${helper.description ?? ''}${only.length > 0 ? ` Only it can use ${only.join(', ')}.` : ''}`;
  });
  const system = paragraphs(
    agent.instructions,
    PLANNING,
    catalogue([...new Set([...own, ...helpers.flatMap(theirs)])], job.request),
    team.length > 0 && `Agents that a step can be given to:\n${team.join('\n')}`,
    await skillsPrompt(await agents.skills.current(), agent, job.assignment.skills),
    setting(task),
    jsonInstruction(planSchema),
  );
  const context = await agents.context({
    task,
    request: job.request,
    budget: agents.models.settings().contextTokens,
  });
  if (context.outside) task.markReadOutside();
  const conversation: Message[] = [{ role: 'user', content: context.text }];
  if (edit !== undefined) {
    conversation.push({ role: 'assistant', content: JSON.stringify(job.assignment.plan) });
    conversation.push({ role: 'user', content: paragraphs(EDITED, edit) });
  }

  const request = {
    agent: agent.name,
    tier: tierFor(agent, 'planning'),
    system,
    messages: [...conversation, ...retry],
  };
  const reply = await agents.models.call(task, request);
  const plan = readReply(reply, planSchema);
  if ('problem' in plan) return { retry: correction(reply, plan.problem) };
  const written = plan.value.steps.map(withoutGuesses);
  const steps = prepareSteps(agents, task, agent, written);
  if ('problem' in steps) return { retry: correction(reply, steps.problem) };
  return { steps: steps.value, written: steps.value.map((step, index) => ({ ...step, call: written[index]?.call })) };
}

/** A model's plan names its tools, and its exact calls are exact. */
function withoutGuesses(step: PlanStep): PlanStep {
  const { call } = step;
  const tools = step.tools.map((name) => (name === ANY_TOOL ? '*.*' : name));
  if (!call || !PLACEHOLDER.test(JSON.stringify(call.args))) return { ...step, tools };
  return { ...step, tools: [...tools, call.tool], call: null };
}

/** Holds a plan to what its agents may use here, and normalises its exact calls. */
export function prepareSteps(
  agents: AgentRuntime,
  task: StepContext,
  lead: Agent,
  written: PlanStep[],
): Checked<PlanStep[]> {
  const t = messages(task.language).agents;
  const steps: PlanStep[] = [];
  for (const step of written) {
    const name = step.agent || lead.name;
    if (name !== lead.name && !lead.handoffs?.includes(name)) return { problem: t.noSuchAgent(name) };
    const held = agents.toolsOf(agents.named(name, task.language), task);
    const wanted = step.tools.filter((tool) => tool !== ANY_TOOL);
    const unknown = wanted.find((tool) => toolsNamed(held, [tool]).length === 0);
    if (unknown !== undefined) return { problem: t.cannotUse(unknown, name) };
    const tools = step.tools.includes(ANY_TOOL) ? [ANY_TOOL] : toolsNamed(held, wanted).map((tool) => tool.name);
    const prepared = { ...step, agent: name, tools };
    steps.push(prepared);
    if (!step.call) continue;

    const tool = toolCalled(held, step.call.tool);
    if (!tool) return { problem: t.cannotUse(step.call.tool, name) };
    const args = checkedArguments(tool, step.call.args, readingContext(task));
    if ('problem' in args) return { problem: t.badCall(tool.name, args.problem) };
    prepared.call = { tool: tool.name, args: args.value };
    prepared.tools = [...new Set([...tools, tool.name])];
  }
  return { value: steps };
}
