import type { Chat } from '../../src/core/types/chat.ts';
import { ToolRefusal } from '../../src/lib/errors.ts';
import type { ReadArguments } from './contract/tools.ts';

const LINK = /\/archives\/([CGD][A-Z\d]+)(?:\/p(\d+)(\d{6}))?/;
const THREAD = /[?&;]thread_ts=(\d+\.\d{6})/;
/** Bare, in Slack's token, or as a context shows it: `#team (C1)`. A channel's name has no capitals. */
const ID = /^#?([CGD][A-Z\d]{4,})$|^<#([CGD][A-Z\d]+)[|>]|\(([CGD][A-Z\d]+)\)$/;

export interface Target {
  /** Null if no channel that Errand is in has the name. */
  channel: string | null;
  ts?: string;
  threadTs?: string;
}

/** A link is only taken apart, and never fetched. */
export async function findTarget(chat: Chat, args: Pick<ReadArguments, 'channel' | 'link'>): Promise<Target> {
  const given = args.link?.trim() || args.channel?.trim();
  if (!given) throw new ToolRefusal('bad_argument', 'Give a channel or a link.');
  const [, channel, seconds, micros] = LINK.exec(given) ?? [];
  if (channel) return { channel, ts: seconds && `${seconds}.${micros}`, threadTs: THREAD.exec(given)?.[1] };
  if (args.link?.trim()) {
    throw new ToolRefusal('bad_argument', 'That is no link to a Slack message. One has /archives/ in it.');
  }
  const id = ID.exec(given)?.slice(1).find(Boolean);
  return { channel: id ?? (await chat.channelNamed(given.replace(/^#/, '').toLowerCase())) };
}
