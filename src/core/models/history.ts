import { fingerprint } from '../../lib/ids.ts';
import { isRecord } from '../../lib/record.ts';
import { type Message, withoutReasoning } from './exchange.ts';
import type { Endpoint } from './model-config.ts';

export const CACHE_MARK = { anthropic: { cacheControl: { type: 'ephemeral' } } };

/**
 * The conversation as this model will take it. Reasoning goes back only to the model that wrote it, and to Claude only
 * after the same prefix. So each reply is stamped with its `origin`, which is returned for the next one.
 */
export function historyFor(endpoint: Endpoint, head: object, said: Message[]): { messages: Message[]; origin: string } {
  const isBound = endpoint.api === 'messages';
  let origin = fingerprint([endpoint.api, endpoint.url, endpoint.name, isBound ? head : null]);
  const messages: Message[] = [];
  for (const message of said) {
    const kept = message.providerOptions?.errand?.origin === origin ? [message] : withoutReasoning([message]);
    for (const next of kept.map((one) => withValidCalls(one, isBound))) {
      messages.push(next);
      // Through JSON, as after a checkpoint.
      if (isBound) origin = fingerprint([origin, JSON.parse(JSON.stringify(next.content))]);
    }
  }
  return { messages, origin };
}

export function stamped(message: Message, origin: string): Message {
  return { ...message, providerOptions: { ...message.providerOptions, errand: { origin } } };
}

/** Marks the end, and the end of the request before: Claude looks for a cached prefix only 20 blocks back. */
export function markedForCache(messages: Message[]): Message[] {
  const ends = [messages.length - 1, messages.findLastIndex(({ role }) => role === 'assistant') - 1];
  return messages.map((message, index) =>
    ends.includes(index) ? { ...message, providerOptions: { ...message.providerOptions, ...CACHE_MARK } } : message,
  );
}

/** A model may write a name, an id or an input that a provider refuses to be sent. */
function withValidCalls(message: Message, hasStrictIds: boolean): Message {
  if (message.role === 'user' || typeof message.content === 'string') return message;
  const plain = (name: string): string => name.replace(/[^\w-]/g, '_');
  const content = message.content.map((part) => {
    if (part.type !== 'tool-call' && part.type !== 'tool-result') return part;
    return {
      ...part,
      toolName: plain(part.toolName).slice(0, 64) || 'unnamed',
      toolCallId: hasStrictIds ? plain(part.toolCallId) : part.toolCallId,
      ...(part.type === 'tool-call' && !isRecord(part.input) && { input: {} }),
    };
  });
  return { ...message, content } as Message;
}
