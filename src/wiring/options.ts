import type { Clock } from '../core/clock.ts';
import type { Settings, SlackSettings } from '../core/config/settings.ts';
import type { DestinationStream } from '../core/logger.ts';
import type { ToolHost } from '../core/tools/host.ts';
import type { LocalServer } from '../core/tools/mcp/local-server.ts';
import type { Agent } from '../core/types/agent.ts';
import type { Hook } from '../core/types/hook.ts';
import type { Workflow } from '../core/types/workflow.ts';

export interface ErrandOptions {
  workflows?: Workflow[];
  agents?: Agent[];
  hooks?: Hook[];
  servers?: LocalServer[];
  /** Holds the tool servers. A new one by default. */
  host?: ToolHost;
  clock?: Clock;
  /** A task that ends sooner posts once, with its steps ticked. Half a second by default. */
  cardAfterMs?: number;
  /** Standard output by default. */
  logTo?: DestinationStream;
}

/** What each stage of the wiring starts from. */
export interface Start {
  settings: Settings & { slack: SlackSettings };
  options: ErrandOptions;
  /** Services stop in the reverse of the order in which they are given here. */
  onStop(close: () => Promise<void>): void;
}
