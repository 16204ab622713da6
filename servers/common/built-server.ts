import type { Clock } from '../../src/core/clock.ts';
import type { Config } from '../../src/core/config/config-file.ts';
import type { Db } from '../../src/core/database/schema.ts';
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

/** A built-in server, and how its host should treat it. */
export interface BuiltServer {
  server: McpServer;
  /** How long to wait for one call. A server gives up sooner, so that the caller learns why. */
  timeoutSeconds?: number;
  /** Writes that need no approval. */
  waived?: string[];
  /** It changes and reads only Errand's own rows. */
  internal?: boolean;
  /** Tools that no agent may hold. */
  publishes?: string[];
}
