import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

type Provider = 'openai' | 'anthropic';

/** A request in either wire format, reduced to what tests look at. */
export interface ModelRequest {
  provider: Provider;
  model: string;
  key: string | undefined;
  tools: string[];
  /** The system prompt and every message. */
  text: string;
  /** What follows the model's own last message: the new question, or the results of its calls. */
  latest: string;
  body: Record<string, unknown>;
}

export interface ModelReply {
  /** The request is unexpected unless its text holds this. */
  expect?: string | RegExp;
  text?: string;
  json?: unknown;
  /** `args` as a string is sent as it stands, so it can be broken JSON. */
  calls?: { tool: string; args?: unknown }[];
  truncated?: boolean;
  /** Null reports none. */
  usage?: { input: number; output: number } | null;
  status?: number;
  retryAfter?: number;
  /** The whole body, in place of a well-formed one. */
  raw?: string;
  hang?: boolean;
}

export type Scripted = string | ModelReply | ((request: ModelRequest) => string | ModelReply | Promise<ModelReply>);
export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

const PATHS: Record<string, Provider> = { '/v1/chat/completions': 'openai', '/v1/messages': 'anthropic' };

/** Gives its replies in order. Call `verify` after each test: it throws on a request or a reply left over. */
export async function startModelServer() {
  const script: Scripted[] = [];
  const requests: ModelRequest[] = [];
  const faults: string[] = [];

  const server = createServer(async (incoming, response) => {
    const provider = PATHS[incoming.url ?? ''];
    try {
      if (!provider) throw new Error(`Unexpected path ${incoming.url}.`);
      const key = String(incoming.headers['x-api-key'] ?? incoming.headers.authorization ?? '') || undefined;
      const request = readRequest(provider, await json(incoming), key);
      requests.push(request);
      const next = script.shift();
      if (next === undefined) throw new Error(`Unexpected request: ${request.latest.slice(-500)}`);
      const given = typeof next === 'function' ? await next(request) : next;
      const reply = typeof given === 'string' ? { text: given } : given;
      const { expect = '' } = reply;
      if (!(typeof expect === 'string' ? request.text.includes(expect) : expect.test(request.text))) {
        throw new Error(`Expected ${expect} in: ${request.text.slice(-1500)}`);
      }
      respond(response, request, reply);
    } catch (error) {
      faults.push(String(error));
      response.writeHead(400).end(JSON.stringify({ type: 'error', error: { type: 'test', message: 'Unscripted.' } }));
    }
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    requests,
    /** For `startBot`. Both providers point here, so the config can name either. */
    env: (provider: Provider = 'openai'): Record<string, string> => ({
      ERRAND_MODEL: `${provider}/scripted`,
      [provider === 'openai' ? 'ERRAND_MODEL_URL' : 'OPENAI_BASE_URL']: `${origin}/v1`,
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_API_KEY: 'scripted-anthropic-key',
    }),
    will: (...replies: Scripted[]): void => void script.push(...replies),
    verify(): void {
      const unused = script.splice(0).map((reply) => `Unused reply: ${JSON.stringify(reply) ?? reply}`);
      const problems = [...faults.splice(0), ...unused];
      requests.length = 0;
      if (problems.length > 0) throw new Error(problems.join('\n'));
    },
    async close(): Promise<void> {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

function leaves(value: unknown): string[] {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(leaves) : [String(value ?? '')];
}

/** Throws on what both providers refuse: a bad tool name, and a call with no result. */
function readRequest(provider: Provider, body, key: string | undefined): ModelRequest {
  const tools: string[] = (body.tools ?? []).map((tool) => tool.function?.name ?? tool.name);
  const badName = tools.find((name) => !/^[\w-]{1,64}$/.test(name));
  if (badName) throw new Error(`Invalid tool name ${badName}.`);
  const parts = body.messages.flatMap((message) => [message, message.tool_calls ?? [], message.content ?? []].flat());
  const called = parts.filter(({ type }) => type === 'function' || type === 'tool_use').map(({ id }) => id);
  const answered = parts.flatMap((part) => part.tool_call_id ?? part.tool_use_id ?? []);
  if (called.toSorted().join() !== answered.toSorted().join()) throw new Error(`Calls ${called}, results ${answered}.`);
  const latest = body.messages.slice(body.messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  const text = leaves([body.system, body.messages]).join('\n');
  return { provider, model: body.model, key, tools, text, latest: leaves(latest).join('\n'), body };
}

let callCount = 0;

function respond(response: ServerResponse, { provider, model }: ModelRequest, reply: ModelReply): void {
  if (reply.hang) return;
  const { status = 200, retryAfter, truncated, usage = { input: 100, output: 20 } } = reply;
  const text = reply.json === undefined ? reply.text : JSON.stringify(reply.json);
  const calls = (reply.calls ?? []).map(({ tool, args = {} }) => ({
    id: `call_${++callCount}`,
    name: tool.replace('.', '__'),
    input: args,
  }));
  const openai = {
    id: 'chatcmpl-1',
    object: 'chat.completion',
    model,
    choices: [
      {
        index: 0,
        finish_reason: truncated ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop',
        message: {
          role: 'assistant',
          content: text ?? null,
          tool_calls: calls.map(({ id, name, input }) => ({
            id,
            type: 'function',
            function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
          })),
        },
      },
    ],
    usage: usage ? { prompt_tokens: usage.input, completion_tokens: usage.output } : undefined,
  };
  const anthropic = {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model,
    content: [...(text ? [{ type: 'text', text }] : []), ...calls.map((call) => ({ type: 'tool_use', ...call }))],
    stop_reason: truncated ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn',
    usage: { input_tokens: usage?.input ?? 0, output_tokens: usage?.output ?? 0 },
  };
  const failure = { type: 'error', error: { type: 'api_error', message: text ?? 'Scripted failure.' } };
  response
    .writeHead(status, {
      'content-type': 'application/json',
      ...(retryAfter !== undefined && { 'retry-after': retryAfter }),
    })
    .end(reply.raw ?? JSON.stringify(status >= 400 ? failure : { openai, anthropic }[provider]));
}
