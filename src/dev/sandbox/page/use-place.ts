import { useEffect, useState } from 'react';
import type { Channel } from '../model.ts';
import type { Feed } from './use-feed.ts';

export interface PageLocation {
  channel: string;
  /** The App Home tab of the DM. */
  home?: boolean;
  thread?: string;
}

interface Navigation {
  place: PageLocation;
  channel: Channel | undefined;
  go(place: PageLocation): void;
  /** Call on sending: the thread of what is sent opens once Errand answers in it. */
  expectAnswer(): void;
}

export function usePlace({ me, channels, messages, botUserId }: Feed): Navigation {
  const dm = channels.find((channel) => channel.dmWith === me.id);
  const [place, setPlace] = useState<PageLocation>(() => placeOfPermalink(channels) ?? { channel: dm?.id ?? '' });
  const [sentAfter, setSentAfter] = useState<number>();

  // A command leaves no message of the person's, so a thread that Errand starts counts as the answer too.
  const startedSince = messages.filter(
    ({ ts, channel, user }) =>
      sentAfter !== undefined &&
      Number(ts) > sentAfter &&
      channel === place.channel &&
      [me.id, botUserId].includes(user),
  );
  const answered = startedSince.find(
    (reply) => reply.bot_id && startedSince.some((root) => root.ts === reply.thread_ts),
  )?.thread_ts;

  useEffect(() => {
    if (!answered) return;
    setPlace((current) => ({ ...current, thread: answered }));
    setSentAfter(undefined);
  }, [answered]);

  return {
    place,
    channel: channels.find((channel) => channel.id === place.channel),
    go: (next) => {
      setSentAfter(undefined);
      setPlace(next);
    },
    expectAnswer: () => setSentAfter(Number(messages.at(-1)?.ts ?? 0)),
  };
}

function placeOfPermalink(channels: Channel[]): PageLocation | undefined {
  const [, channel, seconds, micros] = location.pathname.match(/^\/archives\/(\w+)\/p(\d+)(\d{6})$/) ?? [];
  if (!channel || !channels.some((each) => each.id === channel)) return undefined;
  return { channel, thread: new URLSearchParams(location.search).get('thread_ts') ?? `${seconds}.${micros}` };
}
