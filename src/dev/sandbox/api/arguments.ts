import { isRecord, parseJson } from '../json.ts';
import type { Channel } from '../model.ts';
import { SlackError } from '../slack-error.ts';
import type { Roster } from '../state/roster.ts';
import type { Wire } from '../wire.ts';
import type { Workspace } from '../workspace.ts';

export type Args = Record<string, unknown>;
export type Method = (args: Args, workspace: Workspace) => Wire;

const STRUCTURED = ['blocks', 'metadata', 'view', 'files'];
const FLAGS = ['unfurl_links', 'unfurl_media', 'link_names', 'inclusive', 'include_all_metadata', 'include_locale'];

/** A form and a JSON body come out alike: blocks as arrays, flags as booleans. */
export function decodeArguments(query: URLSearchParams, contentType: string, body: string): Args {
  const isJson = contentType.startsWith('application/json');
  const fields = isJson ? parseJson(body || '{}') : Object.fromEntries(new URLSearchParams(body));
  if (!isRecord(fields)) throw new SlackError('invalid_json');
  const args: Args = { ...Object.fromEntries(query), ...fields };
  for (const [name, value] of Object.entries(args)) {
    if (typeof value !== 'string') continue;
    if (STRUCTURED.includes(name)) args[name] = parseJson(value) ?? value;
    if (FLAGS.includes(name)) args[name] = value === 'true' || value === '1';
  }
  return args;
}

export function optional(args: Args, name: string): string | undefined {
  const value = args[name];
  return value === undefined || value === null || value === '' ? undefined : String(value);
}

export function required(args: Args, name: string): string {
  const value = optional(args, name);
  if (value === undefined) throw new SlackError('invalid_arguments', [`[ERROR] missing required field: ${name}`]);
  return value;
}

/** A private channel that the bot is not in does not exist for it. */
export function knownChannel(roster: Roster, id: string): Channel {
  const channel = roster.channels.get(id);
  if (!channel || (channel.private && !channel.botIsMember)) throw new SlackError('channel_not_found');
  return channel;
}

export function joinedChannel(roster: Roster, id: string): Channel {
  const channel = knownChannel(roster, id);
  if (!channel.botIsMember) throw new SlackError('not_in_channel');
  return channel;
}
