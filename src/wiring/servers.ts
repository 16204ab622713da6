import { EventEmitter } from 'node:events';
import { builtInCatalogue, builtInServers } from '../../servers/index.ts';
import type { Config } from '../core/config/config-file.ts';
import { secretsIn } from '../core/config/live-config.ts';
import { secretsOf } from '../core/config/settings.ts';
import type { FeatureDefinition } from '../core/features/define-feature.ts';
import type { Services } from '../core/services.ts';
import type { TaskStorage } from '../core/tasks/store/storage.ts';
import { ToolHost } from '../core/tools/host.ts';
import { connectLocal } from '../core/tools/mcp/local-server.ts';
import { DatabaseLogins } from '../core/tools/mcp/oauth/database-logins.ts';
import type { LoginStore } from '../core/tools/mcp/oauth/store.ts';
import { refuseStrayRules } from '../core/tools/rule-check.ts';
import { RuleWatch } from '../core/tools/rule-watch.ts';
import type { Chat } from '../core/types/chat.ts';
import { SLACK_BUSY, SlackBusy } from '../core/types/slack-busy.ts';
import { messageOf, SetupError, ToolRefusal } from '../lib/errors.ts';
import type { Start } from './options.ts';

export interface Servers {
  host: ToolHost;
  logins: LoginStore;
  rules: RuleWatch;
  /** Builds the servers of a config, and returns what puts them in the place of the present ones. */
  prepare(config: Config): Promise<() => Promise<void>>;
  /** Hears of faults in the config that show only once an outside server has listed its tools. */
  faults: EventEmitter<{ found: [string] }>;
}

export async function connectServers(
  start: Start,
  { clock, log, chat, storage }: Pick<Services, 'clock' | 'log' | 'chat'> & { storage: TaskStorage },
  features: FeatureDefinition[],
): Promise<Servers> {
  const { settings, options } = start;
  const { home } = settings;
  const logins = new DatabaseLogins(storage.db, settings);
  await logins.carryOver();
  const host = options.host ?? new ToolHost();
  start.onStop(() => host.close());
  const bot = { db: storage.db, chat: chatForServers(chat), wakeOutbox: storage.wakeOutbox };
  const given = options.servers ?? [];
  const rules = new RuleWatch(host);
  const faults: Servers['faults'] = new EventEmitter();
  let connected: string[] = [];
  // A server that is kept across an edit of the config keeps the listener that it began with.
  let latest = (): void => {};

  async function prepare(config: Config): Promise<() => Promise<void>> {
    const taken = new Set([...config.mcpServers, ...given].map(({ name }) => name));
    // A pasted entry called "git" or "files" takes the place of the built-in server.
    const built = (await builtInServers({ config, home, clock, bot })).filter(
      ({ name, internal }) => internal || !taken.has(name),
    );
    const clash = config.mcpServers.find((entry) => [...built, ...given].some(({ name }) => name === entry.name));
    if (clash) throw new SetupError(`mcpServers.${clash.name}: a built-in server has that name. Rename it.`);
    const builtIn = builtInCatalogue(config);
    refuseStrayRules(config, builtIn, [...taken]);
    const hosted = await Promise.all(built.map(connectLocal));
    const findTool = host.finder(
      hosted,
      config.mcpServers,
      given.map(({ name }) => name),
    );
    const problems = (): string =>
      features.flatMap(({ checkConfig }) => checkConfig?.(config, findTool) ?? []).join('\n');
    if (problems()) {
      await Promise.all(hosted.map((server) => server.close()));
      throw new SetupError(problems());
    }
    const onTools = (): void => {
      rules.review();
      if (problems()) faults.emit('found', problems());
    };
    const secrets = [...secretsOf(settings.slack), ...secretsIn({ ...settings, ...config })];
    return async () => {
      const names = built.map(({ name }) => name);
      for (const name of connected) if (!names.includes(name)) host.disconnect(name);
      connected = names;
      for (const server of hosted) host.add(server, { replace: true });
      latest = onTools;
      for (const warning of config.configWarnings ?? []) log.warn(warning);
      host.supervise(config.mcpServers, { log, secrets, logins, onTools: () => latest() });
      rules.use({ config, builtIn, outside: [...taken] });
    };
  }

  for (const server of given) await host.connect(server);
  await (await prepare(settings))();
  rules.review();
  return { host, logins, rules, prepare, faults };
}

/** A server makes these checks before it changes anything, so without Slack's answer the call is refused, and not in doubt. */
function chatForServers(chat: Chat): Chat {
  const refuse = (error: unknown): never => {
    throw error instanceof SlackBusy
      ? new ToolRefusal(SLACK_BUSY, error.detail)
      : new ToolRefusal('slack_refused', `Slack would not say who is in that channel. ${messageOf(error)}`);
  };
  return {
    ...chat,
    isMember: (person, channel) => chat.isMember(person, channel).catch(refuse),
    canPost: (channel) => chat.canPost(channel).catch(refuse),
  };
}
