import { APP } from '../identity.ts';
import type { SandboxMessage } from '../model.ts';
import { SlackError } from '../slack-error.ts';
import { kindOf } from '../state/installation.ts';
import { type Wire, wireMessage } from '../wire.ts';
import type { Workspace } from '../workspace.ts';
import { type Args, joinedChannel, knownChannel, type Method, optional, required } from './arguments.ts';

const DEFAULT_PAGE_SIZE = 100;
const MAX_PAGE_SIZE = 1000;

export const conversationMethods: Record<string, Method> = {
  'conversations.open': (args, { roster }) => {
    const person = roster.people.get(required(args, 'users'));
    if (!person) throw new SlackError('user_not_found');
    if (person.deactivated) throw new SlackError('user_disabled');
    return { channel: { id: roster.dmChannel(person.id).id } };
  },

  'conversations.info': (args, { roster, installation }) => {
    const channel = knownChannel(roster, required(args, 'channel'));
    const { id, name, dmWith, groupDm = false, botIsMember } = channel;
    installation.require(`${kindOf(channel)}:read`);
    const kind = dmWith
      ? { is_im: true, user: dmWith }
      : {
          is_im: false,
          is_channel: true,
          is_mpim: groupDm,
          name,
          is_private: channel.private ?? false,
          is_member: botIsMember,
        };
    return { channel: { id, ...kind, is_archived: false, is_ext_shared: roster.isSharedOutside(channel) } };
  },

  'users.conversations': (args, { roster }) => {
    const withPrivate = optional(args, 'types')?.includes('private_channel');
    const joined = roster.channels
      .all()
      .filter((one) => one.botIsMember && !one.dmWith && !one.groupDm && (withPrivate || !one.private));
    const { items, response_metadata } = page(joined, ({ id }) => id, args);
    return { channels: items.map(({ id, name }) => ({ id, name })), response_metadata };
  },

  'conversations.members': (args, { roster, installation }) => {
    const channel = knownChannel(roster, required(args, 'channel'));
    installation.require(`${kindOf(channel)}:read`);
    const { members, botIsMember } = channel;
    const { items, response_metadata } = page(botIsMember ? [...members, APP.botUserId] : members, String, args);
    return { members: items, response_metadata };
  },

  'conversations.history': (args, workspace) => {
    const all = lastingMessages(args, workspace);
    const newestFirst = all.filter((message) => !message.thread_ts && isInRange(message, args)).reverse();
    const { items, ...paging } = page(newestFirst, (message) => message.ts, args);
    return { messages: describe(items, all, args, workspace.baseUrl), ...paging };
  },

  'conversations.replies': (args, workspace) => {
    const all = lastingMessages(args, workspace);
    const ts = required(args, 'ts');
    const first = all.find((message) => message.ts === ts);
    if (!first) throw new SlackError('thread_not_found');
    const replies = all.filter((message) => message.thread_ts === ts && isInRange(message, args));
    const { items, ...paging } = page(replies, (message) => message.ts, args);
    // The thread's first message heads every page, whatever range was asked for.
    return { messages: describe([first, ...items], all, args, workspace.baseUrl), ...paging };
  },
};

function lastingMessages(args: Args, { roster, history, installation }: Workspace): SandboxMessage[] {
  const channel = joinedChannel(roster, required(args, 'channel'));
  installation.require(`${kindOf(channel)}:history`);
  return history.list({ channel: channel.id }).filter((message) => !message.ephemeralTo);
}

function isInRange(message: SandboxMessage, args: Args): boolean {
  const ts = Number(message.ts);
  const oldest = Number(optional(args, 'oldest') ?? 0);
  const latest = Number(optional(args, 'latest') ?? Number.POSITIVE_INFINITY);
  if (Number.isNaN(oldest)) throw new SlackError('invalid_ts_oldest');
  if (Number.isNaN(latest)) throw new SlackError('invalid_ts_latest');
  return args.inclusive ? ts >= oldest && ts <= latest : ts > oldest && ts < latest;
}

function describe(messages: SandboxMessage[], all: SandboxMessage[], args: Args, baseUrl: string): Wire[] {
  const threads = Map.groupBy(all, (message) => message.thread_ts);
  return messages.map((message) => {
    const replies = threads.get(message.ts);
    return {
      ...wireMessage(message, baseUrl),
      ...(message.metadata && !args.include_all_metadata && { metadata: { event_type: message.metadata.event_type } }),
      ...(replies && { thread_ts: message.ts, reply_count: replies.length, latest_reply: replies.at(-1)?.ts }),
    };
  });
}

interface Page<Item> {
  items: Item[];
  has_more: boolean;
  response_metadata: { next_cursor: string };
}

/** A cursor names the next item rather than its position, so that new messages do not shift the pages. */
export function page<Item>(all: Item[], keyOf: (item: Item) => string, args: Args): Page<Item> {
  const cursorOf = (item: Item): string => Buffer.from(keyOf(item)).toString('base64');
  const cursor = optional(args, 'cursor');
  const start = cursor ? all.findIndex((item) => cursorOf(item) === cursor) : 0;
  if (start < 0) throw new SlackError('invalid_cursor');
  const limit = Math.floor(Number(args.limit));
  const end = start + (limit > 0 ? Math.min(limit, MAX_PAGE_SIZE) : DEFAULT_PAGE_SIZE);
  const next = all[end];
  return {
    items: all.slice(start, end),
    has_more: next !== undefined,
    response_metadata: { next_cursor: next === undefined ? '' : cursorOf(next) },
  };
}
