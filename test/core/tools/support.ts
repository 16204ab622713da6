import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pino } from 'pino';
import {
  mcpServersSchema,
  resolveServers,
  type ServerConfig,
  secretsOfServers,
} from '../../../src/core/config/mcp-servers.ts';
import { ToolHost } from '../../../src/core/tools/host.ts';
import { FileLogins } from '../../../src/core/tools/mcp/oauth/file-logins.ts';
import type { LoginStore } from '../../../src/core/tools/mcp/oauth/store.ts';
import type { Timing } from '../../../src/core/tools/mcp/outside-server.ts';
import type { CallChannel, Caller, ToolArguments, ToolResult } from '../../../src/core/types/tool.ts';

export const OPS = { command: process.execPath, args: [resolve('test/core/tools/fixtures/ops-stdio.ts')] };

export function referenceServer(name: string, ...args: string[]): { command: string; args: string[] } {
  const program = resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
  return { command: process.execPath, args: [program, ...args] };
}

export function newFolder(): string {
  return mkdtempSync(join(tmpdir(), 'errand-tools-'));
}

export function caller(person = 'U0FIRST'): Caller {
  return { workspace: 'T0', person, zone: 'UTC', channel: null, traceId: `task-of-${person}` };
}

export type Hosted = ReturnType<typeof hostOf>;

/** A host of these `mcpServers` entries, with no bot around it. */
export function hostOf(
  entries: object,
  timing: Partial<Timing> = {},
  home = newFolder(),
  logins: LoginStore = new FileLogins(home),
) {
  const host = new ToolHost();
  const configure = (wanted: object): ServerConfig[] => {
    const configs = resolveServers(mcpServersSchema.parse(wanted), process.cwd());
    const supervision = { log: pino({ level: 'silent' }), secrets: secretsOfServers(configs), logins };
    host.supervise(configs, { ...supervision, timing: { waitMs: 50_000, ...timing } });
    return configs;
  };
  return {
    host,
    home,
    logins,
    configure,
    configs: configure(entries),
    health: (name: string) =>
      host
        .servers()
        .find((server) => server.name === name)
        ?.health(),
    async call(name: string, args: ToolArguments = {}, channel: CallChannel = {}, by = caller()): Promise<ToolResult> {
      const tool = await host.find(name);
      if (!tool) throw new Error(`No tool ${name}`);
      return tool.send(args, by, channel);
    },
  };
}
