import type { Access } from '../context/access.ts';
import type { SkillLibrary } from '../context/skills/library.ts';
import type { Chat } from '../domain/chat.ts';
import type { Workflow } from '../domain/workflow.ts';
import type { Clock } from '../infra/clock.ts';
import type { Config } from '../infra/config/config-file.ts';
import type { Db } from '../infra/database/schema.ts';
import type { Logger } from '../infra/logger.ts';
import type { AgentRuntime } from '../runtime/agents/index.ts';
import type { ToolHost } from '../tools/host.ts';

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
