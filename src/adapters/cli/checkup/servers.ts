import { builtInCatalogue, builtInServer, builtInServers } from '../../../../servers/index.ts';
import { systemClock } from '../../../core/clock.ts';
import { type ServerConfig, secretsOfServers, signsPeopleIn } from '../../../core/config/mcp-servers.ts';
import type { Settings } from '../../../core/config/settings.ts';
import type { FindTool } from '../../../core/features/define-feature.ts';
import { createLogger } from '../../../core/logger.ts';
import { ToolHost } from '../../../core/tools/host.ts';
import { connectLocal } from '../../../core/tools/mcp/local-server.ts';
import { FileLogins } from '../../../core/tools/mcp/oauth/file-logins.ts';
import type { LoginStore } from '../../../core/tools/mcp/oauth/store.ts';
import { describeHealth, type HostedServer } from '../../../core/tools/mcp/server.ts';
import { catalogueOf, describeStray } from '../../../core/tools/rule-check.ts';
import { strayRules } from '../../../core/tools/stray-rules.ts';
import type { Caller, ToolArguments } from '../../../core/types/tool.ts';
import { BUILT_IN_FEATURES } from '../../../features/index.ts';
import { withLogins } from '../logins.ts';
import { counted } from '../progress.ts';
import { attempt, type Finding, fail, ok, warn } from './finding.ts';

const CONNECT_MS = 30_000;
const CALLER: Caller = { workspace: 'doctor', person: 'doctor', zone: 'UTC', channel: null, traceId: 'doctor' };

type Probe = [tool: string, args: ToolArguments];

/** For each built-in server that the config sets up, the reads that reach what it stands on. */
const BUILT_IN: Record<string, { setting: string; probes(settings: Settings): Probe[] | undefined }> = {
  files: { setting: 'files', probes: ({ files }) => files && [] },
  web: { setting: 'web', probes: ({ web }) => web && [] },
  shell: { setting: 'shell', probes: ({ shell }) => shell && [] },
  git: {
    setting: 'git, and that git is installed',
    probes: ({ git }) => git && Object.keys(git.repositories).map((repository) => ['git.log', { repository }]),
  },
  experiments: {
    setting: 'experiments.sources',
    probes: ({ experiments }) => (experiments.sources.length > 0 ? [['experiments.runs', {}]] : undefined),
  },
  yuque: {
    setting: 'publish.yuque',
    probes: ({ publish }) => publish.yuque && [['yuque.search', { query: 'errand' }]],
  },
};

export function checkServers(settings: Settings): Promise<Finding[]> {
  const mayLogIn = settings.mcpServers.some(({ endpoint }) => endpoint.kind !== 'stdio' && endpoint.oauth);
  const check = (logins: LoginStore): Promise<Finding[]> => checkWith(settings, logins);
  return mayLogIn ? withLogins(settings, { lenient: true }, check) : check(new FileLogins(settings.home));
}

async function checkWith(settings: Settings, logins: LoginStore): Promise<Finding[]> {
  const { mcpServers } = settings;
  const builtIn = Object.entries(BUILT_IN).flatMap(([name, { setting, probes }]) => {
    const reads = mcpServers.some((entry) => entry.name === name) ? undefined : probes(settings);
    return reads
      ? attempt(`Server ${name}`, () => checkBuiltIn(name, reads, settings), `Check the setting ${setting}.`)
      : [];
  });
  const host = new ToolHost();
  host.supervise(mcpServers, { log: createLogger('silent', []), secrets: secretsOfServers(mcpServers), logins });
  try {
    const outside = host.servers().flatMap((server) => {
      const config = mcpServers.find(({ name }) => name === server.name);
      return config ? checkOutside(server, config) : [];
    });
    const findings = (await Promise.all([...builtIn, ...outside])).flat();
    return [
      ...(settings.configWarnings ?? []).map((warning) => warn('Config', warning)),
      ...findings,
      ...(await checkKeys(host)),
      ...checkSignIns(settings),
      ...checkRules(settings, host),
      ...(await checkFeatures(settings, host)),
    ];
  } finally {
    await host.close();
  }
}

function checkSignIns({ mcpServers, slack, env }: Settings): Finding[] {
  if (!slack || env.ERRAND_PUBLIC_URL) return [];
  return mcpServers
    .filter((config) => signsPeopleIn(config) && !config.disabled)
    .map(({ name }) =>
      warn(`Server ${name}`, 'Its sign-in links open only on this machine.', 'Set ERRAND_PUBLIC_URL.'),
    );
}

async function checkKeys(host: ToolHost): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const server of host.servers().flatMap(({ name }) => host.personal(name) ?? [])) {
    const count = await server.countUnderOtherKey();
    if (count === 0) continue;
    const fix = 'Put back the earlier ERRAND_ENCRYPTION_KEY or encryption.key, or have those people sign in again.';
    findings.push(
      warn(`Server ${server.name}`, `${counted(count, 'login')} stored under another key cannot be read.`, fix),
    );
  }
  return findings;
}

/** Errand starts with a rule that only allows more of an outside server, so that one is a warning. */
function checkRules(settings: Settings, host: ToolHost): Finding[] {
  const outside = host.servers();
  const catalogue = catalogueOf(builtInCatalogue(settings), outside);
  return strayRules(settings, catalogue).map((stray) => {
    const isHarmless = stray.loosens && outside.some(({ name }) => stray.servers.includes(name));
    return (isHarmless ? warn : fail)('Tool rules', describeStray(stray, catalogue));
  });
}

/** Runbooks and the like, against the tools that they name. A server that needs the running bot is checked at the start. */
async function checkFeatures(settings: Settings, host: ToolHost): Promise<Finding[]> {
  const needs = { config: settings, home: settings.home, clock: systemClock, bot: null };
  // A server that cannot be built has been reported already.
  const hosted = await Promise.all((await builtInServers(needs).catch(() => [])).map(connectLocal));
  try {
    const find = host.finder(hosted, settings.mcpServers);
    const ofBot = ['todos', 'slack', 'drafts', 'publish'].flatMap(
      (server) => builtInCatalogue(settings).get(server) ?? [],
    );
    const findTool: FindTool = (tool) => (ofBot.some(({ name }) => name === tool) ? 'unlisted' : find(tool));
    const faults = BUILT_IN_FEATURES.flatMap(({ checkConfig }) => checkConfig?.(settings, findTool) ?? []);
    const { length } = settings.runbooks.all;
    if (faults.length > 0) return faults.map((fault) => fail('Config', fault));
    return length > 0 ? [ok('Runbooks', `${length} loaded`)] : [];
  } finally {
    await Promise.all(hosted.map((server) => server.close()));
  }
}

async function checkBuiltIn(name: string, probes: Probe[], settings: Settings): Promise<Finding[]> {
  const built = await builtInServer(name, { config: settings, home: settings.home, clock: systemClock, bot: null });
  if (!built) return [];
  const check = `Server ${name}`;
  const server = await connectLocal(built);
  try {
    const findings = [ok(check, counted(server.tools.size, 'tool'))];
    for (const [tool, args] of probes) {
      const result = await server.tools.get(tool)?.send(args, CALLER);
      const problems = (result?.output?.problems ?? []) as object[];
      const fix = 'Correct or remove it: it is left out of reports.';
      findings.push(...problems.map((problem) => warn(check, Object.values(problem).filter(Boolean).join(': '), fix)));
    }
    return findings;
  } finally {
    await server.close();
  }
}

async function checkOutside(server: HostedServer, { name, endpoint, ignoredKeys }: ServerConfig): Promise<Finding[]> {
  const check = `Server ${name}`;
  if (Object.hasOwn({ todos: 0, drafts: 0, publish: 0 }, name))
    return [fail(check, 'A built-in server has that name.', 'Rename it.')];
  await server.settle(CONNECT_MS);
  const health = server.health();
  if (health.state === 'disabled') return [ok(check, 'disabled')];
  if (health.state === 'signed_out') return [ok(check, 'each person signs in, and nobody has yet')];
  if (health.state !== 'ready') {
    const fix =
      endpoint.kind === 'stdio'
        ? `Run its command by hand in ${endpoint.cwd}, and correct command, args or env under mcpServers.${name}.`
        : `Check that it is up, and url and headers under mcpServers.${name}. If it wants a login: errand login ${name}`;
    return [fail(check, describeHealth(name, health), fix)];
  }
  const findings = [ok(check, counted(server.tools.size, 'tool'))];
  if (ignoredKeys.length > 0)
    findings.push(
      warn(check, `Errand ignores ${ignoredKeys.join(', ')}.`, 'Remove them, unless another host reads this file.'),
    );
  const unstated = [...server.tools.values()].filter((tool) => !tool.riskStated).map((tool) => tool.name);
  if (unstated.length > 0) {
    const detail = `No stated risk, so treated as destructive and always approved first: ${unstated.join(', ')}.`;
    const fix = `Give each read, write or destructive under mcpServers.${name}.risk, as in {${unstated[0]?.slice(name.length + 1)}: write}.`;
    findings.push(warn(check, detail, fix));
  }
  return findings;
}
