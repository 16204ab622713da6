/** Slack's agent features: the status of a thread, and streamed messages. */
import { APP } from '../identity.ts';
import { type SandboxMessage, SESSION_STATUSES, type SessionStatus } from '../model.ts';
import { SlackError } from '../slack-error.ts';
import { wireMessage } from '../wire.ts';
import type { Workspace } from '../workspace.ts';
import { type Args, joinedChannel, type Method, optional, required } from './arguments.ts';
import { contentOf } from './bot-messages.ts';

const MAX_MARKDOWN = 12_000;

export const agentMethods: Record<string, Method> = {
  'agents.sessions.setStatus': (args, workspace) => {
    const status = statusOf(required(args, 'status'));
    const root = threadRoot(required(args, 'channel_id'), args, workspace);
    workspace.history.mark(root, { agentStatus: status });
    return { status };
  },

  'chat.startStream': (args, workspace) => {
    const { channel, ts: thread_ts } = threadRoot(required(args, 'channel'), args, workspace);
    if (!workspace.roster.channel(channel).dmWith) {
      if (!optional(args, 'recipient_user_id')) throw new SlackError('missing_recipient_user_id');
      if (!optional(args, 'recipient_team_id')) throw new SlackError('missing_recipient_team_id');
    }
    if (args.metadata !== undefined) throw new SlackError('invalid_arguments', ['[ERROR] unknown field: metadata']);
    const content = streamed(optional(args, 'markdown_text') ?? '');
    const author = { user: APP.botUserId, bot_id: APP.botId };
    const message = workspace.history.add({ channel, thread_ts, ...author, ...content, stream: 'in_progress' });
    void workspace.events.posted(message);
    return { channel, ts: message.ts };
  },

  'chat.appendStream': (args, workspace) => {
    const open = openStream(args, workspace);
    workspace.history.revise(open, streamed(open.text + required(args, 'markdown_text')));
    return { channel: open.channel, ts: open.ts };
  },

  'chat.stopStream': (args, workspace) => {
    const { history, events, baseUrl } = workspace;
    const open = openStream(args, workspace);
    const agentStatus = statusOf(optional(args, 'session_status') ?? 'active');
    const { text, blocks = [] } = streamed(open.text + (optional(args, 'markdown_text') ?? ''));
    const { blocks: below = [], metadata } = contentOf(args, true, workspace);
    const whole = history.revise(open, { text, blocks: [...blocks, ...below], metadata });
    const message = history.mark(whole, { stream: 'completed' });
    const root = history.get(open.thread_ts ?? '');
    if (root?.agentStatus) history.mark(root, { agentStatus });
    void events.changed(open, message);
    return { channel: open.channel, ts: open.ts, message: wireMessage(message, baseUrl) };
  },
};

function requireAgentFeatures({ trouble }: Workspace): void {
  if (trouble.noAgentFeatures) throw new SlackError('feature_disabled');
}

function statusOf(given: string): SessionStatus {
  const status = SESSION_STATUSES.find((known) => known === given);
  if (!status) throw new SlackError('invalid_arguments', [`[ERROR] unknown status: ${given}`]);
  return status;
}

function threadRoot(channel: string, args: Args, workspace: Workspace): SandboxMessage {
  const { roster, history } = workspace;
  requireAgentFeatures(workspace);
  const root = history.get(history.threadOf(joinedChannel(roster, channel).id, required(args, 'thread_ts')) ?? '');
  if (!root) throw new SlackError('thread_not_found');
  return root;
}

function openStream(args: Args, workspace: Workspace): SandboxMessage {
  requireAgentFeatures(workspace);
  const message = workspace.history.find(required(args, 'channel'), required(args, 'ts'));
  if (!message) throw new SlackError('message_not_found');
  if (!workspace.history.isStreaming(message)) throw new SlackError('message_not_in_streaming_state');
  return message;
}

function streamed(text: string): Pick<SandboxMessage, 'text' | 'blocks'> {
  if (text.length > MAX_MARKDOWN) throw new SlackError('msg_too_long');
  return { text, blocks: text ? [{ type: 'markdown', block_id: 'stream', text }] : undefined };
}
