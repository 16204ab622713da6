import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { respond } from './model-replies.ts';
import { refusalOf, type Trait } from './model-rules.ts';

/** A wire format. `openai` is chat completions. */
export type Provider = 'openai' | 'anthropic' | 'responses' | 'google';

/** A request in any wire format, reduced to what tests look at. */
export interface ModelRequest {
  provider: Provider;
  model: string;
  key: string | undefined;
  tools: string[];
  /** The system prompt and every message. */
  text: string;
  /** What follows the model's own last message: the new question, or the results of its calls. */
  latest: string;
  streamed: boolean;
  /** With its query. */
  path: string;
  headers: Record<string, unknown>;
  body: Record<string, unknown>;
}

export interface ModelReply {
  /** The request is unexpected unless its text holds this. */
  expect?: string | RegExp;
  text?: string;
  /** The text, streamed piece by piece. The stream waits at a promise, and is cut off if that rejects. */
  pieces?: (string | Promise<unknown>)[];
  /** Reasoning, signed as the provider signs it. */
  thinking?: string;
  json?: unknown;
  /** `args` as a string is sent as it stands, so it can be broken JSON. */
  calls?: { tool: string; args?: unknown }[];
  truncated?: boolean;
  /** Null reports none. */
  usage?: { input: number; output: number; cached?: number } | null;
  status?: number;
  retryAfter?: number;
  /** The whole body, in place of a well-formed one. */
  raw?: string;
  hang?: boolean;
}

export type Scripted = string | ModelReply | ((request: ModelRequest) => string | ModelReply | Promise<ModelReply>);
export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

const PATHS: [RegExp, Provider][] = [
  [/^(?:\/v1|\/openai\/deployments\/[^/]+)\/chat\/completions(?:\?|$)/, 'openai'],
  [/^\/v1\/messages(?:\?|$)/, 'anthropic'],
  [/^(?:\/openai)?\/v1\/responses(?:\?|$)/, 'responses'],
  [/^\/v1beta\/models\/[^:]+:(?:streamG|g)enerateContent(?:\?|$)/, 'google'],
];

/**
 * Gives its replies in order, and refuses what the provider would. Call `verify` after each test: it throws on a
 * request, a reply or a refusal left over.
 */
export async function startModelServer() {
  const script: Scripted[] = [];
  const requests: ModelRequest[] = [];
  const faults: string[] = [];
  const refusals: string[] = [];
  const traits: Trait[] = [];

  const server = createServer(async (incoming, response) => {
    const provider = PATHS.find(([path]) => path.test(incoming.url))?.[1];
    try {
      if (!provider) throw new Error(`Unexpected path ${incoming.url}.`);
      const request = readRequest(provider, incoming.url, incoming.headers, await json(incoming));
      const refusal = refusalOf(request, traits);
      if (refusal) {
        refusals.push(refusal);
        return await respond(response, request, { status: 400, text: refusal });
      }
      requests.push(request);
      const next = script.shift();
      if (next === undefined) throw new Error(`Unexpected request: ${request.latest.slice(-500)}`);
      const given = typeof next === 'function' ? await next(request) : next;
      const reply = typeof given === 'string' ? { text: given } : given;
      const { expect = '' } = reply;
      if (!(typeof expect === 'string' ? request.text.includes(expect) : expect.test(request.text))) {
        throw new Error(`Expected ${expect} in: ${request.text.slice(-1500)}`);
      }
      await respond(response, traits.includes('ignores-stream') ? { ...request, streamed: false } : request, reply);
    } catch (error) {
      faults.push(String(error));
      response.writeHead(400).end(JSON.stringify({ type: 'error', error: { type: 'test', message: 'Unscripted.' } }));
    }
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    requests,
    origin,
    /** For `startBot`. Every provider points here, so the config can name any. */
    env: (provider: Provider | 'azure' = 'openai'): Record<string, string> => ({
      ERRAND_MODEL: `${provider === 'responses' ? 'openai' : provider}/scripted`,
      [provider === 'openai' ? 'ERRAND_MODEL_URL' : 'OPENAI_BASE_URL']:
        `${origin}/v1${provider === 'responses' ? '/responses' : ''}`,
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_API_KEY: 'scripted-anthropic-key',
      AZURE_OPENAI_ENDPOINT: origin,
      AZURE_OPENAI_API_KEY: 'scripted-azure-key',
      GOOGLE_GEMINI_BASE_URL: origin,
    }),
    /** Until the next `verify`. */
    actsAs: (...given: Trait[]): void => void traits.push(...given),
    /** Takes the refusals so far. A refused request uses up no reply, and is not among `requests`. */
    refused: (): string[] => refusals.splice(0),
    will: (...replies: Scripted[]): void => void script.push(...replies),
    verify(): void {
      const unused = script.splice(0).map((reply) => `Unused reply: ${JSON.stringify(reply) ?? reply}`);
      const problems = [...faults.splice(0), ...refusals.splice(0).map((why) => `Refused: ${why}`), ...unused];
      traits.length = 0;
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
  if (typeof value !== 'object' || value === null) return [String(value ?? '')];
  return Object.entries(value).flatMap(([key, inner]) => (key === 'cache_control' ? [] : leaves(inner)));
}

function readRequest(provider: Provider, path: string, headers, body): ModelRequest {
  const offered = (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? tool.function ?? tool);
  const messages = body.messages ?? body.input ?? body.contents;
  const isOwn = ({ role, type }) => role === 'assistant' || role === 'model' || type === 'function_call';
  return {
    provider,
    model: body.model ?? /models\/([^:]+)/.exec(path)?.[1],
    key: headers['x-api-key'] ?? headers['api-key'] ?? headers['x-goog-api-key'] ?? headers.authorization,
    tools: offered.map(({ name }) => name),
    text: leaves([body.system ?? body.systemInstruction, messages]).join('\n'),
    latest: leaves(messages.slice(messages.findLastIndex(isOwn) + 1)).join('\n'),
    streamed: body.stream === true || path.includes(':streamGenerateContent'),
    path,
    headers,
    body,
  };
}
