import { Fragment, type ReactNode, useState } from 'react';
import type { Channel, SandboxMessage } from '../../model.ts';
import { formatTime } from '../time.ts';
import type { Unread } from '../use-unread.ts';
import { useViewer } from '../viewer.ts';
import { AgentStatus, SuggestedPrompts } from './agent.tsx';
import { Avatar } from './avatar.tsx';
import { Composer } from './composer.tsx';
import { Message } from './message.tsx';
import { Scroller } from './scroller.tsx';
import { countReplies } from './thread.tsx';

const PAGE_SIZE = 100;

const SUGGESTIONS = [
  'Prepare the weekly report tomorrow 10am, high priority',
  '明天上午 10 点开会，需要准备项目周报材料，优先级高',
  "Look at today's experiments, anything wrong?",
  'Fire a test alert',
  'Patch web-2 in staging',
  '/todo list',
  '/todo delete weekly report',
  '/todo digest now',
];

interface ConversationProps {
  channel: Channel;
  unread: Unread;
  onSend(): void;
  onOpenThread(ts: string): void;
}

export function Conversation({ channel, unread, onSend, onOpenThread }: ConversationProps): ReactNode {
  const { me, messages } = useViewer();
  const [limit, setLimit] = useState(PAGE_SIZE);
  const threads = Map.groupBy(
    messages.filter((message) => message.channel === channel.id),
    (message) => message.thread_ts,
  );
  const all = threads.get(undefined) ?? [];
  const shown = all.slice(-limit);
  const dayOf = (message: SandboxMessage | undefined): string => (message ? formatTime(message.ts, 'day', me) : '');

  function repliesLink({ ts }: SandboxMessage): ReactNode {
    const replies = threads.get(ts)?.filter((reply) => !reply.ephemeralTo) ?? [];
    if (replies.length === 0) return null;
    return (
      <button type="button" className="replies" onClick={() => onOpenThread(ts)}>
        {[...new Set(replies.map((reply) => reply.user))].map((user) => (
          <Avatar key={user} user={user} />
        ))}
        {countReplies(replies.length)}
        {unread.inThread(replies) && <span className="badge">new</span>}
      </button>
    );
  }

  return (
    <>
      <Scroller label="Conversation">
        {all.length > limit ? (
          <button type="button" className="button earlier" onClick={() => setLimit(limit + PAGE_SIZE)}>
            Show earlier
          </button>
        ) : (
          <Introduction channel={channel} />
        )}
        {shown.map((message, index) => (
          <Fragment key={message.ts}>
            {dayOf(message) !== dayOf(shown[index - 1]) && <p className="rule">{dayOf(message)}</p>}
            <Message message={message} onReply={() => onOpenThread(message.ts)}>
              {repliesLink(message)}
              <AgentStatus root={message} />
            </Message>
          </Fragment>
        ))}
      </Scroller>
      <Composer
        label="Message"
        placeholder={channel.dmWith ? 'Write to Errand' : `Write in #${channel.name}`}
        channel={channel.id}
        suggestions={channel.dmWith ? SUGGESTIONS : []}
        onSend={onSend}
      />
    </>
  );
}

function Introduction({ channel }: { channel: Channel }): ReactNode {
  const { botUserId } = useViewer();
  const advice = channel.botIsMember
    ? 'Mention @errand to ask for something here. Everyone in the channel sees the thread.'
    : 'Errand cannot read this channel, but its slash commands still work here.';
  return (
    <div className="introduction">
      {channel.dmWith && <Avatar user={botUserId} />}
      <h3>{channel.dmWith ? 'Your conversation with Errand' : `# ${channel.name}`}</h3>
      <p>{channel.dmWith ? 'Say what needs doing, in English or Chinese. The steps show in a thread.' : advice}</p>
      {channel.dmWith && <SuggestedPrompts channel={channel.id} />}
    </div>
  );
}
