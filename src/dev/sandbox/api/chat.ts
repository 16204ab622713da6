import type { SandboxMessage } from '../model.ts';
import { SlackError } from '../slack-error.ts';
import type { Roster } from '../state/roster.ts';
import { wireMessage } from '../wire.ts';
import type { Workspace } from '../workspace.ts';
import { type Args, joinedChannel, knownChannel, type Method, optional, required } from './arguments.ts';
import { deleteAsBot, postAsBot, reviseAsBot } from './bot-messages.ts';

const MAX_UPDATED_BYTES = 4000;

export const chatMethods: Record<string, Method> = {
  'chat.postMessage': (args, workspace) => {
    const channel = destination(args, workspace.roster);
    const message = postAsBot(args, { channel }, workspace);
    return { channel, ts: message.ts, message: wireMessage(message, workspace.baseUrl) };
  },

  'chat.postEphemeral': (args, workspace) => {
    const channel = destination(args, workspace.roster);
    const user = required(args, 'user');
    if (!workspace.roster.channel(channel).members.includes(user)) throw new SlackError('user_not_in_channel');
    return { message_ts: postAsBot(args, { channel, ephemeralTo: user }, workspace).ts };
  },

  'chat.update': (args, workspace) => {
    const previous = addressedMessage(args, 'ts', workspace);
    if (!previous.bot_id) throw new SlackError('cant_update_message');
    if (workspace.history.isStreaming(previous)) throw new SlackError('streaming_state_conflict');
    if (Buffer.byteLength(optional(args, 'text') ?? '') > MAX_UPDATED_BYTES) throw new SlackError('msg_too_long');
    const message = reviseAsBot(args, addressedMessage(args, 'ts', workspace), workspace);
    const { channel, ts, text } = message;
    return { channel, ts, text, message: wireMessage(message, workspace.baseUrl) };
  },

  'chat.delete': (args, workspace) => {
    const message = addressedMessage(args, 'ts', workspace);
    if (!message.bot_id) throw new SlackError('cant_delete_message');
    deleteAsBot(message, workspace);
    return { channel: message.channel, ts: message.ts };
  },

  'chat.getPermalink': (args, workspace) => {
    const { channel, ts, thread_ts } = addressedMessage(args, 'message_ts', workspace);
    const query = thread_ts ? `?thread_ts=${thread_ts}&cid=${channel}` : '';
    return { channel, permalink: `${workspace.baseUrl}archives/${channel}/p${ts.replace('.', '')}${query}` };
  },
};

/** A person's id stands for their DM when posting, but in no other method. */
function destination(args: Args, roster: Roster): string {
  const id = required(args, 'channel');
  return (roster.people.get(id) ? roster.dmChannel(id) : joinedChannel(roster, id)).id;
}

function addressedMessage(args: Args, tsField: string, { roster, history }: Workspace): SandboxMessage {
  const message = history.find(knownChannel(roster, required(args, 'channel')).id, required(args, tsField));
  if (!message) throw new SlackError('message_not_found');
  return message;
}
