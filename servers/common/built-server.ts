import type { Clock } from '../../src/core/clock.ts';
import type { Config } from '../../src/core/config/config-file.ts';
import type { Db } from '../../src/core/database/schema.ts';
import type { Policy } from '../../src/core/tools/mcp/tool.ts';
import type { Chat } from '../../src/core/types/chat.ts';
import type { McpServer } from './mcp-server.ts';

export interface ServerNeeds {
  config: Config;
  /** The data folder. */
  home: string;
  clock: Clock;
  /** Null when the server runs alone, for another MCP host. */
  bot: { db: Db; chat: Chat; wakeOutbox(): void } | null;
}

/** A built-in server, and how its host should treat it. A server gives up before `timeoutSeconds`, so that the caller learns why. */
export interface BuiltServer extends Omit<Policy, 'name'> {
  server: McpServer;
}
