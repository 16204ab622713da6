import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  type CallToolRequest,
  type CallToolResult,
  CallToolResultSchema,
  type ElicitRequestFormParams,
  ElicitRequestSchema,
  type ElicitResult,
  type Tool as McpTool,
  type Request,
  type ServerCapabilities,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import type { z } from 'zod';
import { VERSION } from '../../version.ts';

export const CLIENT_INFO = { name: 'errand', version: VERSION };
export const CLIENT_CAPABILITIES = { elicitation: { form: {} } };

/** One generation of MCP, on one connection. Results and errors are those of @modelcontextprotocol/sdk. */
export abstract class Protocol {
  onQuestion: (question: ElicitRequestFormParams, withdrawn: AbortSignal) => Promise<ElicitResult> = async () => ({
    action: 'cancel',
  });
  onToolsChanged = (): void => {};
  onClose = (): void => {};
  onError = (_error: Error): void => {};
  /** `onQuestion` runs in the async context of the call that raised the question. */
  abstract readonly asksWithinCall: boolean;

  abstract connect(): Promise<void>;
  abstract capabilities(): Pick<ServerCapabilities, 'tools' | 'resources' | 'prompts'> | undefined;
  abstract request<Result>(request: Request, schema: z.ZodType<Result>, options?: RequestOptions): Promise<Result>;
  /** Sends it once. A call that ran does not fail because its result strays from the output schema. */
  abstract callTool(
    params: CallToolRequest['params'],
    listed: McpTool | undefined,
    options: RequestOptions,
  ): Promise<CallToolResult>;
  abstract ping(options: RequestOptions): Promise<unknown>;
  abstract close(): Promise<void>;
}

/** The versions up to 2025-11-25, which begin with `initialize`. */
export class SessionProtocol extends Protocol {
  readonly asksWithinCall: boolean;
  readonly #client = new Client(CLIENT_INFO, { capabilities: CLIENT_CAPABILITIES });
  readonly #transport: Transport;

  constructor(transport: Transport, { asksWithinCall = false } = {}) {
    super();
    this.#transport = transport;
    this.asksWithinCall = asksWithinCall;
  }

  connect(): Promise<void> {
    const client = this.#client;
    client.setRequestHandler(ElicitRequestSchema, ({ params }, { signal }) =>
      this.onQuestion(params as ElicitRequestFormParams, signal),
    );
    client.setNotificationHandler(ToolListChangedNotificationSchema, () => this.onToolsChanged());
    client.onclose = () => this.onClose();
    client.onerror = (error) => this.onError(error);
    return client.connect(this.#transport);
  }

  capabilities(): ServerCapabilities | undefined {
    return this.#client.getServerCapabilities();
  }

  request<Result>(request: Request, schema: z.ZodType<Result>, options?: RequestOptions): Promise<Result> {
    return this.#client.request(request, schema, options);
  }

  callTool(params: CallToolRequest['params'], _listed: unknown, options: RequestOptions): Promise<CallToolResult> {
    return this.request({ method: 'tools/call', params }, CallToolResultSchema, options);
  }

  ping(options: RequestOptions): Promise<unknown> {
    return this.#client.ping(options);
  }

  close(): Promise<void> {
    return this.#transport.close();
  }
}
