import type { Chat } from '../../src/core/types/chat.ts';
import { SLACK_BUSY, SlackBusy } from '../../src/core/types/slack-busy.ts';
import { ToolRefusal } from '../../src/lib/errors.ts';

/** A server makes these checks before it changes anything, so when Slack is busy the call is refused, and not in doubt. */
export function chatForServers(chat: Chat): Chat {
  const refuse = (error: unknown): never => {
    throw error instanceof SlackBusy ? new ToolRefusal(SLACK_BUSY, error.detail) : error;
  };
  return {
    ...chat,
    isMember: (person, channel) => chat.isMember(person, channel).catch(refuse),
    canPost: (channel) => chat.canPost(channel).catch(refuse),
  };
}
