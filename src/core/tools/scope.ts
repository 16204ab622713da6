import type { HookScope } from '../hooks/hook-runner.ts';
import type { Answer, Ask } from '../types/ask.ts';
import type { CallChannel, Caller, CallRecord, Effect, ToolArguments, ToolCall, ToolResult } from '../types/tool.ts';
import type { CallOptions } from '../types/workflow.ts';

/** The requester decides it, within the usual time, unless it says otherwise. */
export type WantedAsk = Pick<Ask, 'key' | 'kind' | 'call' | 'question'> & { deciders?: string[]; expiryMs?: number };

/** One call's line on the card, and its row. */
export interface CallWatch extends Required<Pick<CallChannel, 'onProgress' | 'elicit'>> {
  id: string;
  update(change: Partial<Pick<CallRecord, 'status' | 'result' | 'cause' | 'ms'>>): void;
  /** Commits that an unvouched read is about to be sent. Returns what takes that back, should it never leave. */
  markSent(): Promise<() => void>;
  /** What is known of it, if it has been marked as sent since a person last pressed Retry. */
  earlier(): Promise<Pick<CallRecord, 'result' | 'cause'> | null>;
  /** Commits its row now, and not with the step. */
  commit(): Promise<void>;
}

/** The running step's share of its task's effects and asks. */
export interface Ledger {
  step: number;
  workflow: string;
  state: string;
  /** The task lay interrupted for over an hour. */
  stale: boolean;
  /** How often a person has pressed Retry. */
  retries: number;
  /** Awaits something outside without holding the task's slot. */
  waitFor<Value>(work: Promise<Value>): Promise<Value>;
  hasReadOutside(): boolean;
  markReadOutside(): void;
  /** The same for the same call each time the step is run. */
  keyFor(tool: string, args: ToolArguments): string;
  effects(): Effect[];
  /** What a row holds of a result. A large one is stored apart. */
  store(result: ToolResult): Promise<ToolResult>;
  load(stored: ToolResult): Promise<ToolResult>;
  /** Resolves once the effect is committed; throws if this worker no longer holds the task. */
  begin(effect: Effect): Promise<void>;
  /** Throws if this worker has lost the task since `begin`. It costs a commit only if that was some time ago. */
  confirmHold(): Promise<void>;
  settle(effect: Effect, options: { commitNow: boolean }): Promise<void>;
  hasAsked(key: string): boolean;
  /** The answer, if there is one. Otherwise it throws, and the task waits. */
  answerTo(ask: WantedAsk): Answer;
  /** Who approved a plan that showed this call, unless other effects have used that up. */
  plannedBy(call: ToolCall, key: string): string[];
  watch(call: ToolCall, key: string, agent: string | null): CallWatch;
}

export interface CallScope extends HookScope {
  caller: Caller;
  signal?: AbortSignal;
  /** Null where only reads are allowed. */
  ledger: Ledger | null;
}

export type CallTool = (
  scope: CallScope,
  name: string,
  args?: ToolArguments,
  options?: CallOptions,
) => Promise<ToolResult>;
