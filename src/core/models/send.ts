import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { APICallError, generateText, jsonSchema, type LanguageModel, type ToolSet } from 'ai';
import { messageOf } from '../../lib/errors.ts';
import { shorten } from '../wording/format.ts';
import { ModelError, type ModelReply, type Prompt } from './exchange.ts';
import type { Endpoint } from './model-config.ts';

const CHARACTERS_PER_TOKEN = 4;
const MAX_COUNTED_TOKENS = 100_000_000;
const MAX_CAUSE_LENGTH = 300;

// The library would print its warnings between the lines of the JSON log.
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

/** One request, with no second try. The only file that loads the `ai` package. */
export async function send(
  endpoint: Endpoint,
  prompt: Prompt,
  maxOutputTokens: number,
  abortSignal: AbortSignal,
): Promise<ModelReply> {
  // With no `execute`, the calls come back to us, and each goes through `callTool`.
  const tools: ToolSet = Object.fromEntries(
    (prompt.tools ?? []).map(({ name, description, inputSchema }) => [
      name,
      { description, inputSchema: jsonSchema(inputSchema) },
    ]),
  );
  const result = await generateText({
    model: modelAt(endpoint),
    instructions: prompt.system,
    messages: prompt.messages,
    tools,
    maxOutputTokens,
    maxRetries: 0,
    abortSignal,
  }).catch((error: unknown) => {
    throw classify(error);
  });
  const messages = result.responseMessages.filter(({ role }) => role === 'assistant');
  return {
    text: withoutThinking(result.text),
    calls: result.toolCalls.map(({ toolCallId, toolName, input }) => ({ id: toolCallId, name: toolName, input })),
    truncated: result.finishReason === 'length',
    messages,
    inputTokens: counted(result.usage.inputTokens, prompt),
    outputTokens: counted(result.usage.outputTokens, messages),
  };
}

function modelAt({ provider, name, url, key }: Endpoint): LanguageModel {
  if (provider === 'anthropic') return createAnthropic({ baseURL: url, apiKey: key ?? 'none' })(name);
  // OpenAI's newer models refuse `max_tokens`, and many compatible servers know nothing else.
  const renamed = ({ max_tokens, ...body }: Record<string, unknown>): Record<string, unknown> => ({
    ...body,
    max_completion_tokens: max_tokens,
  });
  const transformRequestBody = new URL(url).hostname === 'api.openai.com' ? renamed : undefined;
  return createOpenAICompatible({ name: 'openai', baseURL: url, apiKey: key, transformRequestBody })(name);
}

/** Some servers report no usage, and the caps must hold for them too. */
function counted(reported: number | undefined, content: unknown): number {
  const tokens = reported && reported > 0 ? reported : JSON.stringify(content).length / CHARACTERS_PER_TOKEN;
  return Math.min(Math.ceil(tokens), MAX_COUNTED_TOKENS);
}

/** Local reasoning models put their thoughts before the answer. */
function withoutThinking(text: string): string {
  return text.replace(/^\s*<think>[\s\S]*?(?:<\/think>|$)/, '').trim();
}

function classify(error: unknown): ModelError {
  const cause = shorten(messageOf(error), MAX_CAUSE_LENGTH);
  if (!APICallError.isInstance(error)) return new ModelError('unreadable', cause);
  const { statusCode: status, responseHeaders } = error;
  if (status === undefined) return new ModelError('unavailable', cause);
  if (status < 300) return new ModelError('unreadable', cause);
  const kind = status === 429 ? 'rate_limited' : error.isRetryable ? 'unavailable' : 'rejected';
  const seconds = Number.parseFloat(responseHeaders?.['retry-after'] ?? '');
  return new ModelError(kind, `HTTP ${status}: ${cause}`, seconds >= 0 ? seconds * 1000 : null);
}
