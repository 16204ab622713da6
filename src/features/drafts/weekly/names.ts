import type { Chat } from '../../../index.ts';

const MENTION = /<([@#!])([\w^]+)(?:\|@?([^<>]*))?>/g;
const MAX_LOOKED_UP = 20;

/** A document is read outside Slack, where a mention's id means nothing. */
export async function withNames(chat: Chat, texts: string[]): Promise<string[]> {
  const mentioned = [...texts.join('\n').matchAll(MENTION)].flatMap(([, sigil, id, label]) =>
    sigil === '@' && id && !label ? id : [],
  );
  const names = new Map<string, string | undefined>();
  for (const id of [...new Set(mentioned)].slice(0, MAX_LOOKED_UP)) names.set(id, (await chat.profile(id))?.name);
  const named = (_token: string, sigil: string, id: string, label?: string): string =>
    (sigil === '#' ? '#' : '@') + (label || names.get(id) || id);
  return texts.map((text) => text.replace(MENTION, named));
}
