import { type ReactNode, useEffect, useRef } from 'react';
import { IconButton } from '../icon.tsx';
import { useViewer } from '../viewer.ts';
import { AgentStatus } from './agent.tsx';
import { Composer } from './composer.tsx';
import { Message } from './message.tsx';
import { Scroller } from './scroller.tsx';

interface ThreadProps {
  channel: string;
  ts: string;
  openedAt?: number;
  linked?: string;
  onClose(): void;
}

export function Thread({ channel, ts, openedAt, linked, onClose }: ThreadProps): ReactNode {
  const { messages } = useViewer();
  const root = messages.find((message) => message.ts === ts);
  const replies = messages.filter((message) => message.thread_ts === ts);
  const pane = useRef<HTMLElement>(null);

  useEffect(() => {
    if (openedAt === undefined) return;
    pane.current?.querySelector<HTMLElement>('.composer textarea')?.focus();
    if (linked) pane.current?.querySelector(`[data-ts="${linked}"]`)?.scrollIntoView({ block: 'nearest' });
  }, [openedAt, linked]);

  return (
    <section ref={pane} className="pane thread" aria-label="Thread">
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
