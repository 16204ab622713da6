import type { ReactNode } from 'react';
import type { Channel } from '../../model.ts';
import { IconButton } from '../icon.tsx';
import type { PageLocation } from '../use-place.ts';

interface ChannelHeaderProps {
  channel: Channel;
  place: PageLocation;
  onGo(place: PageLocation): void;
  onMenu(): void;
}

export function ChannelHeader({ channel, place, onGo, onMenu }: ChannelHeaderProps): ReactNode {
  const tab = (label: string, home: boolean): ReactNode => (
    <button
      type="button"
      role="tab"
      aria-selected={home === Boolean(place.home)}
      onClick={() => onGo({ channel: channel.id, home })}
    >
      {label}
    </button>
  );

  return (
    <header className="pane-header">
      <IconButton icon="menu" label="Menu" className="narrow-only" onClick={onMenu} />
      <h2>{channel.dmWith ? 'Errand' : `# ${channel.name}`}</h2>
      {channel.dmWith ? (
        <div role="tablist">
          {tab('Home', true)}
          {tab('Messages', false)}
        </div>
      ) : (
        <small>{channel.botIsMember ? 'Errand is in this channel' : 'Errand is not in this channel'}</small>
      )}
    </header>
  );
}
