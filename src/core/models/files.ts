import type { Message } from './exchange.ts';

export function countFiles(messages: Message[]): number {
  return messages
    .flatMap(({ role, content }) => (role === 'user' && typeof content !== 'string' ? content : []))
    .filter(({ type }) => type !== 'text').length;
}

/** Each attached file becomes a line of text. */
export function withoutFiles(messages: Message[], line: (name: string) => string): Message[] {
  return messages.map((message) => {
    if (message.role !== 'user' || typeof message.content === 'string') return message;
    const content = message.content.map((part) => {
      if (part.type === 'text') return part;
      const name = (part.type === 'file' && part.filename) || part.mediaType || 'image';
      return { type: 'text' as const, text: line(name) };
    });
    return { ...message, content };
  });
}
