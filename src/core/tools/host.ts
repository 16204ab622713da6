import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { SetupError } from '../../lib/errors.ts';
import { MAX_TOOL_SECONDS, type ServerConfig, signsPeopleIn } from '../config/mcp-servers.ts';
import { NotSent } from './mcp/failures.ts';
import { connectLocal, type LocalServer } from './mcp/local-server.ts';
import { OutsideServer, type Supervision } from './mcp/outside-server.ts';
import { PersonalServer } from './mcp/personal-server.ts';
import { describeHealth, type HostedServer } from './mcp/server.ts';
import type { Tool } from './mcp/tool.ts';

function isOutside(server: HostedServer | undefined): server is OutsideServer | PersonalServer {
  return server instanceof OutsideServer || server instanceof PersonalServer;
}

/** Holds one long-lived MCP session for each server, and the catalogue of their tools. */
export class ToolHost {
  readonly #servers = new Map<string, HostedServer>();
  /** Replaced or removed, and finishing their calls. */
  readonly #retiring = new Set<HostedServer>();

  /** By server, the rules that name none of its tools. Until they are mended, it makes no write. */
  holds: ReadonlyMap<string, string[]> = new Map();

  /** With `replace`, it takes the place of a server of that name in one step, so that no call finds the name empty. */
  async connect(local: LocalServer, { replace = false } = {}): Promise<void> {
    this.add(await connectLocal(local), { replace });
  }

  add(server: HostedServer, { replace = false } = {}): void {
    const present = this.#servers.get(server.name);
    if (present && !replace) throw new SetupError(`Two servers are named ${server.name}. Rename one.`);
    this.#servers.set(server.name, server);
    if (present) this.#retire(present);
  }

  /** The tool as it would be with these built-in servers and these outside ones. */
  finder(
    builtIn: HostedServer[],
    outside: ServerConfig[],
    kept: string[] = [],
  ): (name: string) => Tool | 'unlisted' | undefined {
    return (name) => {
      const [serverName = ''] = name.split('.', 1);
      const present = this.#servers.get(serverName);
      const entry = outside.find((config) => config.name === serverName);
      if (!entry)
        return (kept.includes(serverName) ? present : builtIn.find((server) => server.name === serverName))?.tools.get(
          name,
        );
      const isListed = isOutside(present) && isDeepStrictEqual(present.config, entry) && present.tools.size > 0;
      return isListed ? present.tools.get(name) : 'unlisted';
    };
  }

  /** Its calls under way still finish. */
  disconnect(name: string): void {
    const server = this.#servers.get(name);
    this.#servers.delete(name);
    if (server) this.#retire(server);
  }

  /**
   * Makes these the outside servers: an unchanged one keeps its session, and a changed or removed one is closed once its
   * calls have ended. Returns at once, as each connects in the background. If it throws, nothing has changed.
   */
  supervise(configs: ServerConfig[], supervision: Supervision): void {
    for (const { name } of configs) {
      const present = this.#servers.get(name);
      if (present && !isOutside(present)) {
        throw new SetupError(`mcpServers.${name}: a built-in server has that name. Rename it.`);
      }
    }
    for (const server of this.servers()) {
      if (!isOutside(server) || configs.some((config) => isDeepStrictEqual(config, server.config))) continue;
      this.disconnect(server.name);
    }
    for (const config of configs.filter(({ name }) => !this.#servers.has(name))) {
      const { name, ignoredKeys } = config;
      if (ignoredKeys.length > 0) supervision.log.warn(`mcpServers.${name}: ignoring ${ignoredKeys.join(', ')}`);
      const server = new (signsPeopleIn(config) ? PersonalServer : OutsideServer)(config, supervision);
      this.#servers.set(name, server);
      if (!config.disabled) server.start();
    }
  }

  servers(): HostedServer[] {
    return [...this.#servers.values()];
  }

  /** Among the tools last listed, with no wait. */
  known(name: string): Tool | undefined {
    return this.#servers.get(name.split('.', 1)[0] ?? '')?.tools.get(name);
  }

  /** The server of that name or tool, if each person signs in to it. */
  personal(name: string): PersonalServer | undefined {
    const server = this.#servers.get(name.split('.', 1)[0] ?? '');
    return server instanceof PersonalServer && !server.config.disabled ? server : undefined;
  }

  /** Where each person signs in, one person's tools are not shown to another. */
  shownTo(person: string, server: HostedServer): Tool[] {
    return [...((server instanceof PersonalServer ? server.listedTo(person) : server.tools)?.values() ?? [])];
  }

  /** Waits briefly for a server that is on its way, before a write is on record. Throws if it never listed its tools. */
  async find(name: string): Promise<Tool | undefined> {
    const server = this.#servers.get(name.split('.', 1)[0] ?? '');
    await server?.awaitRestart?.();
    if (!server || server.tools.has(name)) return server?.tools.get(name);
    const health = server.health();
    if (health.state !== 'ready') throw new NotSent(describeHealth(server.name, health));
    return server.tools.get(name);
  }

  async close(): Promise<void> {
    await Promise.all([...this.servers(), ...this.#retiring].map((server) => server.close()));
  }

  #retire(server: HostedServer): void {
    this.#retiring.add(server);
    // A server in this process costs little to keep, so it simply outlasts the longest call.
    const closed = isOutside(server)
      ? server.retire()
      : sleep(2 * MAX_TOOL_SECONDS * 1000, undefined, { ref: false }).then(() => server.close());
    void closed.then(() => this.#retiring.delete(server));
  }
}
