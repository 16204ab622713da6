import { type ReactNode, useCallback, useState } from 'react';
import type { PageAction } from '../page-protocol.ts';
import { sendAction } from './send-action.ts';
import { Shell } from './shell.tsx';
import { useFeed } from './use-feed.ts';
import { ViewerContext } from './viewer.ts';

export function App(): ReactNode {
  const [chosen, setChosen] = useState(() => localStorage.getItem('person') ?? '');
  const feed = useFeed(chosen);
  const user = feed?.me.id ?? '';
  const act = useCallback((action: PageAction) => sendAction(user, action), [user]);

  function choose(person: string): void {
    localStorage.setItem('person', person);
    setChosen(person);
  }

  if (!feed) return <p className="empty">Opening the sandbox…</p>;
  return (
    <ViewerContext value={{ ...feed, act }}>
      <Shell key={user} onChoosePerson={choose} />
    </ViewerContext>
  );
}
