import { useEffect, useState } from 'react';
import type { Channel } from '../model.ts';
import { readPermalink } from './permalink.ts';
import type { Feed } from './use-feed.ts';

export interface PageLocation {
  channel: string;
  /** The App Home tab of the DM. */
  home?: boolean;
  thread?: string;
  /** When the person opened the thread. One that opens by itself must not take the cursor from what they are typing. */
  openedAt?: number;
  /** The message that a link led to. */
  linked?: string;
}

interface Navigation {
  place: PageLocation;
  channel: Channel | undefined;
  go(place: PageLocation): void;
  /** Call on sending: the thread of what is sent opens once Errand answers in it. */
  expectAnswer(): void;
}

const PLACE_KEY = 'place';

export function usePlace(feed: Feed): Navigation {
  const { me, channels, messages, botUserId } = feed;
  const [place, setPlace] = useState<PageLocation>(() => placeOfLink(location.href, feed) ?? keptPlace(feed));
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
    setPlace((current) => ({ channel: current.channel, thread: answered }));
    setSentAfter(undefined);
  }, [answered]);

  useEffect(() => {
    const { channel, home, thread } = place;
    sessionStorage.setItem(PLACE_KEY, JSON.stringify({ channel, home, thread }));
    // A reload must not go back to the link that the page was opened by.
    if (location.pathname !== '/') history.replaceState(null, '', '/');
  }, [place]);

  useEffect(() => {
    function follow(event: MouseEvent): void {
      const link = event.target instanceof Element ? event.target.closest('a') : null;
      const wantsTab = event.ctrlKey || event.metaKey || event.shiftKey;
      const linked = link && !wantsTab && placeOfLink(link.href, feed);
      if (!linked) return;
      event.preventDefault();
      setSentAfter(undefined);
      setPlace(linked);
    }
    document.addEventListener('click', follow);
    return () => document.removeEventListener('click', follow);
  }, [feed]);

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

function placeOfLink(address: string, { channels, messages }: Feed): PageLocation | undefined {
  const link = readPermalink(address, channels);
  if (!link) return undefined;
  const { channel, ts, threadTs } = link;
  const thread = threadTs ?? messages.find((message) => message.ts === ts)?.thread_ts ?? ts;
  return { channel, thread, linked: ts, openedAt: performance.now() };
}

/** Where the tab was before a reload or a change of person, if this person can be there. Otherwise their DM. */
function keptPlace({ me, channels }: Feed): PageLocation {
  const kept = JSON.parse(sessionStorage.getItem(PLACE_KEY) ?? 'null') as PageLocation | null;
  const open = channels.filter(({ dmWith }) => !dmWith || dmWith === me.id);
  if (kept && open.some(({ id }) => id === kept.channel)) return kept;
  return { channel: open.find(({ dmWith }) => dmWith)?.id ?? '' };
}
