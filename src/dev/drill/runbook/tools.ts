import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtInServer } from '../../../../servers/index.ts';
import type { Config } from '../../../core/config/config-file.ts';
import type { ServerConfig } from '../../../core/config/mcp-servers.ts';
import { connectLocal } from '../../../core/tools/mcp/local-server.ts';
import { describeTool, type Tool } from '../../../core/tools/mcp/tool.ts';
import { checkRunbook } from '../../../features/runbooks/check.ts';
import type { Runbook } from '../../../features/runbooks/definition.ts';
import { callsIn } from '../../../features/runbooks/params.ts';
import { SetupError } from '../../../lib/errors.ts';
import { idleServices } from '../../../wiring/idle-services.ts';
import type { StandIn } from '../stage/stand-in-server.ts';

/** What a runbook's tools take and how risky they are, by name. None of them can be called. */
export type Tools = Map<string, Tool>;

const serverOf = (tool: string): string => tool.slice(0, tool.indexOf('.'));
const ownName = (tool: string): string => tool.slice(tool.indexOf('.') + 1);
const neverSend = (): never => {
  throw new Error('The drill calls no real tool.');
};

export async function describeTools(runbook: Runbook, config: Config): Promise<Tools> {
  const names = [...new Set(callsIn(runbook).map(({ call }) => call.tool))];
  const tools: Tools = new Map();
  for (const [server, wanted] of Map.groupBy(names, serverOf)) {
    const outside = config.mcpServers.find(({ name }) => name === server);
    const found = outside ? wanted.map((name) => outsideTool(name, outside)) : await builtInTools(server, config);
    for (const tool of found) if (wanted.includes(tool.name)) tools.set(tool.name, { ...tool, send: neverSend });
  }
  const faults = checkRunbook(runbook, (name) => tools.get(name));
  if (faults.length > 0) throw new SetupError(faults.join('\n'));
  return tools;
}

/** To ask the server for its schema would be to run its command or to call it, so the tool takes any arguments. */
function outsideTool(tool: string, { name, risk, waive, idempotent }: ServerConfig): Tool {
  const policy = { name, risk, waived: waive, idempotent, outside: true };
  return describeTool({ name: ownName(tool), inputSchema: { type: 'object' } }, policy, neverSend);
}

async function builtInTools(name: string, given: Config): Promise<Tool[]> {
  const home = mkdtempSync(join(tmpdir(), 'errand-drill-'));
  // The commands' folders need not exist on the machine that drills.
  const commands = Object.entries(given.shell?.commands ?? {}).map(([key, one]) => [key, { ...one, folder: home }]);
  const config = { ...given, shell: given.shell && { ...given.shell, commands: Object.fromEntries(commands) } };
  const { db, chat, clock } = idleServices(config);
  try {
    const built = await builtInServer(name, { config, home, clock, bot: { db, chat, wakeOutbox: () => {} } });
    if (!built) return [];
    const server = await connectLocal(built);
    const tools = [...server.tools.values()];
    await server.close();
    return tools;
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

/** A stand-in takes its server's name, except that nothing may take the name of an internal one such as `todos`. */
export function standInName({ name, internal }: Tool): string {
  return internal ? `${serverOf(name)}-stand-in.${ownName(name)}` : name;
}

export function standInsFor(tools: Tools): StandIn[] {
  const servers = Map.groupBy(tools.values(), (tool) => serverOf(standInName(tool)));
  return [...servers].map(([name, served]) => ({
    name,
    tools: served.map(({ name: tool, inputSchema, risk, repeatable, needsApproval }) => {
      return { name: ownName(tool), inputSchema, risk, repeatable, needsApproval };
    }),
  }));
}
