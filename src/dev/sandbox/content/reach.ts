import type { Block } from './block-types.ts';
import { BARE_NAME, BROADCASTS, type Directory } from './typed-text.ts';

const MENTION_TOKEN = /<(?:@(\w+)|!(here|channel|everyone)|!subteam\^(\w+))(?:\|[^<>]*)?>/g;

export interface Reach {
  /** User and group ids, and `here`, `channel` or `everyone`. */
  mentions: string[];
  hasLink: boolean;
}

/** Whom a message's content mentions and whether it links anywhere, counting what Slack parses unasked. */
export function reachOf(content: { text: string; blocks?: Block[] }, directory: Directory, linkNames = false): Reach {
  const mentions = new Set<string>();
  let hasLink = false;

  function scan(text: string, parse: { names: boolean; urls: boolean }): void {
    for (const [, user, broadcast, group] of text.matchAll(MENTION_TOKEN))
      mentions.add(`${user ?? broadcast ?? group}`);
    hasLink ||= (parse.urls ? /https?:\/\// : /<https?:\/\//).test(text);
    if (!parse.names) return;
    for (const [, sign, name = ''] of text.replace(/<[^<>]*>/g, ' ').matchAll(BARE_NAME)) {
      const target = BROADCASTS.includes(name) ? name : directory.userIdByName(name.toLowerCase());
      if (sign === '@' && target) mentions.add(target);
    }
  }

  function walk(node: unknown): void {
    if (typeof node !== 'object' || node === null) return;
    const { type, text, verbatim, user_id, usergroup_id, range } = node as Record<string, unknown>;
    if (type === 'mrkdwn' || type === 'markdown') scan(String(text), { names: !verbatim, urls: !verbatim });
    if (type === 'user' || type === 'usergroup' || type === 'broadcast') {
      mentions.add(String(user_id ?? usergroup_id ?? range));
    }
    hasLink ||= type === 'link';
    Object.values(node).forEach(walk);
  }

  scan(content.text, { names: linkNames, urls: true });
  walk(content.blocks);
  return { mentions: [...mentions], hasLink };
}
