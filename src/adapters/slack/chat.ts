import type { WebClient } from '@slack/web-api';
import { type Clock, systemClock } from '../../core/clock.ts';
import type { Chat, ThreadReading } from '../../core/types/chat.ts';
import type { ProfileSource } from '../../core/types/person.ts';
import type { Upload } from '../../core/types/request.ts';
import { SlackBusy } from '../../core/types/slack-busy.ts';
import { messageOf } from '../../lib/errors.ts';
import { errorCode } from './api.ts';
import { Pauses } from './outbox/pauses.ts';
import { Patience } from './patience.ts';
import { Profiles } from './profiles.ts';
import { SharedReads } from './reads.ts';

const DOWNLOAD_TIMEOUT_MS = 60_000;
const THREAD_PAGE = 200;
const MAX_THREAD_PAGES = 5;

export function createChat(client: WebClient, clock: Clock = systemClock): Chat & ProfileSource {
  const pauses = new Pauses();
  const patience = new Patience();
  const reads = new SharedReads(pauses, patience);
  const profiles = new Profiles(client, clock);

  async function* memberPages(channel: string): AsyncGenerator<string[]> {
    let cursor: string | undefined;
    do {
      const query = { channel, cursor, limit: 1000 };
      const page = await reads.read('conversations.members', `${channel} ${cursor}`, () =>
        client.conversations.members(query),
      );
      yield page?.members ?? [];
      cursor = page?.response_metadata?.next_cursor;
    } while (cursor);
  }

  return {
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
      const found = await reads.read('conversations.info', channel, () => client.conversations.info({ channel }));
      return found?.channel?.is_member === true;
    },
    async quote(channel, ts) {
      const subject = `${channel} ${ts}`;
      const [thread, found] = await Promise.all([
        reads.read('conversations.replies', subject, () => client.conversations.replies({ channel, ts, limit: 1 })),
        reads.read('chat.getPermalink', subject, () => client.chat.getPermalink({ channel, message_ts: ts })),
      ]);
      if (!found) throw new Error('Slack gives no link to that message. It may have been deleted.');
      return {
        text: thread?.messages?.find((message) => message.ts === ts)?.text ?? null,
        link: found.permalink ?? '',
      };
    },
    thread: (channel, ts, latest) => readThread(client, pauses, { channel, ts, latest }),
    download: (file, maxBytes) => download(client, file, maxBytes),
    stream: (file, timeoutMs) => stream(client, file, timeoutMs),
  };
}

/** Slack may allow an app one call a minute, of 15 messages. Whatever it gave before refusing is kept. */
async function readThread(
  client: WebClient,
  pauses: Pauses,
  range: { channel: string; ts: string; latest?: string },
): Promise<ThreadReading> {
  // The first message heads every page.
  const byTs = new Map<string, ThreadReading['messages'][number]>();
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_THREAD_PAGES; pages++) {
    const ask = () => client.conversations.replies({ ...range, cursor, limit: THREAD_PAGE });
    const page = await pauses.call('conversations.replies', ask).catch(() => null);
    if (!page) break;
    for (const { ts = '', user, bot_id, text, attachments = [], files = [] } of page.messages ?? []) {
      // Alerts from other apps often have all their words in attachments.
      const attached = attachments.map((one) => [one.title, one.text].filter(Boolean).join('\n') || one.fallback);
      const lines = [text, ...attached, ...files.map(({ name }) => `[file: ${name}]`)];
      byTs.set(ts, { ts, author: user ?? bot_id ?? '', text: lines.filter(Boolean).join('\n') });
    }
    cursor = page.response_metadata?.next_cursor;
    if (!cursor) return { messages: [...byTs.values()], complete: true };
  }
  return { messages: [...byTs.values()], complete: false };
}

async function download(client: WebClient, file: Upload, maxBytes: number): Promise<Uint8Array | null> {
  if (file.size > maxBytes) return null;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream(client, file)) {
    size += chunk.length;
    if (size > maxBytes) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function* stream(client: WebClient, file: Upload, timeoutMs = DOWNLOAD_TIMEOUT_MS): AsyncGenerator<Uint8Array> {
  const url = new URL(file.url ?? (await client.files.info({ file: file.id })).file?.url_private ?? '');
  // A file shared from another service has that service's address, which must not get the token.
  const apiHost = new URL(client.slackApiUrl).hostname;
  if (url.hostname !== apiHost && !/\.slack(?:-gov)?\.com$/.test(url.hostname)) {
    throw new Error(`${file.name} is not stored in Slack. Upload the file itself.`);
  }
  const response = await fetch(url, {
    headers: { authorization: `Bearer ${client.token}` },
    signal: AbortSignal.timeout(timeoutMs),
  });
  if (!response.ok || !response.body) throw new Error(`Slack answered ${response.status} for ${file.name}.`);
  yield* response.body;
}
