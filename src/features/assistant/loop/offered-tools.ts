import {
  type Agent,
  type Checked,
  estimateTokens,
  groupOf,
  type OfferedTool,
  offer,
  paragraphs,
  schemaFor,
  searchTools,
  shareOut,
  skillsFor,
  type Tool,
  toolCalled,
} from '../../../index.ts';
import { DEFAULT_AGENT } from '../assignment.ts';
import { CONTROLS, type Control, offerControl } from './controls.ts';
import { type Conversation, type Running, toolsInReach } from './job.ts';

// Which tools a model is shown. That never changes within a conversation: any other reaches it as a result of
// find_tools, and is called through use_tool, so the prompt's prefix stays as it is.

/** Up to this, all the tools are shown. */
const FEW_TOOLS_TOKENS = 2500;
/** For the system prompt and the tools together, where the request points at nothing. */
const PLAIN_PROMPT_TOKENS = 1900;
const POINTED_AT_TOKENS = 2000;
const NAMES_LENGTH = 900;
const FOUND = 5;

/** What a request points at, and the tools for that. */
const POINTERS: [RegExp, string[]][] = [
  [
    /(?<![^\s<])#\p{L}|<#|\/archives\/\w+\/p\d|\b(?:this channel|(?:said|discussed|decided) here)\b|频道/iu,
    ['slack.read'],
  ],
  [/https?:\/\/(?![^\s/]*slack\.com)/, ['web.fetch']],
  [
    /[\p{L}\d]\.(?:md|txt|json|ya?ml|csv|log|pdf|docx|html)\b/u,
    ['files.read', 'files.search', 'files.write', 'files.overwrite'],
  ],
  [/\bto-?dos?\b|\bremind|\baction items?\b|待办|提醒/i, ['todos.add', 'todos.list']],
  [/\b(?:repo|repository|commits?)\b|仓库/i, ['git.log', 'git.search', 'git.read']],
];

/** `named` are those of a ready plan's step, and those that the conversation has used. `taken` is what the rest of the prefix costs. */
export function firstTools(tools: Tool[], request: string, named: string[], taken: number): Tool[] {
  const costs = new Map(tools.map((tool) => [tool, estimateTokens(JSON.stringify(offer(tool)))]));
  if ([...costs.values()].reduce((sum, cost) => sum + cost, 0) <= FEW_TOOLS_TOKENS) return tools;
  const within = (budget: number, candidates: Tool[]): Tool[] => {
    let room = budget;
    return candidates.filter((tool) => {
      const cost = costs.get(tool) ?? 0;
      if (cost <= room) room -= cost;
      else return false;
      return true;
    });
  };
  const wanted = [...named, ...POINTERS.flatMap(([sign, names]) => (sign.test(request) ? names : []))];
  const pointedAt = within(
    POINTED_AT_TOKENS,
    wanted.flatMap((name) => toolCalled(tools, name) ?? []),
  );
  const likely = searchTools(tools, request.replace(/<[#@][^<>]*>|[#@]\S+/g, ''), { sure: true }).filter(
    (tool) => !pointedAt.includes(tool),
  );
  const chosen = new Set([...pointedAt, ...within(PLAIN_PROMPT_TOKENS - taken, likely)]);
  return tools.filter((tool) => chosen.has(tool));
}

/** Each group, with as many of its tools' names as there is room for. */
export function describeGroups(tools: Tool[]): string | null {
  const groups = [...Map.groupBy(tools, groupOf)];
  const namesOf = (own: Tool[]): string[] => own.map(({ name }) => name.slice(name.indexOf('.') + 1));
  const shares = shareOut(
    NAMES_LENGTH,
    groups.map(([, own]) => ({ need: namesOf(own).join(' ').length + 1, weight: 1 })),
  );
  const lines = groups.map(([group, own], index) => {
    let room = shares[index] ?? 0;
    const names = namesOf(own).filter((name) => {
      room -= name.length + 1;
      return room >= 0;
    });
    return `${group}: ${[...names, ...(names.length < own.length ? [`(+${own.length - names.length})`] : [])].join(' ')}`;
  });
  return lines.length > 0
    ? `Your tools, by group. For one that you were not given, use find_tools.\n${lines.join('\n')}`
    : null;
}

export async function offeredTools(run: Running, work: Conversation): Promise<OfferedTool[]> {
  const { agents, task, job } = run;
  const tools = toolsInReach(run, work.agent);
  const shown = tools.filter(({ name }) => work.offered?.includes(name));
  const others = handoffsOpen(run, work).map(({ name, description = '' }) => `${name}: ${description}`);
  const hasSkills = skillsFor(await agents.skills.current(), work.agent).length > 0;
  const isOffered: Record<Control, boolean> = {
    plan: tools.length > 0 && job.steps.length === 0 && !work.caller,
    find_tools: shown.length < tools.length,
    use_tool: shown.length < tools.length,
    read_result: true,
    read_skill: hasSkills,
    hand_off: others.length > 0,
    ask_person: true,
    move_to_dm: task.inChannel && !work.caller,
  };
  const controls = (Object.keys(CONTROLS) as Control[]).filter((name) => isOffered[name]);
  // Those that all requests share come first, for the provider's cache.
  return [
    ...controls.map((name) => offerControl(name, name === 'hand_off' ? others.join(' ') : '')),
    ...shown.map(offer),
  ];
}

/** Those that it declares, and for the assistant any with a description. None that is already at work on this. */
export function handoffsOpen({ agents, task }: Running, work: Conversation): Agent[] {
  const { handoffs = [] } = agents.named(work.agent, task.language);
  const isAtWork = (name: string, at: Conversation | undefined): boolean =>
    !!at && (at.agent === name || isAtWork(name, at.caller?.work));
  return agents.declarations.filter(
    ({ name, description }) =>
      (handoffs.includes(name) || (work.agent === DEFAULT_AGENT && description)) && !isAtWork(name, work),
  );
}

export function findTools(tools: Tool[], query: string, group: string | null | undefined): Checked<string> {
  const among = group ? tools.filter((tool) => groupOf(tool) === group) : tools;
  const named = query
    .split(/[\s,]+/)
    .flatMap((name) => toolCalled(among, name) ?? toolCalled(among, `${group}.${name}`) ?? []);
  const found = [...new Set([...named, ...searchTools(among, query), ...(group ? among : [])])];
  if (found.length === 0)
    return { problem: `No tool fits. The groups are: ${[...new Set(tools.map(groupOf))].join(', ')}.` };
  const whole = found
    .slice(0, FOUND)
    .map((tool) => JSON.stringify({ name: tool.name, description: tool.description, arguments: schemaFor(tool) }));
  const rest = found.slice(FOUND, 100).map(({ name }) => name);
  return {
    value: paragraphs(`Call these with use_tool.\n${whole.join('\n')}`, rest.length > 0 && `Also: ${rest.join(', ')}`),
  };
}
