import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { z } from 'zod';
import {
  CALLER_META,
  type Caller,
  COMMAND_FAILED,
  callerSchema,
  OUTCOME_UNKNOWN,
  PROBLEM_META,
  type Risk,
} from '../../src/core/types/tool.ts';
import { messageOf, ToolRefusal } from '../../src/lib/errors.ts';
import { isValidZone } from '../../src/lib/time/due.ts';

export type { McpServer };

/** A command ran and failed. Unlike a refusal, it may have changed things, and it has an output. */
export class CommandFailure extends Error {
  override readonly name = 'CommandFailure';
  readonly output: Record<string, unknown>;

  constructor(message: string, output: Record<string, unknown>) {
    super(message);
    this.output = output;
  }
}

export interface ToolCall {
  /** Aborted when the host cancels the call or closes the session. */
  signal: AbortSignal;
  /** Does nothing unless the host asked for progress. */
  report(message: string): void;
  /** Adds a line for the caller after the result. */
  note?(text: string): void;
}

export interface ServedTool<Input extends z.ZodObject, Output extends z.ZodObject> {
  description: string;
  risk: Risk;
  idempotent: boolean;
  input: Input;
  output: Output;
  /** `caller` is null unless the host sent a usable identity. */
  run(args: z.output<Input>, caller: Caller | null, call: ToolCall): Promise<z.output<Output>>;
}

export function createMcpServer(name: string): McpServer {
  return new McpServer({ name: `errand-${name}`, version: '1.0.0' });
}

export function serveTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  server: McpServer,
  name: string,
  typed: ServedTool<Input, Output>,
): void {
  // The SDK's types cannot follow a generic schema.
  const tool: ServedTool<z.ZodObject, z.ZodObject> = typed;
  const definition = {
    description: tool.description,
    inputSchema: tool.input,
    outputSchema: tool.output,
    annotations: {
      readOnlyHint: tool.risk === 'read',
      destructiveHint: tool.risk === 'destructive',
      idempotentHint: tool.idempotent,
    },
  };
  server.registerTool(name, definition, async (args, extra): Promise<CallToolResult> => {
    const progressToken = extra._meta?.progressToken;
    let progress = 0;
    const report = (message: string): void => {
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++progress, message };
      // A host that has gone away must not fail the call.
      extra.sendNotification({ method: 'notifications/progress', params }).catch(() => undefined);
    };
    const notes: string[] = [];
    const call: ToolCall = { signal: extra.signal, report, note: (text) => notes.push(text) };
    try {
      const output = await tool.run(args, readCaller(extra._meta?.[CALLER_META]), call);
      // The text is for hosts that do not read structured results.
      const content = [JSON.stringify(output), ...notes].map((text) => ({ type: 'text' as const, text }));
      return { structuredContent: output, content };
    } catch (error) {
      return errorResult(error);
    }
  });
}

function errorResult(error: unknown): CallToolResult {
  const failed = (problem: string): CallToolResult => ({
    isError: true,
    content: [{ type: 'text', text: messageOf(error) }],
    _meta: { [PROBLEM_META]: problem },
  });
  if (error instanceof CommandFailure) return { ...failed(COMMAND_FAILED), structuredContent: error.output };
  return failed(error instanceof ToolRefusal ? error.code : OUTCOME_UNKNOWN);
}

function readCaller(meta: unknown): Caller | null {
  const { data } = callerSchema.safeParse(meta);
  return data && isValidZone(data.zone) ? data : null;
}
