import type { ModelMessage } from 'ai';
import type { ModelFailure } from '../database/schema.ts';

/** Survives JSON, so a conversation can sit in a checkpoint. */
export type Message = ModelMessage;

export interface OfferedTool {
  name: string;
  description: string;
  inputSchema: object;
}

export interface Prompt {
  system: string;
  messages: Message[];
  tools?: OfferedTool[];
}

/** As the model wrote it: the name may be invented, and the input anything. */
export interface RequestedCall {
  id: string;
  name: string;
  input: unknown;
}

export interface ModelReply {
  text: string;
  calls: RequestedCall[];
  /** It ran into the limit on output. */
  truncated: boolean;
  /** What to add to the conversation. */
  messages: Message[];
  inputTokens: number;
  outputTokens: number;
}

export class ModelError extends Error {
  override readonly name = 'ModelError';
  readonly kind: ModelFailure;
  readonly retryAfterMs: number | null;

  constructor(kind: ModelFailure, message: string, retryAfterMs: number | null = null) {
    super(message);
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}

export function toolAnswer({ id, name }: RequestedCall, text: string, failed = false): Message {
  const output = { type: failed ? 'error-text' : 'text', value: text } as const;
  return { role: 'tool', content: [{ type: 'tool-result', toolCallId: id, toolName: name, output }] };
}

/** A failed call is a result that the model reads. */
export function toolProblem(call: RequestedCall, error: string, message: string, more: object = {}): Message {
  return toolAnswer(call, JSON.stringify({ error, message, ...more }), true);
}
