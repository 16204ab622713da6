import { useEffect, useState } from 'react';
import type { SandboxMessage } from '../model.ts';
import type { Feed } from './use-feed.ts';

export interface Unread {
  inChannel(channel: string): number;
  inThread(replies: SandboxMessage[]): boolean;
}

/** Remembers, in this browser, the last message that the person saw in each channel and thread. */
export function useUnread({ me, messages }: Feed, open: { channel?: string; thread?: string }): Unread {
  const key = `read:${me.id}`;
  const [marks, setMarks] = useState<Record<string, string>>(() => JSON.parse(localStorage.getItem(key) ?? '{}'));
  const { channel, thread } = open;
  const lastInChannel = messages.findLast((message) => message.channel === channel)?.ts;
  const lastInThread = messages.findLast((message) => message.thread_ts === thread)?.ts;

  useEffect(() => {
    if (channel && lastInChannel) setMarks((old) => ({ ...old, [channel]: lastInChannel }));
    if (thread && lastInThread) setMarks((old) => ({ ...old, [thread]: lastInThread }));
  }, [channel, thread, lastInChannel, lastInThread]);

  useEffect(() => localStorage.setItem(key, JSON.stringify(marks)), [key, marks]);

  const isNew = (message: SandboxMessage, place = ''): boolean =>
    place !== channel && place !== thread && message.user !== me.id && Number(message.ts) > Number(marks[place] ?? 0);

  return {
    inChannel: (id) => messages.filter((message) => message.channel === id && isNew(message, id)).length,
    inThread: (replies) => replies.some((reply) => isNew(reply, reply.thread_ts)),
  };
}
