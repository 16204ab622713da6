import type { z } from 'zod';
import type { Config } from '../src/core/config/config-file.ts';
import type { Catalogue, ToolSignature } from '../src/core/types/tool.ts';
import type { BuiltServer, ServerNeeds } from './common/built-server.ts';
import { DRAFT_TOOLS } from './drafts/contract/tools.ts';
import { EXPERIMENT_TOOLS } from './experiments/contract/tools.ts';
import { LIST, OVERWRITE, READ, SEARCH, WRITE } from './files/contract/tools.ts';
import { GIT_TOOLS } from './git/contract/tools.ts';
import { RUNBOOK_TOOLS } from './runbooks/contract/runbook.ts';
import { SLACK_TOOLS } from './slack/contract/tools.ts';
import { TODO_TOOLS } from './todos/contract/tools.ts';
import { YUQUE_TOOLS } from './yuque/contract/tools.ts';

type Module = { build(needs: ServerNeeds): BuiltServer | null | Promise<BuiltServer | null> };

/** A server's code is loaded only if it has something to serve. */
const SERVERS: Record<string, (needs: ServerNeeds) => Promise<Module> | null | undefined> = {
  todos: ({ bot }) => bot && import('./todos/index.ts'),
  slack: ({ bot }) => bot && import('./slack/index.ts'),
  files: ({ config }) => config.files && import('./files/index.ts'),
  web: ({ config }) => config.web && import('./web/index.ts'),
  shell: ({ config }) => config.shell && import('./shell/index.ts'),
  git: ({ config }) => config.git && import('./git/index.ts'),
  experiments: () => import('./experiments/index.ts'),
  yuque: ({ config }) => config.publish.yuque && import('./yuque/index.ts'),
  runbooks: ({ bot, config }) => (bot && config.runbooks.all.length > 0 ? import('./runbooks/index.ts') : null),
  drafts: ({ bot }) => bot && import('./drafts/index.ts'),
  publish: ({ bot }) => bot && import('./publish/index.ts'),
};

const BUILT_IN_SERVERS = Object.keys(SERVERS);

export type NamedServer = BuiltServer & { name: string };

/** Null when the config does not set the server up. */
export async function builtInServer(name: string, needs: ServerNeeds): Promise<NamedServer | null> {
  const built = await (await SERVERS[name]?.(needs))?.build(needs);
  return built ? { name, ...built } : null;
}

export async function builtInServers(needs: ServerNeeds): Promise<NamedServer[]> {
  const built = await Promise.all(BUILT_IN_SERVERS.map((name) => builtInServer(name, needs)));
  return built.flatMap((server) => server ?? []);
}

const FILE_TOOLS = { search: SEARCH, read: READ, list: LIST, write: WRITE, overwrite: OVERWRITE };

/**
 * Every tool that a built-in server has or could have, without starting any. A rule for one that the config has not
 * turned on is not misspelt.
 */
export function builtInCatalogue(config: Config): Catalogue {
  const tools = builtInTools(config);
  return new Map(BUILT_IN_SERVERS.map((server) => [server, tools.filter(({ name }) => name.startsWith(`${server}.`))]));
}

function builtInTools({ shell, web }: Config): ToolSignature[] {
  const commands = Object.entries(shell?.commands ?? {});
  return [
    ...signaturesOf('todos', TODO_TOOLS),
    ...signaturesOf('slack', SLACK_TOOLS),
    ...signaturesOf('files', FILE_TOOLS),
    ...signaturesOf('git', GIT_TOOLS),
    ...signaturesOf('experiments', EXPERIMENT_TOOLS),
    ...signaturesOf('runbooks', RUNBOOK_TOOLS),
    ...signaturesOf('yuque', YUQUE_TOOLS),
    ...signaturesOf('', DRAFT_TOOLS),
    ...commands.map(([name, command]) => ({ name: `shell.${name}`, parameters: Object.keys(command.arguments) })),
    { name: 'web.fetch', parameters: ['url', 'page'] },
    ...Object.keys(web?.apis ?? {}).flatMap((api) => [
      { name: `web.${api}_get`, parameters: ['path', 'query', 'page'] },
      { name: `web.${api}_send`, parameters: ['method', 'path', 'query', 'body'] },
    ]),
  ];
}

/** The contract of `drafts` and `publish` gives each tool's whole name. */
function signaturesOf(server: string, contracts: Record<string, { input: z.ZodObject }>): ToolSignature[] {
  return Object.entries(contracts).map(([name, { input }]) => ({
    name: server ? `${server}.${name}` : name,
    parameters: Object.keys(input.shape),
  }));
}
