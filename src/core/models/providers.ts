import type { LanguageModel } from 'ai';
import { isRecord } from '../../lib/record.ts';
import type { Endpoint } from './model-config.ts';
import type { Workaround } from './workarounds.ts';

type Body = Record<string, unknown>;

/** Loads only the package that the endpoint needs. */
export async function modelAt(
  endpoint: Endpoint,
  workarounds: Set<Workaround>,
  fetch: typeof globalThis.fetch,
): Promise<LanguageModel> {
  const { api, name, url: baseURL, key } = endpoint;
  // Given no key, a package would take one from the environment.
  const settings = { baseURL, apiKey: key ?? 'none', fetch };
  if (api === 'messages') return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(name);
  if (api === 'gemini') return (await import('@ai-sdk/google')).createGoogle(settings)(name);
  if (api === 'responses') return (await import('@ai-sdk/openai')).createOpenAI(settings).responses(name);
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({
    ...settings,
    name: 'openai',
    apiKey: key,
    includeUsage: !workarounds.has('noStreamUsage'),
    transformRequestBody: (body) => chatBody(body, endpoint, workarounds),
  })(name);
}

/** Adds the endpoint's own query, headers and options to what a package sends. */
export function fetchAt({ provider, key, query, headers: own, options }: Endpoint): typeof fetch {
  return (address, init) => {
    const url = new URL(String(address));
    for (const [name, value] of new URLSearchParams(query)) url.searchParams.set(name, value);
    const headers = new Headers(init?.headers);
    if (provider === 'azure' || !key) headers.delete('authorization');
    if (provider === 'azure' && key) headers.set('api-key', key);
    for (const [name, value] of Object.entries(own)) headers.set(name, value);
    const hasOptions = Object.keys(options).length > 0;
    const body = hasOptions ? JSON.stringify(overlaid(JSON.parse(String(init?.body)), options)) : init?.body;
    return fetch(url, { ...init, headers, body });
  };
}

function overlaid(base: unknown, over: unknown): unknown {
  if (!isRecord(base) || !isRecord(over)) return over;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, overlaid(base[key], value)])),
  };
}

function chatBody({ max_tokens, ...body }: Body, { provider, url }: Endpoint, workarounds: Set<Workaround>): Body {
  // OpenAI's newer models refuse `max_tokens`, and many compatible servers know nothing else.
  const isRenamed =
    provider === 'azure' || new URL(url).hostname === 'api.openai.com' || workarounds.has('maxCompletionTokens');
  const messages = (body.messages as Body[]).map((message) => {
    if (message.role !== 'assistant') return message;
    if (workarounds.has('noReasoningContent')) return { ...message, reasoning_content: undefined };
    return workarounds.has('blankReasoning')
      ? { ...message, reasoning_content: message.reasoning_content ?? ' ' }
      : message;
  });
  return { ...body, messages, [isRenamed ? 'max_completion_tokens' : 'max_tokens']: max_tokens };
}
