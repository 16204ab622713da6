import {
  type AgentRuntime,
  type LateRule,
  languageFor,
  mayRun,
  needsModel,
  type Part,
  type Risk,
  reply,
  run,
  tierFor,
} from '../../index.ts';
import { offerAsTodo, sourceOfWords } from '../todos/routing/match.ts';
import { AGENT_WORKFLOW, type Assignment, asTypedText, DEFAULT_AGENT } from './assignment.ts';
import { messages } from './wording.ts';

const NO_WORDS = '(They sent this with no words.)';
const RISKIEST_FIRST: Risk[] = ['destructive', 'write'];

/** Whatever no rule is sure of goes to the assistant. No model is asked here. */
export function assistantRule(agents: AgentRuntime): LateRule {
  return (utterance, guess) => {
    const { person, origin, wireText, files } = utterance;
    if (!guess?.unsure) return null;
    const language = languageFor(person, guess.language);
    const t = messages(language).agents;
    const isUnknown = guess.intent === 'unknown';
    if (!agents.available()) {
      const why = needsModel({ language, person }, t.noModel);
      const parts: Part[] = [{ kind: 'text', text: why }, ...offerAsTodo(language, wireText, sourceOfWords(utterance))];
      // An extension's late rule may yet know it.
      return isUnknown ? { ...reply({ kind: 'unknown', parts }), language, unsure: true } : null;
    }
    // The rules' guess stands, and with none the workflow is refused by name.
    if (!mayRun(person, { name: AGENT_WORKFLOW }) && !isUnknown) return null;

    const agent = agents.named(DEFAULT_AGENT, language);
    const tools = agents.toolsOf(agent, { person, inChannel: !origin.direct && origin.channel !== null });
    const { workflow, input, audience } = guess;
    const assignment: Assignment = {
      text: asTypedText(wireText).trim() || NO_WORDS,
      agent: agent.name,
      skills: [],
      files,
      byRule: isUnknown || !workflow ? {} : { workflow, input, audience },
    };
    const chosen = {
      agent: agent.name,
      model: agents.models.modelConfig()?.[tierFor(agent, tools)].id ?? null,
      tools: tools.map(({ name }) => name),
      risk: RISKIEST_FIRST.find((risk) => tools.some((tool) => tool.risk === risk)) ?? 'read',
    };
    return { ...run(AGENT_WORKFLOW, assignment, 'origin'), language, chosen };
  };
}
