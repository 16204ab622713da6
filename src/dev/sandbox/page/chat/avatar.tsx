import type { ReactNode } from 'react';
import { nameOf, useViewer } from '../viewer.ts';

const COLOURS = ['#3d63c9', '#c2453f', '#a86a12', '#7a4cc0', '#287a99'];

export function Avatar({ user }: { user: string }): ReactNode {
  const viewer = useViewer();
  if (user === viewer.botUserId) return <img className="avatar" src="/icon.svg" alt="" />;
  const background = COLOURS[viewer.people.findIndex((person) => person.id === user) % COLOURS.length];
  return (
    <span className="avatar" style={{ background }} aria-hidden="true">
      {[...nameOf(user, viewer)][0]?.toUpperCase()}
    </span>
  );
}
