import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import {
  type CallToolResult,
  type ElicitRequestFormParams,
  type ElicitResult,
  ErrorCode,
  McpError,
  type Tool as McpTool,
  type Progress,
} from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { elicit } from './elicit.ts';
import { OFFERINGS, type Offering } from './offerings.ts';
import type { Protocol } from './protocol.ts';
import { RunningCall } from './running-call.ts';
import type { Call } from './tool.ts';

/** The SDK's own 60 s wins unless a time-out is passed with each call. The call's own clock is the one that counts. */
const NEVER_MS = 2 ** 31 - 1;
const WHOSE_WAIT_MS = 5000;
const WHOSE_POLL_MS = 50;
const ABANDONED_MS = 30_000;
/** Each is a message to a person. */
const QUESTIONS_PER_CALL = 3;

const streamOwner = new AsyncLocalStorage<RunningCall>();

/** The client's half of one MCP session: its tools, its calls, and the server's questions during them. */
export class McpClient {
  readonly protocol: Protocol;
  readonly #running = new Set<RunningCall>();
  /** When each person's last call was cancelled or timed out before it asked. The server may yet ask for it. */
  readonly #abandoned = new Map<Call['person'], number>();
  #questions = 0;
  #listed = new Map<string, McpTool>();
  #offerings = new Map<string, Offering>();

  constructor(protocol: Protocol) {
    this.protocol = protocol;
    protocol.onQuestion = (question, withdrawn) => this.#answer(question, withdrawn);
  }

  async listTools(): Promise<McpTool[]> {
    const tools = await listTools(this.protocol);
    const offered = OFFERINGS.filter(({ needs }) => this.protocol.capabilities()?.[needs]);
    const free = (name: string): string => (tools.some((tool) => tool.name === name) ? free(`mcp_${name}`) : name);
    this.#listed = new Map(tools.map((tool) => [tool.name, tool]));
    this.#offerings = new Map(offered.map((offering) => [free(offering.name), offering]));
    const annotations = { readOnlyHint: true };
    return tools.concat(
      [...this.#offerings].map(([name, { description, inputSchema }]) => ({
        name,
        description,
        inputSchema,
        annotations,
      })),
    );
  }

  get isBusy(): boolean {
    return this.#running.size > 0;
  }

  async call(call: Call): Promise<CallToolResult> {
    const running = new RunningCall(call);
    const onprogress = call.onProgress && ((progress: Progress): void => running.report(progressText(progress)));
    const send = (): Promise<CallToolResult> =>
      this.#request(call, { timeout: NEVER_MS, signal: running.signal, onprogress });
    this.#running.add(running);
    try {
      return await (this.protocol.asksWithinCall ? streamOwner.run(running, send) : send());
    } finally {
      this.#running.delete(running);
      if (running.signal.aborted && running.asking === 0) this.#abandoned.set(call.person, performance.now());
      running.end();
    }
  }

  #request({ params }: Call, options: RequestOptions): Promise<CallToolResult> {
    const offering = this.#offerings.get(params.name);
    if (!offering) return this.protocol.callTool(params, this.#listed.get(params.name), options);
    return offering.run(this.protocol, params.arguments ?? {}, options).catch((error: unknown) => {
      const unanswered = [ErrorCode.RequestTimeout, ErrorCode.ConnectionClosed];
      if (!(error instanceof McpError) || unanswered.includes(error.code)) throw error;
      return { isError: true, content: [{ type: 'text', text: error.message }] };
    });
  }

  async #answer(question: ElicitRequestFormParams, withdrawn: AbortSignal): Promise<ElicitResult> {
    if (this.#questions >= QUESTIONS_PER_CALL * this.#running.size) return { action: 'cancel' };
    this.#questions += 1;
    return this.#ask(question, withdrawn).finally(() => {
      this.#questions -= 1;
    });
  }

  async #ask(question: ElicitRequestFormParams, withdrawn: AbortSignal): Promise<ElicitResult> {
    const running = await this.#askerOf();
    if (running && !this.protocol.asksWithinCall && this.#mayBeAnothers(running)) {
      throw new McpError(ErrorCode.InternalError, 'Another person’s call was just cancelled, so nobody was asked.');
    }
    const ask = running?.call.elicit;
    if (!running || !ask || !this.#running.has(running)) return { action: 'cancel' };
    return running.whileAsking((ended) => elicit(question, ask, AbortSignal.any([ended, withdrawn])));
  }

  #mayBeAnothers({ call }: RunningCall): boolean {
    for (const [person, at] of this.#abandoned)
      if (performance.now() - at > ABANDONED_MS) this.#abandoned.delete(person);
    return [...this.#abandoned.keys()].some((person) => person !== call.person);
  }

  /** A question does not name its call, and must never reach someone else. */
  async #askerOf(): Promise<RunningCall | undefined> {
    const owner = this.protocol.asksWithinCall ? streamOwner.getStore() : undefined;
    if (owner) return owner;
    const all = [...this.#running];
    const notAsking = all.filter(({ asking }) => asking === 0);
    const possible = notAsking.length > 0 ? notAsking : all;
    // The call that asks cannot end before it is answered, so the others' ending tells which it is.
    for (let waited = 0; ; waited += WHOSE_POLL_MS) {
      const left = possible.filter((running) => this.#running.has(running));
      if (new Set(left.map(({ call }) => call.task)).size <= 1) return left.at(-1);
      if (waited >= WHOSE_WAIT_MS) {
        if (new Set(left.map(({ call }) => call.person)).size === 1) return left.at(-1);
        throw new McpError(ErrorCode.InternalError, 'Several people have calls under way, so nobody was asked.');
      }
      await sleep(WHOSE_POLL_MS);
    }
  }
}

function progressText({ message, progress, total }: Progress): string {
  const round = (value: number): number => Math.round(value * 100) / 100;
  const count = total ? `${round(progress)}/${round(total)}` : '';
  return message && count ? `${message} (${count})` : message || count || String(round(progress));
}

const MAX_PAGES = 1000;

const hint = z.boolean().optional().catch(undefined);
/** More lenient than the SDK, for which one odd tool spoils the list. A hint that cannot be read is not given. */
const toolSchema = z.object({
  name: z.string().min(1),
  description: z.string().optional().catch(undefined),
  inputSchema: z
    .looseObject({})
    .nullish()
    .transform((schema) => ({ ...schema, type: 'object' as const })),
  annotations: z
    .object({ readOnlyHint: hint, destructiveHint: hint, idempotentHint: hint })
    .optional()
    .catch(undefined),
});
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

async function listTools(protocol: Protocol): Promise<McpTool[]> {
  if (!protocol.capabilities()?.tools) return [];
  const tools: McpTool[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const page = await protocol.request({ method: 'tools/list', params: { cursor } }, pageSchema);
    tools.push(...page.tools.flatMap((tool) => toolSchema.safeParse(tool).data ?? []));
    if (!page.nextCursor) return tools;
    cursor = page.nextCursor;
  }
  throw new Error(`Its list of tools had not ended after ${MAX_PAGES} pages`);
}
