import type { ReactNode } from 'react';
import { IconButton } from '../icon.tsx';
import { useViewer } from '../viewer.ts';
import { AgentStatus } from './agent.tsx';
import { Composer } from './composer.tsx';
import { Message } from './message.tsx';
import { Scroller } from './scroller.tsx';

export function Thread({ channel, ts, onClose }: { channel: string; ts: string; onClose(): void }): ReactNode {
  const { messages } = useViewer();
  const root = messages.find((message) => message.ts === ts);
  const replies = messages.filter((message) => message.thread_ts === ts);

  return (
    <section className="pane thread" aria-label="Thread">
      <header className="pane-header">
        <h2>Thread</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </header>
      <Scroller label="Replies">
        {root ? <Message message={root} /> : <p className="empty">This message was deleted.</p>}
        {replies.length > 0 && <p className="rule">{countReplies(replies.length)}</p>}
        {replies.map((reply) => (
          <Message key={reply.ts} message={reply} />
        ))}
        {root && <AgentStatus root={root} />}
      </Scroller>
      {root && <Composer label="Reply" placeholder="Reply…" channel={channel} threadTs={ts} />}
    </section>
  );
}

export function countReplies(count: number): string {
  return count === 1 ? '1 reply' : `${count} replies`;
}
