import { type ReactNode, useEffect, useState } from 'react';
import { Home } from './blocks/home.tsx';
import { Modal } from './blocks/modal.tsx';
import { ChannelHeader } from './chat/channel-header.tsx';
import { Conversation } from './chat/conversation.tsx';
import { Thread } from './chat/thread.tsx';
import { Sidebar } from './sidebar.tsx';
import { usePlace } from './use-place.ts';
import { useUnread } from './use-unread.ts';
import { useViewer } from './viewer.ts';

export function Shell({ onChoosePerson }: { onChoosePerson(person: string): void }): ReactNode {
  const viewer = useViewer();
  const { act, modal, online, botConnected } = viewer;
  const { place, channel, go, expectAnswer } = usePlace(viewer);
  const unread = useUnread(viewer, place.home ? {} : place);
  const [menuOpen, setMenuOpen] = useState(false);
  const appTab = channel?.dmWith && (place.home ? 'home' : 'messages');

  useEffect(() => {
    if (appTab && botConnected) void act({ type: 'open_tab', tab: appTab });
  }, [act, appTab, botConnected]);

  return (
    <div className="shell" data-menu-open={menuOpen}>
      <Sidebar
        current={place.channel}
        unread={unread}
        onChoosePerson={onChoosePerson}
        onClose={() => setMenuOpen(false)}
        onOpen={(id) => {
          go({ channel: id });
          setMenuOpen(false);
        }}
      />
      {channel && (
        <main className="pane">
          <ChannelHeader channel={channel} place={place} onGo={go} onMenu={() => setMenuOpen(true)} />
          {!(online && botConnected) && (
            <p className="banner" role="status">
              {online ? 'Errand is not connected.' : 'The sandbox is not running. Reconnecting…'}
            </p>
          )}
          {place.home ? (
            <Home />
          ) : (
            <Conversation
              key={channel.id}
              channel={channel}
              unread={unread}
              onSend={expectAnswer}
              onOpenThread={(thread) => go({ channel: place.channel, thread, openedAt: performance.now() })}
            />
          )}
        </main>
      )}
      {place.thread && (
        <Thread
          key={place.thread}
          channel={place.channel}
          ts={place.thread}
          openedAt={place.openedAt}
          linked={place.linked}
          onClose={() => go({ channel: place.channel })}
        />
      )}
      {modal && <Modal key={modal.id} view={modal} />}
    </div>
  );
}
