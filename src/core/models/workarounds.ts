import type { ModelError, Prompt } from './exchange.ts';
import { countFiles } from './files.ts';
import type { Endpoint } from './model-config.ts';

interface Rule {
  /** The words of the refusal. */
  words: RegExp;
  applies(endpoint: Endpoint, prompt: Prompt): boolean;
  /** It is a trait of the server, and not of one conversation. */
  lasts?: true;
}

const isChat = ({ api }: Endpoint): boolean => api === 'chat';

/** An address does not say what software is behind it, so its refusals do. The first that fits is taken. */
const RULES = {
  noStreamUsage: {
    words: /stream_options|include_usage/,
    applies: (at, { onText }) => isChat(at) && !!onText,
    lasts: true,
  },
  noStream: { words: /(?<![a-z])stream(?:ing)?\b/i, applies: (_at, { onText }) => !!onText, lasts: true },
  maxCompletionTokens: { words: /max_completion_tokens/, applies: isChat, lasts: true },
  // DeepSeek's thinking mode, for a call that another model made or whose reasoning was dropped.
  blankReasoning: {
    words: /missing.{0,20}reasoning_content|reasoning_content.{0,60}(?:passed back|missing)/i,
    applies: isChat,
    lasts: true,
  },
  // Groq and Cerebras.
  noReasoningContent: { words: /reasoning_content/, applies: isChat, lasts: true },
  noEncryptedReasoning: {
    words: /encrypted content is not supported/i,
    applies: ({ api }) => api === 'responses',
    lasts: true,
  },
  noCacheMarks: { words: /cache_control|prompt_cache_key/, applies: (at) => !isChat(at), lasts: true },
  noReasoning: {
    words: /signature|thinking.{0,3}block|encrypted.content|required .reasoning. item|of type .reasoning./i,
    applies: (_at, { messages }) => messages.some(({ role }) => role === 'assistant'),
  },
  flatSchemas: {
    words: /schema|grammar|function_?declarations|tools[.[]\d/i,
    applies: (_at, { tools = [] }) => tools.length > 0,
  },
  noFiles: { words: /image|pdf|vision|multimodal|\bfile/i, applies: (_at, { messages }) => countFiles(messages) > 0 },
} satisfies Record<string, Rule>;

export type Workaround = keyof typeof RULES;

const learned = new Map<string, Workaround[]>();
const keyOf = ({ api, url, name }: Endpoint): string => `${api} ${url} ${name}`;

export function knownWorkarounds(endpoint: Endpoint): Set<Workaround> {
  return new Set(learned.get(keyOf(endpoint)));
}

/** Call it once a request has succeeded, so that a wrong guess is not kept. */
export function rememberWorkarounds(endpoint: Endpoint, used: Set<Workaround>): void {
  const lasting = [...used].filter((name) => 'lasts' in RULES[name]);
  learned.set(keyOf(endpoint), lasting);
}

/** A change to the request that may get it accepted, and that has not been tried. */
export function workaroundFor(
  { kind, details: { status = 0, reason, said = '' } }: ModelError,
  endpoint: Endpoint,
  prompt: Prompt,
  tried: Set<Workaround>,
): Workaround | undefined {
  const open = (Object.keys(RULES) as Workaround[]).filter((name) => {
    const rule: Rule = RULES[name];
    return !tried.has(name) && rule.applies(endpoint, prompt);
  });
  // llama.cpp refuses with 500, and OpenRouter an image with 404.
  const isRefusal = kind === 'rejected' ? !reason || reason === 'not_found' : status >= 500 && /support/i.test(said);
  const named = isRefusal ? open.find((name) => RULES[name].words.test(said)) : undefined;
  // Servers refuse a file in too many ways to list.
  const mayBeFiles = status === 413 || (!reason && [400, 415, 422].includes(status));
  return named ?? (mayBeFiles && open.includes('noFiles') ? 'noFiles' : undefined);
}
