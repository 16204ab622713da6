import {
  type Agent,
  type AgentRuntime,
  FENCE_RULE,
  jsonInstruction,
  mostRelevant,
  type OfferedTool,
  offer,
  paragraphs,
  type StepContext,
  skillsFor,
  skillsPrompt,
  type Tool,
  toolsNamed,
} from '../../../index.ts';
import { offerControl } from './controls.ts';
import { excerpt, materialOf } from './findings.ts';
import { currentStep, enter, type Job, type Work } from './job.ts';
import { setting, standing, WORKING } from './prompts.ts';

/** OpenAI takes 128 in all. */
const MAX_OFFERED_TOOLS = 120;

/** Starts an agent's conversation about the step at hand. It sees earlier results, and no earlier conversation. */
export async function openWork(
  agents: AgentRuntime,
  task: StepContext,
  job: Job,
  name: string,
  passedBy: string[],
): Promise<Work> {
  const agent = await enter(agents, task, job, name);
  const schema = outputSchema(job, agent);
  const whole = await materialOf(agents.db, task.id, job.findings);
  const context = await agents.context({
    task,
    request: job.request,
    state: standing(job, currentStep(job)),
    material: whole.map((item) => ({ ...item, text: excerpt(item.id, item.text) })),
    budget: agents.models.settings().contextTokens,
  });
  if (context.outside) task.markReadOutside();
  const system = paragraphs(
    agent.instructions,
    `${WORKING}\n${FENCE_RULE}`,
    await skillsPrompt(await agents.skills.current(), agent, job.assignment.skills),
    setting(task),
    schema && jsonInstruction(schema),
  );
  return {
    agent: name,
    passedBy,
    system,
    messages: [{ role: 'user', content: context.text }],
    pending: [],
    strikes: 0,
  };
}

/** An agent's schema holds for what it hands back: the task's answer, or a step that it was given. */
export function outputSchema({ assignment, steps, index }: Job, agent: Agent): Agent['output'] {
  return agent.name !== assignment.agent || index === steps.length - 1 ? agent.output : undefined;
}

/** The step's own group, as far as the agent at work holds it. */
export function stepTools(agents: AgentRuntime, task: StepContext, job: Job, agent: Agent): Tool[] {
  const tools = toolsNamed(agents.toolsOf(agent, task), currentStep(job).tools);
  return mostRelevant(tools, job.request).slice(0, MAX_OFFERED_TOOLS);
}

export function handoffsOpen(agent: Agent, { passedBy }: Work): string[] {
  return (agent.handoffs ?? []).filter((name) => name !== agent.name && !passedBy.includes(name));
}

export async function offeredTools(
  agents: AgentRuntime,
  task: StepContext,
  job: Job,
  work: Work,
): Promise<OfferedTool[]> {
  const agent = agents.named(work.agent, task.language);
  const others = handoffsOpen(agent, work).map(
    (name) => `${name}: ${agents.named(name, task.language).description ?? ''}`,
  );
  const hasSkills = skillsFor(await agents.skills.current(), agent.name).length > 0;
  return [
    ...stepTools(agents, task, job, agent).map(offer),
    ...(job.findings.length > 0 ? [offerControl('read_result')] : []),
    ...(hasSkills ? [offerControl('read_skill')] : []),
    ...(others.length > 0 ? [offerControl('hand_off', others.join(' '))] : []),
    offerControl('ask_person'),
  ];
}
