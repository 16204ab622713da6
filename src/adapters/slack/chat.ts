import type { WebClient } from '@slack/web-api';
import { type Clock, systemClock } from '../../core/clock.ts';
import type { Chat } from '../../core/types/chat.ts';
import type { ProfileSource } from '../../core/types/person.ts';
import { SlackBusy } from '../../core/types/slack-busy.ts';
import { messageOf } from '../../lib/errors.ts';
import { errorCode, type Installation } from './api.ts';
import { createConversations, readThread } from './conversations.ts';
import { describeFile, download, stream } from './downloads.ts';
import { wordsIn } from './message-content.ts';
import { Names } from './names.ts';
import { Pauses } from './outbox/pauses.ts';
import { Patience } from './patience.ts';
import { Profiles } from './profiles.ts';
import { SharedReads } from './reads.ts';

/** A scope that is missing for a channel is a fault of the app, and says nothing of who is in it. */
const isChannel = (conversation: string): boolean => !conversation.startsWith('D');

export function createChat(
  client: WebClient,
  clock: Clock = systemClock,
  { url: workspaceUrl = 'https://slack.com/', enterprise }: Partial<Installation> = {},
): Chat & ProfileSource {
  const pauses = new Pauses();
  const patience = new Patience();
  const reads = new SharedReads(pauses, patience);
  const profiles = new Profiles(client, clock, enterprise);
  const conversations = createConversations(client, pauses);
  const names = new Names(clock, async (id) => {
    if (/^[UW]/.test(id)) return (await profiles.read(id, 'refresh'))?.name ?? null;
    // A private channel's name is itself private.
    const channel = await conversations.conversation(id);
    return channel?.isPublic ? channel.name : null;
  });

  async function* memberPages(channel: string): AsyncGenerator<string[]> {
    let cursor: string | undefined;
    do {
      const query = { channel, cursor, limit: 1000 };
      const page = await reads.read(
        'conversations.members',
        `${channel} ${cursor}`,
        () => client.conversations.members(query),
        isChannel(channel),
      );
      yield page?.members ?? [];
      cursor = page?.response_metadata?.next_cursor;
    } while (cursor);
  }

  return {
    ...conversations,
    names: (ids, waitMs) => names.of(ids, waitMs),
    linkTo(channel, { ts, threadTs }) {
      const query = threadTs ? `?thread_ts=${threadTs}&cid=${channel}` : '';
      return new URL(`archives/${channel}/p${ts.replace('.', '')}${query}`, workspaceUrl).href;
    },
    async profile(person) {
      const read = profiles.read(person, 'urgent');
      return patience.wait('users.info', read).catch((error: unknown) => {
        if (!(error instanceof SlackBusy)) throw new SlackBusy(`users.info: ${errorCode(error) ?? messageOf(error)}`);
        read.then(
          (late) => profiles.keep(person, late),
          () => {},
        );
        throw error;
      });
    },
    refreshProfile: (person) => profiles.read(person, 'refresh'),
    isLimitingProfiles: () => profiles.isLimited,
    forgetProfile: (person) => profiles.forget(person),
    async isMember(person, channel) {
      for await (const page of memberPages(channel)) if (page.includes(person)) return true;
      return false;
    },
    async members(channel) {
      const all: string[] = [];
      for await (const page of memberPages(channel)) all.push(...page);
      return all;
    },
    async groupMembers(usergroup) {
      const { users } = await pauses.call('usergroups.users.list', () => client.usergroups.users.list({ usergroup }));
      return users ?? [];
    },
    async canPost(channel) {
      const found = await reads.read(
        'conversations.info',
        channel,
        () => client.conversations.info({ channel }),
        isChannel(channel),
      );
      return found?.channel?.is_member === true || found?.channel?.is_mpim === true;
    },
    async quote(channel, ts) {
      const subject = `${channel} ${ts}`;
      const [thread, found] = await Promise.all([
        reads.read('conversations.replies', subject, () => client.conversations.replies({ channel, ts, limit: 1 })),
        reads.read('chat.getPermalink', subject, () => client.chat.getPermalink({ channel, message_ts: ts })),
      ]);
      if (!found) throw new Error('Slack gives no link to that message. It may have been deleted.');
      const message = thread?.messages?.find((one) => one.ts === ts);
      return { text: message ? wordsIn(message) : null, link: found.permalink ?? '' };
    },
    thread: (channel, ts, latest) => readThread(client, pauses, { channel, ts, latest }),
    describeFile: (file) => describeFile(client, file),
    download: (file, maxBytes) => download(client, file, maxBytes),
    stream: (file, timeoutMs) => stream(client, file, timeoutMs),
  };
}
