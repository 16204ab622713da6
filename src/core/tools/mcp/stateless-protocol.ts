import { setTimeout as sleep } from 'node:timers/promises';
import {
  Client,
  type InputRequiredResult,
  isInputRequiredResult,
  isJSONRPCRequest,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { FetchLike, Transport as SessionTransport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  type CallToolRequest,
  type CallToolResult,
  CallToolResultSchema,
  ElicitRequestFormParamsSchema,
  type ElicitResult,
  ErrorCode,
  McpError,
  type Tool as McpTool,
  type Request,
} from '@modelcontextprotocol/sdk/types.js';
import type { z } from 'zod';
import { causeOf, faultedArguments, timedOut, wasTooLarge } from './failures.ts';
import { CLIENT_CAPABILITIES, CLIENT_INFO, Protocol } from './protocol.ts';

const VERSION = '2026-07-28';
const MAX_ROUNDS = 10;
/** Before going on with a call whose server asked for nothing but time. */
const REST_MS = 250;
const LISTEN_TIMEOUT_MS = 5000;

interface Remote {
  url: string;
  requestInit: RequestInit;
  fetch: FetchLike;
}

/** What a request that goes on from `input_required` adds to its parameters. */
interface Continuation {
  inputResponses?: Record<string, unknown>;
  requestState?: string;
}

/** The 2026-07-28 protocol, which has no session: each request stands alone, and a question comes as a result. */
export class StatelessProtocol extends Protocol {
  readonly asksWithinCall = true;
  readonly #client = new Client(CLIENT_INFO, {
    capabilities: CLIENT_CAPABILITIES,
    versionNegotiation: { mode: { pin: VERSION } },
  });
  readonly #transport: Transport;
  #listening = false;

  constructor(way: SessionTransport | Remote) {
    super();
    this.#transport = 'url' in way ? new HttpTransport(new URL(way.url), way) : (way as Transport);
  }

  async connect(): Promise<void> {
    const client = this.#client;
    client.setNotificationHandler('notifications/tools/list_changed', () => this.onToolsChanged());
    await client.connect(this.#transport).catch(translate);
    client.onclose = () => this.onClose();
    client.onerror = (error) => this.onError(error);
    await this.#listen();
  }

  capabilities(): ReturnType<Protocol['capabilities']> {
    return this.#client.getServerCapabilities();
  }

  async request<Result>(request: Request, schema: z.ZodType<Result>, options: RequestOptions = {}): Promise<Result> {
    const send = (more: Continuation): Promise<unknown> =>
      this.#client.request({ ...request, params: { ...request.params, ...more } }, schema, eachRound(options));
    return (await this.#inRounds(send, options)) as Result;
  }

  async callTool(
    params: CallToolRequest['params'],
    listed: McpTool | undefined,
    options: RequestOptions,
  ): Promise<CallToolResult> {
    // Given the definition, the client puts the arguments that it names into headers, and never sends a call again.
    const toolDefinition = { name: params.name, inputSchema: listed?.inputSchema ?? { type: 'object' } } as Tool;
    const send = (more: Continuation): Promise<unknown> =>
      this.#client.callTool({ ...params, ...more }, { ...eachRound(options), toolDefinition });
    const { structuredContent: given, ...result } = Object(await this.#inRounds(send, options));
    // This protocol allows any JSON there, and the rest of Errand expects an object.
    const isObject = typeof given === 'object' && !Array.isArray(given);
    const structured = (given ?? null) === null ? {} : { structuredContent: isObject ? given : { result: given } };
    return CallToolResultSchema.parse({ ...result, ...structured });
  }

  /** A restart ends no session here, so unless the server has been heard all along, its tools may have changed. */
  async ping({ timeout }: RequestOptions): Promise<void> {
    await this.#client.discover({ timeout }).catch(translate);
    if (!this.#listening) void this.#listen().then(() => this.onToolsChanged());
  }

  async close(): Promise<void> {
    await this.#transport.close();
  }

  async #listen(): Promise<void> {
    if (!this.capabilities()?.tools?.listChanged) return;
    this.#listening = true;
    const stop = (): void => {
      this.#listening = false;
    };
    await this.#client
      .listen({ toolsListChanged: true }, { timeout: LISTEN_TIMEOUT_MS })
      .then(({ closed }) => void closed.then(stop), stop);
  }

  /** The client could do this itself, but would not say whose question it is, or which round failed. */
  async #inRounds(send: (more: Continuation) => Promise<unknown>, { signal }: RequestOptions): Promise<unknown> {
    let result = await send({}).catch(translate);
    for (let rounds = 0; isInputRequiredResult(result); rounds++) {
      if (rounds === MAX_ROUNDS) throw new Error(`It still wanted input after ${MAX_ROUNDS} rounds`);
      const more = await this.#answers(result, signal ?? new AbortController().signal);
      signal?.throwIfAborted();
      result = await send(more).catch(translate).catch(failMidway);
    }
    return result;
  }

  async #answers({ inputRequests, requestState }: InputRequiredResult, signal: AbortSignal): Promise<Continuation> {
    const wanted = Object.entries(inputRequests ?? {});
    if (wanted.length === 0) {
      // With nothing to add, the next request would be the first one again.
      if (requestState === undefined) throw new Error('It wanted input, and did not say what');
      await sleep(REST_MS);
      return { requestState };
    }
    const answers: [string, unknown][] = [];
    let goesOn = true;
    for (const [key, { method, params }] of wanted) {
      const question = method === 'elicitation/create' && ElicitRequestFormParamsSchema.safeParse(params).data;
      if (!question) throw new Error(`It asked for ${method} in a way that Errand does not offer`);
      const answer: ElicitResult = goesOn ? await this.onQuestion(question, signal) : { action: 'cancel' };
      goesOn = answer.action === 'accept';
      answers.push([key, answer]);
    }
    return { inputResponses: Object.fromEntries(answers), requestState };
  }
}

function eachRound({ timeout, signal, onprogress }: RequestOptions) {
  return { timeout, signal, onprogress, allowInputRequired: true };
}

/** The tool has run up to its question, so a later round that is turned away must not pass for a call never sent. */
function failMidway(error: unknown): never {
  if (timedOut(error) || wasTooLarge(error) || faultedArguments(error)) throw error;
  throw new Error(`after its question, ${causeOf(error)}`);
}

function translate(error: unknown): never {
  if (error instanceof ProtocolError) throw new McpError(error.code, error.message, error.data);
  if (error instanceof SdkHttpError) throw new StreamableHTTPError(error.status, error.message);
  if (!(error instanceof SdkError)) throw error;
  if (error.code === SdkErrorCode.RequestTimeout) throw new McpError(ErrorCode.RequestTimeout, 'Request timed out');
  if (error.code === SdkErrorCode.ConnectionClosed) throw new McpError(ErrorCode.ConnectionClosed, error.message);
  throw error.code === SdkErrorCode.EraNegotiationFailed && error.cause instanceof Error ? error.cause : error;
}

/** With the client's own, a request whose stream breaks waits for its time-out. */
class HttpTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!isJSONRPCRequest(message) || options?.onRequestStreamEnd) return super.send(message, options);
    // After an answer, this second one is dropped as a stray.
    const error = { code: ErrorCode.ConnectionClosed, message: 'Connection closed' };
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error });
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}
