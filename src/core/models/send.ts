import { jsonSchema, type LanguageModelUsage, type ToolSet } from 'ai';
import { fingerprint } from '../../lib/ids.ts';
import { type Message, ModelError, type ModelReply, type Prompt, type Usage, withoutReasoning } from './exchange.ts';
import { classify } from './failures.ts';
import { countFiles, withoutFiles } from './files.ts';
import { type Connection, generateStreamed, generateWhole, withoutThinking } from './generate.ts';
import { CACHE_MARK, historyFor, markedForCache, stamped } from './history.ts';
import type { Endpoint } from './model-config.ts';
import { portableSchema, restoredInput } from './portable-schema.ts';
import { fetchAt, modelAt } from './providers.ts';
import { knownWorkarounds, rememberWorkarounds, type Workaround, workaroundFor } from './workarounds.ts';

const CHARACTERS_PER_TOKEN = 4;
const TOKENS_PER_FILE = 1500;
const MAX_COUNTED_TOKENS = 100_000_000;

const unseen = (name: string): string =>
  `[The file ${JSON.stringify(name)} is attached here, but you cannot see it. Say so if it matters.]`;

/** One answer. A request is sent again only in another form, after a refusal. Import this lazily: it loads `ai`. */
export async function send(
  endpoint: Endpoint,
  prompt: Prompt,
  maxOutputTokens: number,
  abortSignal: AbortSignal,
): Promise<ModelReply> {
  const workarounds = knownWorkarounds(endpoint);
  for (;;) {
    try {
      const reply = await request(endpoint, prompt, workarounds, { maxOutputTokens, abortSignal });
      rememberWorkarounds(endpoint, workarounds);
      return reply;
    } catch (error) {
      const failure = classify(error);
      const next = workaroundFor(failure, endpoint, prompt, workarounds);
      if (!next) throw failure;
      workarounds.add(next);
    }
  }
}

async function request(
  endpoint: Endpoint,
  prompt: Prompt,
  workarounds: Set<Workaround>,
  limits: { maxOutputTokens: number; abortSignal: AbortSignal },
): Promise<ModelReply> {
  const { api, provider, name: model } = endpoint;
  // Gateways pass a schema on to the model's own provider, so the name counts too.
  const dialect = {
    gemini: api === 'gemini' || /gemini/i.test(model),
    claude: api === 'messages' || /claude/i.test(model),
    flat: workarounds.has('flatSchemas'),
  };
  const offered = (prompt.tools ?? []).map(({ name, description, inputSchema }) => ({
    name,
    description,
    schema: portableSchema(inputSchema, dialect),
  }));
  // With no `execute`, the calls come back to us, and each goes through `callTool`.
  const tools: ToolSet = Object.fromEntries(
    offered.map(({ name, description, schema }) => [name, { description, inputSchema: jsonSchema(schema as object) }]),
  );
  const head = { system: prompt.system, offered };
  const seen = workarounds.has('noFiles') ? withoutFiles(prompt.messages, unseen) : prompt.messages;
  const { messages, origin } = historyFor(
    endpoint,
    head,
    workarounds.has('noReasoning') ? withoutReasoning(seen) : seen,
  );

  const caches = !workarounds.has('noCacheMarks');
  const marks = caches && api === 'messages';
  const openai = {
    store: false,
    ...(caches && { promptCacheKey: fingerprint(head) }),
    // The package asks for this by the model's name, and a deployment can have any name.
    ...(provider === 'azure' &&
      !workarounds.has('noEncryptedReasoning') && { include: ['reasoning.encrypted_content'] }),
  };
  const system = { role: 'system' as const, content: prompt.system, ...(marks && { providerOptions: CACHE_MARK }) };
  const options = {
    ...limits,
    instructions: prompt.system ? system : undefined,
    messages: marks ? markedForCache(messages) : messages,
    tools,
    providerOptions: api === 'responses' ? { openai } : undefined,
  };
  const connection: Connection = {
    fetch: (url, init) => fetchAt(endpoint)(url, init).finally(prompt.onStart),
    modelOver: (fetch) => modelAt(endpoint, workarounds, fetch),
  };
  let shown = '';
  const show = (soFar: string): void => {
    if (soFar !== shown) prompt.onText?.(soFar);
    shown = soFar;
  };
  const streams = prompt.onText && !workarounds.has('noStream');
  const step = await (streams ? generateStreamed(connection, options, show) : generateWhole(connection, options));

  const text = withoutThinking(step.text);
  if (step.finishReason === 'content-filter' && text === '' && step.toolCalls.length === 0) {
    throw new ModelError('rejected', step.rawFinishReason ?? step.finishReason, { reason: 'filtered' });
  }
  show(text);
  // Providers refuse to be sent a message that holds nothing but reasoning.
  const answer = step.response.messages.filter(
    (message) => message.role === 'assistant' && withoutReasoning([message]).length > 0,
  );
  return {
    text,
    calls: step.toolCalls.map(({ toolCallId: id, toolName: name, input }) => ({
      id,
      name,
      input: dialect.gemini ? restoredInput(input, offered.find((tool) => tool.name === name)?.schema) : input,
    })),
    truncated: step.finishReason === 'length',
    messages: answer.map((message) => stamped(message, origin)),
    ...usageOf(step.usage, head, messages, answer),
  };
}

/** Some servers report no usage, and the caps must hold for them too. */
function usageOf(reported: LanguageModelUsage, head: object, asked: Message[], answer: Message[]): Usage {
  const estimate = (content: unknown): number => JSON.stringify(content).length / CHARACTERS_PER_TOKEN;
  const within = (tokens = 0, most = MAX_COUNTED_TOKENS): number => Math.min(Math.max(Math.ceil(tokens), 0), most);
  const inputTokens =
    within(reported.inputTokens) ||
    within(estimate([head, withoutFiles(asked, unseen)]) + countFiles(asked) * TOKENS_PER_FILE);
  const cachedTokens = within(reported.inputTokenDetails.cacheReadTokens, inputTokens);
  return {
    inputTokens,
    outputTokens: within(reported.outputTokens) || within(estimate(answer)),
    cachedTokens,
    cacheWriteTokens: within(reported.inputTokenDetails.cacheWriteTokens, inputTokens - cachedTokens),
  };
}
