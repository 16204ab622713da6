import type { Question } from './ask.ts';
import type { Origin } from './request.ts';
import type { Ending } from './task.ts';
import type { Risk, ToolArguments, ToolResult } from './tool.ts';
import type { View } from './view.ts';
import type { Reader } from './workflow.ts';

/** What each point hands to its hooks. `value` is the part that a hook may change. */
export interface HookEvents {
  beforeTask: { workflow: string; value: unknown };
  afterTask: { workflow: string; status: Ending; value: undefined };
  beforeStep: { workflow: string; state: string; value: unknown };
  afterStep: { workflow: string; state: string; value: unknown };
  beforeTool: { tool: string; risk: Risk; agent: string | null; value: ToolArguments };
  afterTool: {
    tool: string;
    risk: Risk;
    agent: string | null;
    internal: boolean;
    args: ToolArguments;
    value: ToolResult;
  };
  /** After any approval, and just before the effect is committed. */
  beforeWrite: {
    tool: string;
    risk: Risk;
    args: ToolArguments;
    /** It changes only Errand's own rows. */
    internal: boolean;
    workflow: string;
    state: string;
    approvedBy: string[];
    value: undefined;
  };
  /** `value` is what the agent is asked, and then what it answered. */
  beforeAgent: { workflow: string; agent: string; value: string };
  afterAgent: { workflow: string; agent: string; value: unknown };
  /** Before a step's result, post, DM or question goes out. An approval must go on showing what it approves. */
  beforeOutput: {
    workflow: string;
    inChannel: boolean;
    approval?: boolean;
    /** The task has read outside content. */
    readOutside?: boolean;
    /** The request's own words. */
    said?: string;
    value: View;
  };
  onError: { workflow: string; state: string; cause: string; value: undefined };
}
export type HookPoint = keyof HookEvents;

/**
 * - `debug` only watches: its verdicts are ignored and its failures logged.
 * - `business` refuses with a reason that the person is told.
 * - `system` guards: if it refuses or fails, the action stops, and a failure alerts the admins.
 */
export type HookTier = 'debug' | 'business' | 'system';

export type Verdict<Value> =
  | undefined
  | { change: Value }
  | { refuse: string }
  /** Not now: the task fails with this reason, and offers Retry. */
  | { hold: string }
  /** Allow, and add this line to the answer. */
  | { note: string }
  /** Allow once the person has picked any choice but Cancel. Only before a step or a tool call. */
  | { ask: Question };

export interface HookContext extends Reader {
  taskId: string | null;
  origin: Origin | null;
}

export interface Hook<Point extends HookPoint = HookPoint> {
  name: string;
  tier: HookTier;
  on: Point;
  /** Only for these tools or workflows. */
  only?: string[];
  /** A quick test that spares the other events a copy and a trace. */
  when?(event: Readonly<HookEvents[Point]>, context: HookContext): boolean;
  run(
    event: HookEvents[Point],
    context: HookContext,
  ): Verdict<HookEvents[Point]['value']> | Promise<Verdict<HookEvents[Point]['value']>>;
}

export function defineHook<Point extends HookPoint>(hook: Hook<Point>): Hook {
  return hook as unknown as Hook;
}
