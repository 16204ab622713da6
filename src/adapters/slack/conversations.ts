import { WebAPIPlatformError, type WebClient } from '@slack/web-api';
import type { ChatMessage, Conversations, ThreadReading } from '../../core/types/chat.ts';
import { waitAtMost } from '../../lib/async/deadline.ts';
import { messageOf, ToolRefusal } from '../../lib/errors.ts';
import { errorCode } from './api.ts';
import { toChatMessage } from './message-content.ts';
import { Paused, type Pauses } from './outbox/pauses.ts';

const PAGE = 200;
const MAX_PAGES = 5;
/** An answer waits for its thread, and Errand's own rows can stand in for it. */
const THREAD_WAIT_MS = 1500;
const NOT_THERE = /^(?:channel|thread|message)_not_found$|^not_in_channel$/;

export function createConversations(client: WebClient, pauses: Pauses): Conversations {
  /** Null where Slack says that the thing is not there. */
  async function ask<Answer>(method: string, request: () => Promise<Answer>): Promise<Answer | null> {
    try {
      return await pauses.call(method, request);
    } catch (error) {
      if (NOT_THERE.test(errorCode(error) ?? '')) return null;
      throw refusalFor(method, error);
    }
  }

  return {
    async conversation(id) {
      const found = (await ask('conversations.info', () => client.conversations.info({ channel: id })))?.channel;
      if (!found || found.is_im) return null;
      const { is_private, is_ext_shared, is_pending_ext_shared, is_org_shared, is_shared } = found;
      return {
        id,
        name: found.name ?? id,
        isPublic: is_private === false && !found.is_mpim,
        isShared: Boolean(is_ext_shared || is_pending_ext_shared || is_org_shared || is_shared),
        errandIsIn: found.is_member === true || found.is_mpim === true,
        ...(found.is_mpim && { isGroupDm: true }),
      };
    },
    async channelNamed(name) {
      let cursor: string | undefined;
      do {
        const query = { types: 'public_channel,private_channel', limit: 999, cursor };
        const page = await ask('users.conversations', () => client.users.conversations(query));
        const found = page?.channels?.find((channel) => channel.name === name);
        if (found?.id) return found.id;
        cursor = page?.response_metadata?.next_cursor;
      } while (cursor);
      return null;
    },
    async messages({ threadTs: ts, ...range }) {
      const page = ts
        ? await ask('conversations.replies', () => client.conversations.replies({ ...range, ts, limit: PAGE }))
        : await ask('conversations.history', () =>
            // Given only `oldest`, Slack starts from that end.
            client.conversations.history({ ...range, latest: range.latest ?? '9999999999', limit: PAGE }),
          );
      return { messages: (page?.messages ?? []).map(toChatMessage), more: page?.has_more ?? false };
    },
  };
}

function refusalFor(method: string, error: unknown): ToolRefusal {
  if (error instanceof Paused) {
    const seconds = Math.ceil(error.ms / 1000);
    return new ToolRefusal('rate_limited', `Slack is limiting how often Errand may read. Try again in ${seconds} s.`);
  }
  if (error instanceof WebAPIPlatformError && error.data.error === 'missing_scope') {
    const { needed } = error.data as { needed?: string };
    const scope = needed ? `the scope ${needed}` : `a scope that ${method} needs`;
    return new ToolRefusal('missing_scope', `Errand's Slack app lacks ${scope}. An admin can add it and reinstall.`);
  }
  return new ToolRefusal('no_answer', `Slack did not answer ${method} (${errorCode(error) ?? messageOf(error)}).`);
}

/** Slack may allow an app one call a minute, of 15 messages. Whatever it gave before refusing or dawdling is kept. */
export async function readThread(
  client: WebClient,
  pauses: Pauses,
  range: { channel: string; ts: string; latest?: string },
): Promise<ThreadReading> {
  // The first message heads every page.
  const byTs = new Map<string, ChatMessage>();
  let complete = false;
  let isWanted = true;
  async function readPages(): Promise<void> {
    let cursor: string | undefined;
    for (let pages = 0; pages < MAX_PAGES && isWanted && !complete; pages++) {
      const query = { ...range, cursor, limit: PAGE };
      const page = await pauses.call('conversations.replies', () => client.conversations.replies(query));
      for (const message of (page.messages ?? []).map(toChatMessage)) byTs.set(message.ts, message);
      cursor = page.response_metadata?.next_cursor;
      complete = !cursor;
    }
  }
  await waitAtMost(readPages(), THREAD_WAIT_MS);
  isWanted = false;
  return { messages: [...byTs.values()], complete };
}
