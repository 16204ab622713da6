import {
  type Agent,
  type AgentRuntime,
  ANY_TOOL,
  APPROVE,
  type Checked,
  checkedArguments,
  type Field,
  mayCall,
  NotApproved,
  needsApproval,
  type Part,
  type PlanApproval,
  type Reader,
  Refusal,
  readingContext,
  type StepContext,
  shorten,
  type Tool,
  type ToolHost,
  toolCalled,
  toolsNamed,
  whyDenied,
} from '../../index.ts';
import { type Assignment, MAX_PLAN_STEPS, type PlanStep, soleStep } from './assignment.ts';
import type { Job, Running } from './loop/job.ts';
import { type Messages, messages } from './wording.ts';

// A plan that comes with the request, as a template's does. Code follows it, and a model does only the steps that need one.

const EDIT = 'edit';
/** Slack's limit for a text field. */
const MAX_FIELD_LENGTH = 3000;

/** Tells whether it needs approval: it has been seen before, so it asks only where a tool would. */
export async function adoptReadyPlan({ agents, task, job }: Running): Promise<boolean> {
  const { host } = agents;
  const written = job.assignment.plan?.steps;
  if (!written) return false;
  refuseForbiddenCalls(host, task, written);
  const names = written.flatMap(({ call, tools }) => (call ? [call.tool] : tools));
  for (const name of names) await task.signIn(name);
  // Waits for each server that the plan names, and fails with the state of one that is down.
  await task.waitFor(Promise.all(names.map((name) => host.find(name))));
  const steps = prepareSteps(agents, task, agents.named(job.assignment.agent, task.language), written);
  if ('problem' in steps) throw new Refusal(steps.problem);
  job.steps = steps.value;
  return job.steps.some((step) => toolsOfStep(host, step).some((tool) => needsApproval(tool, agents.toolRules())));
}

/** After Edit, or a reply, the model takes the plan over. */
export async function reviewReadyPlan({ agents, task, job }: Running): Promise<void> {
  const answer = await task
    .approve(planApproval(task, agents.host, job, agents.available()))
    .catch((error: unknown) => {
      if (error instanceof NotApproved && error.reason === 'withdrawn') return null;
      throw error;
    });
  if (answer?.choice === APPROVE) return;
  const outline = answer ? String(answer.values?.steps ?? '') : outlineOf(job.steps);
  job.request += `\n\n${answer ? 'They were shown a plan, and rewrote it as follows. Follow their version.' : 'They were shown this plan, and none of it has run.'}\n${outline}`;
  job.steps = [];
}

/** Those that the step names. One that may use any tool names none. */
function toolsOfStep(host: ToolHost, { tools }: PlanStep): Tool[] {
  return tools.flatMap((name) => host.known(name) ?? []);
}

export function writesOf(host: ToolHost, step: PlanStep): Tool[] {
  return toolsOfStep(host, step).filter(({ risk }) => risk !== 'read');
}

/** Before any of a ready plan runs, so that it does not stop half done. */
function refuseForbiddenCalls(host: ToolHost, task: StepContext, steps: PlanStep[]): void {
  const tool = steps.find(({ call }) => call && !mayCall(task.person, host.known(call.tool) ?? { name: call.tool }))
    ?.call?.tool;
  if (!tool) return;
  task.trace({ kind: 'request', name: 'role', outcome: 'refuse', detail: { subject: tool } });
  throw new Refusal(whyDenied(task, 'tools', tool, host.known(tool)?.personal));
}

/** Holds a plan to what its agents may use here, and normalises its exact calls. */
function prepareSteps(agents: AgentRuntime, task: StepContext, lead: Agent, written: PlanStep[]): Checked<PlanStep[]> {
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

function planApproval(
  { language }: Pick<Reader, 'language'>,
  host: ToolHost,
  { steps, assignment }: Job,
  editable: boolean,
): PlanApproval {
  const t = messages(language);
  const { plan } = t.agents;
  const parts: Part[] = [
    { kind: 'text', text: plan.heading, strong: true },
    ...steps.flatMap((step, index) => stepParts(t, step, index, assignment.agent)),
    { kind: 'note', text: plan.scope },
  ];
  const field: Field = {
    kind: 'text',
    name: 'steps',
    label: plan.editField,
    hint: plan.editHint,
    multiline: true,
    value: outlineOf(steps),
    maxLength: MAX_FIELD_LENGTH,
  };
  const form = { title: plan.editTitle, submit: plan.editSubmit, close: t.button.cancel, fields: [field] };
  return {
    view: { summary: plan.heading, parts },
    calls: steps.flatMap(({ call }) => call ?? []),
    danger: steps.some((step) => writesOf(host, step).some(({ risk }) => risk === 'destructive')),
    others: editable ? [{ value: EDIT, label: t.button.edit, form }] : [],
  };
}

/** An exact call is shown whole, since approving the plan approves it. */
function stepParts(
  t: Messages,
  { title, input, output, tools, call, agent }: PlanStep,
  index: number,
  lead: string,
): Part[] {
  const { plan } = t.agents;
  const lines = [
    `${index + 1}. ${title}`,
    input && plan.needs(input),
    output && plan.gives(output),
    tools.length > 0 && plan.uses(tools.join(', ')),
    agent && agent !== lead && plan.by(agent),
  ];
  const text: Part = { kind: 'text', text: lines.filter(Boolean).join('\n') };
  return call ? [text, { kind: 'code', text: `${call.tool} ${JSON.stringify(call.args, null, 2)}` }] : [text];
}

function outlineOf(steps: PlanStep[]): string {
  const each = Math.floor(MAX_FIELD_LENGTH / steps.length / 2);
  return steps
    .map(({ title, call }, index) =>
      shorten(`${index + 1}. ${title}${call ? `: ${call.tool} ${JSON.stringify(call.args)}` : ''}`, each),
    )
    .join('\n');
}

/** What a template of this task runs: the calls that the request alone led to, and then a model, if they were not all. */
export function replayOf({ agents, task, job }: Running): Assignment {
  const { text, agent, skills, plan } = job.assignment;
  if (job.steps.length > 0) return { text, agent, skills, plan };
  const { calls = [], isAll = false } = job.opening ?? {};
  const wentAsAsked = !job.heard && job.failing.length === 0 && Object.keys(job.notMade ?? {}).length === 0;
  if (calls.length === 0 || calls.length >= MAX_PLAN_STEPS || !wentAsAsked) return { text, agent, skills };
  const t = messages(task.language).agents.step;
  const reads = calls.some(({ tool }) => agents.host.known(tool)?.risk === 'read');
  const rest = !isAll ? [soleStep(t.work, [ANY_TOOL])] : reads ? [soleStep(t.answer, [])] : [];
  return {
    text,
    agent,
    skills,
    plan: { steps: [...calls.map((call) => ({ ...soleStep(call.tool, [call.tool]), call })), ...rest] },
  };
}
