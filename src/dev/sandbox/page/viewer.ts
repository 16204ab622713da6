import { createContext, use } from 'react';
import type { PageAction } from '../page-protocol.ts';
import type { Feed } from './use-feed.ts';

export interface Viewer extends Feed {
  /** Does something as this person. Resolves to what went wrong, in words, if anything did. */
  act(action: PageAction): Promise<string | undefined>;
}

export const ViewerContext = createContext<Viewer | undefined>(undefined);

export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error('useViewer needs a ViewerContext above it.');
  return viewer;
}

export function nameOf(user: string, { people, botUserId }: Feed): string {
  const person = people.find((each) => each.id === user);
  return user === botUserId ? 'Errand' : (person?.displayName ?? person?.name ?? user);
}
