import { decodeSlackText } from '../../../lib/text/slack-entities.ts';
import { knownPeople } from '../../access/people-store.ts';
import type { Db } from '../../database/schema.ts';
import type { Chat, ChatMessage } from '../../types/chat.ts';
import type { Quoted } from '../../types/request.ts';

const TOKEN = /<([@#])([A-Z]\w+)(?:\|([^<>]*))?>/g;
const LINK = /<((?:https?|mailto):[^\s<>|]+)(?:\|([^<>]*))?>/g;
const CROWD = /<!(here|channel|everyone|subteam\^\w+)(?:\|@?([^<>]*))?>/g;
const MAX_NAME_LENGTH = 40;

/** People's and channels' names, by id. */
export type Names = ReadonlyMap<string, string>;

/** Slack is asked only about those whom neither a token's label nor Errand's own rows name, and only for `waitMs`. */
export async function findNames(
  { db, chat, workspace }: { db: Db; chat: Chat; workspace: string },
  texts: string[],
  waitMs: number,
): Promise<Names> {
  const tokens = texts.flatMap((text) => [...text.matchAll(TOKEN)]);
  const ids = [...new Set(tokens.flatMap(([, , id = '', label]) => (label ? [] : id)))];
  if (ids.length === 0) return new Map();
  const known = new Map((await knownPeople(db, workspace, ids)).map(({ id, name }) => [id, name]));
  const others = ids.filter((id) => /^[UWCG]/.test(id) && (known.get(id) ?? id) === id);
  return new Map([...known, ...(await chat.names(others, waitMs))]);
}

/** Everything in a message that may need a name. */
export function textsIn({ author, text, quoted }: Pick<ChatMessage, 'author' | 'text' | 'quoted'>): string[] {
  return [`<@${author}>`, text, ...quoted.flatMap((one) => [sourceOf(one), one.text])];
}

/** `Ada (U1)`. Anyone can take any name, so the id stays, and a name is too short and plain to carry a message. */
export function nameOf(id: string, name: string | undefined): string {
  const plain = name?.replace(/[^\p{L}\p{M}\p{N}.'_-]+/gu, ' ').trim();
  return plain && plain !== id ? `${[...plain].slice(0, MAX_NAME_LENGTH).join('')} (${id})` : id;
}

/** Mentions as `@Ada (U1)`, and channels as `#team (C1)`. */
export function withNames(text: string, names: Names): string {
  return text.replace(TOKEN, (_token, sign: string, id: string, label?: string) => {
    return sign + nameOf(id, names.get(id) ?? label);
  });
}

/** A text as Slack sent it, made into what a person reads. */
export function readable(wireText: string, names: Names): string {
  return decodeSlackText(
    withNames(wireText, names)
      .replace(CROWD, (_token, crowd: string, label?: string) => `@${label || crowd}`)
      .replace(LINK, (_token, url: string, label?: string) => {
        if (!label) return url;
        return url.endsWith(label) ? (url.startsWith('http') ? url : label) : `${label} (${url})`;
      }),
  );
}

/** What a quoted thing is, such as `forwarded message from Ada in <#C1>`. */
export function sourceOf({ kind, author, channel }: Quoted): string {
  if (kind !== 'message') return kind === 'table' ? 'table' : 'attachment';
  return ['forwarded message', author && `from ${author}`, channel && `in <#${channel}>`].filter(Boolean).join(' ');
}
