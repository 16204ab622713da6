import { z } from 'zod';
import type { AgentRuntime } from '../../../core/agents/index.ts';
import { tierFor } from '../../../core/agents/kit.ts';
import { AGENT_WORKFLOW, type Assignment, DEFAULT_AGENT, soleStep } from '../../../core/agents/plan.ts';
import { paragraphs, setting } from '../../../core/agents/prompts.ts';
import { skillsInUse } from '../../../core/agents/skills.ts';
import type { Reply } from '../../../core/models/exchange.ts';
import { ModelDown, OverLimit } from '../../../core/models/models.ts';
import { type Checked, callChecked, jsonInstruction, readReply } from '../../../core/models/structured.ts';
import { type Plan, run } from '../../../core/routing/plan.ts';
import { describeSkills, findSkill, skillsFor } from '../../../core/skills/use.ts';
import type { Subject } from '../../../core/types/chat.ts';
import type { Person } from '../../../core/types/person.ts';
import type { Task } from '../../../core/types/task.ts';
import type { Risk } from '../../../core/types/tool.ts';
import { messages } from '../../../core/wording/index.ts';
import { decodeSlackText } from '../../todos/language/index.ts';
import type { Language, ReadingContext } from '../../todos/language/reading.ts';
import { planTodo, reply, type TodoMeaning } from '../../todos/routing/match.ts';
import { meaningOf, routedTodo } from './route-todo.ts';

const ROUTER = 'router';
const MAX_ROUTED_LENGTH = 4000;
const RISKIEST_FIRST: Risk[] = ['destructive', 'write'];

const ROUTING = `Sort a Slack message to Errand, a bot that keeps to-dos and runs errands. Do not answer it.
- "todo": it adds, lists, finishes, deletes, snoozes or moves one of the person's own to-dos or reminders.
- "answer": it needs no tool, only knowledge or what was said in the thread.
- "task": anything else, or if in doubt.`;

const routeSchema = z.object({
  route: z.enum(['todo', 'answer', 'task']),
  todo: routedTodo.nullish().describe('For the route "todo"'),
  agent: z.string().nullish().describe(`"${DEFAULT_AGENT}" unless another fits better`),
  skills: z.array(z.string()).nullish().describe('Those that fit the request, if any'),
  personal: z.boolean().nullish().describe("It needs the person's own to-dos, drafts or what Errand remembers of them"),
});

type Route = z.output<typeof routeSchema> & { meaning?: TodoMeaning };

/** A request that no rule was sure of. */
export interface OpenRequest {
  task: Task;
  person: Person;
  /** As Slack sent it. */
  text: string;
  language: Language;
  context: ReadingContext;
  subject: Subject | null;
}

/** With no usable route, the rule is that the request goes to the general agent. With no answer at all, to nobody. */
export async function routeByModel(agents: AgentRuntime, open: OpenRequest): Promise<Plan> {
  const { task, text, subject } = open;
  let route: Route;
  try {
    route = (await askRouter(agents, open)) ?? { route: 'task' };
  } catch (error) {
    if (!(error instanceof ModelDown || error instanceof OverLimit)) throw error;
    return reply({ kind: 'unknown', text, modelProblem: error.message });
  }
  if (!route.meaning) return assign(agents, open, route);
  return {
    ...planTodo(route.meaning, task.request, subject),
    chosen: { agent: ROUTER, model: agents.models.lineup()?.cheap.id ?? null },
  };
}

async function askRouter(
  agents: AgentRuntime,
  { task, person, text, language, context }: OpenRequest,
): Promise<Route | undefined> {
  const choices = agents.declarations.filter(({ description }) => description);
  const { skills } = await agents.skills.current();
  const tools = choices.flatMap((agent) => agents.toolsOf(agent, { person, inChannel: false }));
  const system = paragraphs(
    ROUTING,
    `Tools come from: ${[...new Set(tools.map(({ name }) => name.split('.')[0]))].join(', ')}.`,
    `Agents:\n${choices.map(({ name, description }) => `- ${name}: ${description}`).join('\n')}`,
    skills.length > 0 && `Skills:\n${describeSkills(skills)}`,
    setting({ now: context.now, person, language }),
    jsonInstruction(routeSchema),
  );
  const check = (answer: Reply): Checked<Route> => {
    const read = readReply(answer, routeSchema);
    if ('problem' in read) return read;
    const { route, agent, todo } = read.value;
    if (route !== 'todo') {
      return !agent || choices.some(({ name }) => name === agent) ? read : { problem: `There is no agent ${agent}.` };
    }
    const meaning = todo ? meaningOf(todo, context) : { problem: 'todo: this route needs it.' };
    return 'problem' in meaning ? meaning : { value: { route, meaning: meaning.value } };
  };
  const { routingSeconds, timeoutSeconds } = agents.models.settings();
  const content = decodeSlackText(text).slice(0, MAX_ROUTED_LENGTH).toWellFormed();
  const answer = await callChecked(
    agents.models,
    { id: task.id, person, language },
    {
      agent: ROUTER,
      tier: 'cheap',
      system,
      messages: [{ role: 'user', content }],
      timeoutSeconds: Math.min(routingSeconds, timeoutSeconds),
    },
    check,
  );
  return answer?.value;
}

async function assign(
  agents: AgentRuntime,
  { task, person, text, language }: OpenRequest,
  route: Route,
): Promise<Plan> {
  const agent = agents.named(route.agent || DEFAULT_AGENT, language);
  const set = await agents.skills.current();
  const allowed = skillsFor(set, agent.name);
  const skills = (route.skills ?? []).flatMap((name) => findSkill(allowed, name)?.name ?? []);
  const answers = route.route === 'answer';
  const plan = answers ? { steps: [soleStep(messages(language).agents.step.answer, [])] } : undefined;
  const input: Assignment = { text: plainLinks(decodeSlackText(text)), agent: agent.name, skills, plan };

  const inChannel = !route.personal && !task.request.origin.direct && task.request.origin.channel !== null;
  const team = [agent, ...(agent.handoffs ?? []).map((name) => agents.named(name, language))];
  const tools = answers ? [] : [...new Set(team.flatMap((member) => agents.toolsOf(member, { person, inChannel })))];
  return {
    ...run(AGENT_WORKFLOW, input, route.personal ? 'private' : 'origin'),
    chosen: {
      agent: agent.name,
      model: agents.models.lineup()?.[tierFor(agent, answers ? [] : 'planning')].id ?? null,
      skills: skillsInUse(set, agent, skills).map(({ name }) => name),
      tools: tools.map(({ name }) => name),
      risk: RISKIEST_FIRST.find((risk) => tools.some((tool) => tool.risk === risk)) ?? 'read',
    },
  };
}

/** Slack makes a link of "notes.md" as of any address. A model should see what was typed. */
function plainLinks(text: string): string {
  return text.replace(/<((?:https?|mailto):[^\s<>|]+)(?:\|([^<>]*))?>/g, (_token, url: string, label?: string) => {
    if (!label) return url;
    return url.replace(/^(?:https?:\/\/|mailto:)/, '') === label || url === label ? label : `${label} (${url})`;
  });
}
