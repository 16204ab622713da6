import type { ModelMessage } from 'ai';
import type { ModelFailure } from '../database/schema.ts';

/** Survives JSON, so a conversation can sit in a checkpoint. */
export type Message = ModelMessage;

export interface OfferedTool {
  name: string;
  description: string;
  /** As its server gave it. Each request gets a portable form. */
  inputSchema: object;
}

export interface Prompt {
  /** The server has begun to answer. */
  onStart?(): void;
  system: string;
  messages: Message[];
  tools?: OfferedTool[];
  /** Makes the request stream. It gets the whole answer so far, and begins again after a retry or the fallback. */
  onText?(soFar: string): void;
}

/** As the model wrote it: the name may be invented, and the input anything. */
export interface RequestedCall {
  id: string;
  name: string;
  input: unknown;
}

export interface Usage {
  /** Those read from the cache or written to it included. */
  inputTokens: number;
  outputTokens: number;
  cachedTokens: number;
  cacheWriteTokens: number;
}

export interface ModelReply extends Usage {
  text: string;
  calls: RequestedCall[];
  /** It ran into the limit on output. */
  truncated: boolean;
  /** What to add to the conversation. */
  messages: Message[];
}

/** Why a request was refused, where the provider says. */
export type RefusalReason = 'key' | 'forbidden' | 'not_found' | 'credit' | 'no_tools' | 'filtered' | 'too_long';

interface FailureDetails {
  status?: number;
  reason?: RefusalReason;
  retryAfterMs?: number;
  /** The size of the model's context. */
  limitTokens?: number;
  /** All that the provider said. The message is cut short for people. */
  said?: string;
}

export class ModelError extends Error {
  override readonly name = 'ModelError';
  readonly kind: ModelFailure;
  readonly details: FailureDetails;

  constructor(kind: ModelFailure, message: string, details: FailureDetails = {}) {
    super(message);
    this.kind = kind;
    this.details = details;
  }
}

/** Without the model's thoughts, and the signatures and item ids that tie its other parts to them. */
export function withoutReasoning(messages: Message[]): Message[] {
  return messages.flatMap((message): Message[] => {
    if (message.role !== 'assistant' || typeof message.content === 'string') return [message];
    const content = message.content
      .filter((part) => part.type === 'tool-call' || (part.type === 'text' && part.text !== ''))
      .map((part) => ({ ...part, providerOptions: undefined }));
    return content.length > 0 ? [{ role: 'assistant', content }] : [];
  });
}

export function toolAnswer({ id, name }: RequestedCall, text: string, failed = false): Message {
  const output = { type: failed ? 'error-text' : 'text', value: text } as const;
  return { role: 'tool', content: [{ type: 'tool-result', toolCallId: id, toolName: name, output }] };
}

/** A failed call is a result that the model reads. */
export function toolProblem(call: RequestedCall, error: string, message: string, more: object = {}): Message {
  return toolAnswer(call, JSON.stringify({ error, message, ...more }), true);
}
