import { generateText, type LanguageModel, type StepResult, streamText, type ToolSet } from 'ai';
import { type Message, ModelError } from './exchange.ts';

type Options = Pick<
  Parameters<typeof generateText<ToolSet>>[0],
  'instructions' | 'tools' | 'maxOutputTokens' | 'providerOptions' | 'abortSignal'
> & {
  messages: Message[];
};

export interface Connection {
  fetch: typeof fetch;
  modelOver(through: typeof fetch): Promise<LanguageModel>;
}

const THINK = '<think>';

// The library would print its warnings between the lines of the JSON log.
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

export async function generateWhole({ fetch, modelOver }: Connection, options: Options): Promise<StepResult<ToolSet>> {
  return (await generateText({ ...options, model: await modelOver(fetch), maxRetries: 0 })).finalStep;
}

export async function generateStreamed(
  connection: Connection,
  options: Options,
  onText: (soFar: string) => void,
): Promise<StepResult<ToolSet>> {
  let whole: Response | undefined;
  const model = await connection.modelOver(async (url, init) => {
    const response = await connection.fetch(url, init);
    if (!response.ok || response.headers.get('content-type')?.includes('event-stream')) return response;
    if (!(await response.clone().text()).trimStart().startsWith('{')) return response;
    whole = response;
    throw new Error('The server ignored `stream`.');
  });
  const result = streamText({ ...options, model, maxRetries: 0, onError: () => {} });
  let text = '';
  for await (const part of result.stream) {
    if (part.type === 'error') {
      const received = whole;
      if (!received) throw part.error;
      // That answer is paid for, so it is read and not asked for again.
      return generateWhole({ ...connection, fetch: async () => received }, options);
    }
    if (part.type !== 'text-delta') continue;
    text += part.text;
    if (!THINK.startsWith(text.trimStart())) onText(withoutThinking(text));
  }
  options.abortSignal?.throwIfAborted();
  const step = await result.finalStep;
  if (step.finishReason === 'interrupted') {
    throw new ModelError('unreadable', 'The stream ended before the answer did.');
  }
  return step;
}

/** Local reasoning models put their thoughts before the answer. */
export function withoutThinking(text: string): string {
  return text.replace(/^\s*<think>[\s\S]*?(?:<\/think>|$)/, '').trim();
}
