import type { Question } from './ask.ts';
import type { HookEvents } from './hook-events.ts';
import type { Origin } from './request.ts';
import type { Reader } from './workflow.ts';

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
