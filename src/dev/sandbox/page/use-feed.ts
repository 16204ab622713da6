import { useEffect, useState } from 'react';
import type { SandboxMessage } from '../model.ts';
import type { PageUpdate } from '../page-protocol.ts';

export interface Feed extends Omit<PageUpdate, 'changed' | 'removed'> {
  messages: SandboxMessage[];
  /** False while the sandbox itself cannot be reached. */
  online: boolean;
}

/** The workspace as a person sees it, kept up to date. */
export function useFeed(user: string): Feed | undefined {
  const [feed, setFeed] = useState<Feed & { askedAs: string }>();

  useEffect(() => {
    const messages = new Map<string, SandboxMessage>();
    const source = new EventSource(`/page/feed?user=${encodeURIComponent(user)}`);
    source.onopen = () => messages.clear();
    source.onerror = () => setFeed((last) => last && { ...last, online: false });
    source.onmessage = (event: MessageEvent<string>) => {
      const { changed, removed, ...rest } = JSON.parse(event.data) as PageUpdate;
      for (const message of changed) messages.set(message.ts, message);
      for (const ts of removed) messages.delete(ts);
      setFeed({ ...rest, messages: [...messages.values()], online: true, askedAs: user });
    };
    return () => source.close();
  }, [user]);

  // The last person's page would take what is typed for the next.
  return feed?.askedAs === user ? feed : undefined;
}
