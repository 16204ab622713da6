import { issueResponseUrl, respond } from '../api/responses.ts';
import { toWireText } from '../content/typed-text.ts';
import { APP } from '../identity.ts';
import { type Delivery, SHORTCUTS } from '../model.ts';
import { isOutsider } from '../state/roster.ts';
import { wireMessage } from '../wire.ts';
import type { Workspace } from '../workspace.ts';
import { interact, obeyAck, sendOnce } from './interaction.ts';

export interface Command {
  user: string;
  channel: string;
  command: string;
  text: string;
  /** Typing a command in a thread is refused, as in Slack. */
  threadTs?: string;
  raw?: boolean;
}

export interface Shortcut {
  user: string;
  channel: string;
  ts: string;
  callbackId: string;
}

export async function runCommand(typed: Command, workspace: Workspace): Promise<Delivery> {
  const { roster, triggers } = workspace;
  const person = roster.person(typed.user);
  if (!workspace.commands.has(typed.command) || isOutsider(person)) return { acked: false, error: 'unknown_command' };
  if (typed.threadTs) return { acked: false, error: 'not_supported_in_threads' };
  const channel = roster.enter(person.id, typed.channel);
  const target = { user: person.id, channel: channel.id };
  const payload = {
    api_app_id: APP.id,
    team_id: APP.teamId,
    team_domain: APP.teamDomain,
    is_enterprise_install: 'false',
    channel_id: channel.id,
    channel_name: channel.private && !channel.groupDm && !channel.id.startsWith('D') ? 'privategroup' : channel.name,
    user_id: person.id,
    user_name: person.name,
    command: typed.command,
    text: typed.raw ? typed.text : toWireText(typed.text, roster, 'command'),
    response_url: issueResponseUrl(target, workspace),
    trigger_id: triggers.issue(person.id),
  };
  return obeyAck(await sendOnce({ type: 'slash_commands', payload }, workspace), (ack) => {
    if (ack.text || ack.blocks) respond(target, ack, workspace);
  });
}

export function runShortcut({ user, channel, ts, callbackId }: Shortcut, workspace: Workspace): Promise<Delivery> {
  const { roster, history, baseUrl } = workspace;
  const message = history.find(channel, ts);
  if (!message) throw new Error(`There is no message ${ts} in ${channel}.`);
  if (!SHORTCUTS.some((each) => each.callbackId === callbackId)) throw new Error(`There is no shortcut ${callbackId}.`);
  const fields = {
    type: 'message_action',
    callback_id: callbackId,
    action_ts: history.nextTs(),
    channel: { id: channel, name: roster.channel(channel).name },
    message_ts: ts,
    message: wireMessage(message, baseUrl),
    response_url: issueResponseUrl({ user, channel }, workspace),
  };
  return interact(user, fields, workspace);
}
