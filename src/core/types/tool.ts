import { z } from 'zod';
import type { TextParts } from './text-parts.ts';
import type { Form, FormValues } from './view.ts';

export type Risk = 'read' | 'write' | 'destructive';
export type ToolArguments = Record<string, unknown>;

export interface ToolCall {
  /** `server.tool` */
  tool: string;
  args: ToolArguments;
}

/** A call as an approval of a plan shows it. */
export interface PlannedCall extends ToolCall {
  /** Arguments that an earlier step will supply. The approval must say where each comes from. */
  open?: string[];
  /** It may be tried again and again, and not only once. */
  repeated?: boolean;
  /** Values of the approval's checkboxes: one for the whole call, or one for each item of the argument `list`. */
  parts?: { ids: string[]; list?: string };
}

export interface ToolSignature {
  /** `server.tool` */
  name: string;
  /** The names of its arguments. Null if it takes any. */
  parameters: string[] | null;
}

/** The tools of each server. Null stands for those of a server that has not listed them yet. */
export type Catalogue = Map<string, ToolSignature[] | null>;

export interface ToolResult {
  /** `assumed`: the person said that it happened. Neither that nor `skipped` has an output. */
  outcome: 'done' | 'assumed' | 'skipped';
  output: Record<string, unknown> | null;
  text: string;
  /** Images and other binary parts. */
  media?: { mimeType: string; base64: string }[];
  /** Its row of `tool_calls`, if the call shows on the card. */
  callId?: string;
  /** In a row that holds only the start of a large result: where the whole is. */
  parts?: TextParts;
}

/** A call that reached its tool and failed, as it is stored. */
export interface ToolFailure extends Pick<ToolResult, 'output' | 'text'> {
  outcome: 'failed';
  code: string | null;
  /** The task's `retries` at the time. Until that rises, a step that runs again is given this failure again. */
  retries: number | null;
}

/** How a call under way reaches the person. */
export interface CallChannel {
  signal?: AbortSignal;
  /** The latest output, shown on the card in place of the one before. */
  onProgress?(text: string): void;
  /** Asks the requester. It settles when they answer, or when `signal` is aborted. */
  elicit?(request: Elicitation, signal: AbortSignal): Promise<Elicited>;
  /** Awaited just before a write leaves the process. If it throws, the write does not. */
  beforeSend?(): Promise<void>;
}

export interface Elicitation {
  message: string;
  /** Without fields it is a plain yes or no. */
  fields: Form['fields'];
}

export type Elicited = { action: 'accept'; values: FormValues } | { action: 'decline' | 'cancel' };

/** A call's whole input and output: behind its Details button, and the working material of later steps. */
export interface CallRecord extends ToolCall {
  id: string;
  step: number;
  agent: string | null;
  status: 'running' | 'done' | 'failed' | 'unknown';
  result: ToolResult | ToolFailure | null;
  cause: string | null;
  ms: number;
}

/** The ledger row of one write. `started` means that nobody knows yet whether it happened. */
export interface Effect {
  /** Also the idempotency key. */
  id: string;
  key: string;
  step: number;
  tool: string;
  args: ToolArguments;
  /** How a card names the write. */
  label: string;
  status: 'started' | 'done' | 'failed' | 'assumed' | 'skipped';
  /** Calls sent so far. */
  calls: number;
  /** A write that failed has one only if it may have changed something. */
  result: ToolResult | ToolFailure | null;
}

/** Only when this is false for all of a task's writes can a receipt say that nothing was changed. */
export function mayHaveChanged({ status, result }: Effect): boolean {
  return status !== 'failed' || result !== null;
}

/** Sent to a server in `_meta`, so that no argument can claim to be someone else. */
export const callerSchema = z.object({
  workspace: z.string().min(1),
  person: z.string().min(1),
  zone: z.string().min(1),
  /** The channel that the request came from, which proves that the person is in it. */
  channel: z.string().nullable(),
  /** The answer goes to the person alone, though they asked in `channel`. */
  answersPrivately: z.boolean().optional(),
  traceId: z.string(),
  idempotencyKey: z.string().optional(),
  /** Each list must allow a project: see `listAllows`. */
  projects: z.array(z.array(z.string())).optional(),
  /** Who approved this very call. */
  approvedBy: z.array(z.string()).optional(),
});
export type Caller = z.infer<typeof callerSchema>;

export const CALLER_META = 'errand/caller';
export const PROBLEM_META = 'errand/problem';
/** The problem code of a server that cannot tell whether its write went through. */
export const OUTCOME_UNKNOWN = 'outcome_unknown';
/** The problem code of a command that ran, and ended with an exit code that is not allowed, a signal or a time-out. */
export const COMMAND_FAILED = 'command_failed';
/** The call was refused after a part of it had been carried out. */
export const PARTLY_DONE = 'partly_done';
