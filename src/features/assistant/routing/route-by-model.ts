import { z } from 'zod';
import {
  type AgentRuntime,
  type Checked,
  callChecked,
  describeSkills,
  findSkill,
  jsonInstruction,
  type LateRule,
  languageFor,
  type Match,
  ModelDown,
  type ModelReply,
  mayRun,
  OverLimit,
  type Part,
  paragraphs,
  type Risk,
  readReply,
  reply,
  run,
  type Services,
  skillsFor,
  skillsInUse,
  tierFor,
  type Utterance,
} from '../../../index.ts';
import type { Language } from '../../../lib/text/language.ts';
import { decodeSlackText } from '../../../lib/text/slack-entities.ts';
import { matchMeaning, offerAsTodo, type TodoMeaning } from '../../todos/routing/match.ts';
import { conversationOf } from '../../todos/routing/rule.ts';
import { AGENT_WORKFLOW, type Assignment, DEFAULT_AGENT, soleStep } from '../loop/plan.ts';
import { setting } from '../loop/prompts.ts';
import { messages } from '../wording.ts';
import { meaningOf, routedTodo } from './route-todo.ts';
import { looksLikeToolWork } from './tool-work.ts';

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
type OpenRequest = Utterance & { language: Language };

/** A model sees only what the rules could not read, or could only guess at. */
export function modelRule({ agents, db }: Pick<Services, 'agents' | 'db'>): LateRule {
  return async (utterance, guess) => {
    if (!guess?.unsure) return null;
    const { person, wireText } = utterance;
    const language = languageFor(person, guess.language);
    const t = messages(language).agents;
    const isUnknown = guess.intent === 'unknown';
    const unanswered = (why: string): Match => {
      const parts: Part[] = [{ kind: 'text', text: why }, ...offerAsTodo(language, wireText)];
      // An extension's late rule may yet know it.
      return { ...reply({ kind: 'unknown', parts }), language, unsure: true };
    };
    if (!agents.available())
      return isUnknown ? unanswered([t.noModel, t.howToSetModel].join(language === 'zh' ? '' : ' ')) : null;
    const outsideTools = (): string[] =>
      agents.toolsOf(agents.named(DEFAULT_AGENT, language), { person, inChannel: true }).map(({ name }) => name);
    if (!isUnknown && !looksLikeToolWork(wireText, outsideTools)) return null;
    // No model is asked. The rules' guess stands, and with none the workflow is refused by name.
    if (!mayRun(person, { name: AGENT_WORKFLOW }))
      return isUnknown ? { ...run(AGENT_WORKFLOW, { text: wireText }), language } : null;
    const open = { ...utterance, language };
    try {
      // With no usable route, the request goes to the general agent.
      const route = (await utterance.waitFor(askRouter(agents, open))) ?? { route: 'task' };
      if (!route.meaning) return { ...(await assign(agents, open, route)), language };
      const { subject } = (await conversationOf(db, utterance)).topic;
      const chosen = { agent: ROUTER, model: agents.models.modelConfig()?.cheap.id ?? null };
      return { ...matchMeaning(route.meaning, utterance, subject, language), language, chosen };
    } catch (error) {
      if (!(error instanceof ModelDown || error instanceof OverLimit)) throw error;
      return unanswered(`${error.message} ${t.modelDown}`);
    }
  };
}

async function askRouter(
  agents: AgentRuntime,
  { taskId, person, wireText, language, context }: OpenRequest,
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
  const check = (answer: ModelReply): Checked<Route> => {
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
  const content = decodeSlackText(wireText).slice(0, MAX_ROUTED_LENGTH).toWellFormed();
  const answer = await callChecked(
    agents.models,
    { id: taskId, person, language },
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
  { origin, person, wireText, language }: OpenRequest,
  route: Route,
): Promise<Match> {
  const agent = agents.named(route.agent || DEFAULT_AGENT, language);
  const set = await agents.skills.current();
  const allowed = skillsFor(set, agent.name);
  const skills = (route.skills ?? []).flatMap((name) => findSkill(allowed, name)?.name ?? []);
  const answers = route.route === 'answer';
  const plan = answers ? { steps: [soleStep(messages(language).agents.step.answer, [])] } : undefined;
  const input: Assignment = { text: plainLinks(decodeSlackText(wireText)), agent: agent.name, skills, plan };

  const inChannel = !route.personal && !origin.direct && origin.channel !== null;
  const team = [agent, ...(agent.handoffs ?? []).map((name) => agents.named(name, language))];
  const tools = answers ? [] : [...new Set(team.flatMap((member) => agents.toolsOf(member, { person, inChannel })))];
  return {
    ...run(AGENT_WORKFLOW, input, route.personal ? 'private' : 'origin'),
    chosen: {
      agent: agent.name,
      model: agents.models.modelConfig()?.[tierFor(agent, answers ? [] : 'planning')].id ?? null,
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
