import type { ReactNode } from 'react';
import type { Channel } from '../model.ts';
import { Avatar } from './chat/avatar.tsx';
import { IconButton } from './icon.tsx';
import { TroubleSwitches } from './trouble-switches.tsx';
import type { Unread } from './use-unread.ts';
import { nameOf, useViewer } from './viewer.ts';

interface SidebarProps {
  current: string;
  unread: Unread;
  onOpen(channel: string): void;
  onChoosePerson(person: string): void;
  onClose(): void;
}

export function Sidebar({ current, unread, onOpen, onChoosePerson, onClose }: SidebarProps): ReactNode {
  const viewer = useViewer();
  const { me, people, channels, botUserId } = viewer;

  function link(channel: Channel): ReactNode {
    const count = unread.inChannel(channel.id);
    return (
      <button
        type="button"
        key={channel.id}
        className="channel-link"
        aria-current={channel.id === current}
        data-unread={count > 0}
        onClick={() => onOpen(channel.id)}
      >
        {channel.dmWith ? <Avatar user={botUserId} /> : <span aria-hidden="true">#</span>}
        {channel.dmWith ? 'Errand' : channel.name}
        {count > 0 && (
          <span className="badge" role="img" aria-label={`${count} unread`}>
            {count}
          </span>
        )}
      </button>
    );
  }

  return (
    <aside className="sidebar">
      <header>
        <h1>Errand sandbox</h1>
        <IconButton icon="close" label="Close the menu" className="narrow-only" onClick={onClose} />
      </header>
      <div className="person">
        <Avatar user={me.id} />
        <div>
          <select aria-label="Person" value={me.id} onChange={(event) => onChoosePerson(event.target.value)}>
            {people.map(({ id }) => (
              <option key={id} value={id}>
                {nameOf(id, viewer)}
              </option>
            ))}
          </select>
          <small>{[`@${me.name}`, me.tz].filter(Boolean).join(' · ')}</small>
        </div>
      </div>
      <nav aria-label="Conversations">
        <h2>Apps</h2>
        {channels.filter((channel) => channel.dmWith).map(link)}
        <h2>Channels</h2>
        {channels.filter((channel) => !channel.dmWith).map(link)}
      </nav>
      <TroubleSwitches />
      <small>A local stand-in for Slack.</small>
    </aside>
  );
}
