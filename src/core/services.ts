import type { Access } from './access/access.ts';
import type { AgentRuntime } from './agents/index.ts';
import type { Clock } from './clock.ts';
import type { Config } from './config/config-file.ts';
import type { Db } from './database/schema.ts';
import type { Logger } from './logger.ts';
import type { SkillLibrary } from './skills/library.ts';
import type { ToolHost } from './tools/host.ts';
import type { Chat } from './types/chat.ts';
import type { Workflow } from './types/workflow.ts';

/** What `wiring/` has built. Each feature picks what it needs. */
export interface Parts {
  db: Db;
  clock: Clock;
  log: Logger;
  chat: Chat;
  /** Ask for it at each use: the file may have been edited. */
  config(): Config;
  access: Access;
  /** The base of links to the console. Known once Errand listens. */
  publicUrl(): string;
  host: ToolHost;
  skills: SkillLibrary;
  agents: AgentRuntime;
  /** All of them, once Errand has started. */
  workflows: ReadonlyMap<string, Workflow>;
}
