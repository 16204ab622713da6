import type { WorkCalendar } from '../lib/calendar/work-calendar.ts';
import type { Access } from './access/access.ts';
import type { AgentRuntime } from './agents/runtime.ts';
import type { Clock } from './clock.ts';
import type { Config } from './config/config-file.ts';
import type { Db } from './database/schema.ts';
import type { Logger } from './logger.ts';
import type { NewMessage } from './outbox/store.ts';
import type { SkillLibrary } from './skills/library.ts';
import type { ToolHost } from './tools/host.ts';
import type { Chat } from './types/chat.ts';
import type { Request } from './types/request.ts';

/** All that Errand offers its features and adapters. A function takes the ones that it needs, with `Pick`. */
export interface Services {
  /** The id of the Slack workspace. */
  workspace: string;
  db: Db;
  clock: Clock;
  log: Logger;
  chat: Chat;
  /** Ask for it at each use: the file may have been edited. */
  config(): Config;
  /** Weekends, and the holidays of the config's `calendar`. */
  calendar: WorkCalendar;
  access: Access;
  /** The base of links to Errand's own pages. It is known once Errand listens. */
  publicUrl(): string;
  host: ToolHost;
  skills: SkillLibrary;
  agents: AgentRuntime;
  /** Runs `work` in one transaction, with the messages and tasks that it adds: for what comes in outside any task. */
  commit<Result>(work: (batch: Batch) => Promise<Result>): Promise<Result>;
}

export interface Batch {
  db: Db;
  /** With `afterMs`, an edit waits that long, so that the changes of that time take one call. */
  send(messages: NewMessage[], options?: { afterMs: number }): Promise<void>;
  start(requests: Request[]): Promise<void>;
}
