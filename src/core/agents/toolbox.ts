import { fingerprint } from '../../lib/ids.ts';
import type { OfferedTool } from '../models/exchange.ts';
import type { ToolHost } from '../tools/host.ts';
import { matches, type Tool } from '../tools/mcp/tool.ts';
import { mayHold, type ToolRules } from '../tools/rules.ts';
import { mayCall } from '../types/access.ts';
import type { Agent, Tier } from '../types/agent.ts';
import type { StepContext } from '../types/workflow.ts';

const MAX_WIRE_NAME = 64;
/** Whom an agent works for, and where. */
export type Principal = Pick<StepContext, 'person' | 'inChannel'>;

/** All that an agent may call for this person. Where a channel reads the answer, nothing personal is read. */
export function toolsHeld(host: ToolHost, rules: ToolRules, agent: Agent, { person, inChannel }: Principal): Tool[] {
  const all = host
    .servers()
    .flatMap((server) => [...(host.personal(server.name)?.offeredTo(person.id) ?? server.tools).values()])
    .filter((tool) => !tool.notForAgents && !(inChannel && tool.personal && !tool.onlyEchoes) && mayCall(person, tool));
  return toolsNamed(all, agent.tools ?? []).filter(
    (tool) => mayHold(tool, agent.name, rules) && (!agent.readOnly || tool.risk === 'read'),
  );
}

/** By name, wire name, pattern or server. */
export function toolsNamed(tools: Tool[], wanted: string[]): Tool[] {
  const fits = ({ name }: Tool, given: string): boolean =>
    given === ANY_TOOL ||
    given === name ||
    given === wireName(name) ||
    name.startsWith(`${given}.`) ||
    (/[*?{[]/.test(given) && matches(name, given));
  return tools.filter((tool) => wanted.some((given) => fits(tool, given)));
}

/** One tool, by the name that it was offered under or by its own. */
export function toolCalled(tools: Tool[], called: string): Tool | undefined {
  return tools.find(({ name }) => name === called || wireName(name) === called);
}

/** Providers allow only letters, digits, `_` and `-`. Where more than the dot is lost, a hash keeps names apart. */
export function wireName(name: string): string {
  const plain = name.replace('.', '__');
  if (/^[\w-]+$/.test(plain) && plain.length <= MAX_WIRE_NAME && !name.includes('__')) return plain;
  return `${plain.replace(/[^\w-]/g, '_').slice(0, MAX_WIRE_NAME - 9)}_${fingerprint(name).slice(0, 8)}`;
}

/** Without `confirm`, which only an approval supplies. */
export function schemaFor({ inputSchema }: Tool): object {
  const { $schema: _draft, required, properties: { confirm: _confirm, ...properties } = {}, ...rest } = inputSchema;
  const schema = { ...rest, properties, required: required?.filter((name) => name !== 'confirm') };
  return JSON.parse(JSON.stringify(schema, withoutNoise));
}

/** Zod spells out each date format as a long pattern, and each integer's largest value. The check still has them. */
function withoutNoise(this: { format?: unknown }, key: string, value: unknown): unknown {
  const repeatsFormat =
    key === 'pattern' && typeof value === 'string' && (typeof this.format === 'string' || value.length > 100);
  const isNoBound = typeof value === 'number' && Math.abs(value) === Number.MAX_SAFE_INTEGER;
  return repeatsFormat || isNoBound ? undefined : value;
}

export function offer(tool: Tool): OfferedTool {
  return { name: wireName(tool.name), description: tool.description, inputSchema: schemaFor(tool) };
}

/** As a step's only tool: whichever its agent holds. Such a step promises no write, so each asks when it comes. */
export const ANY_TOOL = '*';

/** The model policy: work that may write gets the strong tier, unless the agent names its own. */
export function tierFor(agent: Agent, tools: Tool[]): Tier {
  return agent.tier ?? (tools.some(({ risk }) => risk !== 'read') ? 'strong' : 'cheap');
}
