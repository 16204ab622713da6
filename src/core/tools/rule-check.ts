import { SetupError } from '../../lib/errors.ts';
import type { Config } from '../config/config-file.ts';
import type { Catalogue, ToolSignature } from '../types/tool.ts';
import type { HostedServer } from './mcp/server.ts';
import type { Tool } from './mcp/tool.ts';
import { type StrayRule, strayRules } from './stray-rules.ts';

/** Throws if a rule names no server, or no tool of a built-in one. The `outside` servers have yet to list theirs. */
export function refuseStrayRules(config: Config, builtIn: Catalogue, outside: string[]): void {
  const catalogue: Catalogue = new Map([...builtIn, ...outside.map((name) => [name, null] as const)]);
  const problems = strayRules(config, catalogue).map((stray) => describeStray(stray, catalogue));
  if (problems.length > 0) throw new SetupError(problems.join('\n'));
}

/** The catalogue as it stands now that these servers are connected, or on their way. */
export function catalogueOf(builtIn: Catalogue, outside: HostedServer[]): Catalogue {
  const listed = outside.map((server): [string, ToolSignature[] | null] => {
    const all = [...[...server.tools.values()].map(signatureOf), ...leftOutOf(server)];
    return [server.name, all.length > 0 || server.health().state === 'ready' ? all : null];
  });
  return new Map([...builtIn, ...listed]);
}

export function describeStray({ setting, servers, argument }: StrayRule, catalogue: Catalogue): string {
  if (argument) return `${setting} uses {${argument}}, which is no argument of its tools. Correct it.`;
  if (servers.length === 0) {
    return `${setting} names no server. Correct or remove it. The servers are ${[...catalogue.keys()].join(', ')}.`;
  }
  const names = servers.length === 1 ? (catalogue.get(servers[0] ?? '') ?? []).map(({ name }) => name) : [];
  const known = names.length > 0 ? ` The tools are ${names.slice(0, 40).join(', ')}.` : '';
  return `${setting} names no tool of ${servers.join(', ')}. Correct or remove it.${known}`;
}

/** A rule that names a tool which the config leaves out is no slip. */
function leftOutOf({ name: server, tools, listed = [] }: HostedServer): ToolSignature[] {
  return listed
    .map(({ name }) => ({ name: `${server}.${name}`, parameters: null }))
    .filter(({ name }) => !tools.has(name));
}

function signatureOf({ name, inputSchema: { properties } }: Tool): ToolSignature {
  return { name, parameters: properties ? Object.keys(properties) : null };
}
