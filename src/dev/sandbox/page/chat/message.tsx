import { Fragment, type ReactNode, useState } from 'react';
import { pictureType } from '../../content/pictures.ts';
import { type SandboxFile, type SandboxMessage, SHORTCUTS } from '../../model.ts';
import { Blocks } from '../blocks/blocks.tsx';
import { Mrkdwn } from '../blocks/text.tsx';
import { Failure } from '../failure.tsx';
import { Icon, IconButton } from '../icon.tsx';
import { formatTime } from '../time.ts';
import { useAction } from '../use-action.ts';
import { nameOf, useViewer } from '../viewer.ts';
import { Avatar } from './avatar.tsx';
import { MessageEditor } from './message-editor.tsx';

interface MessageProps {
  message: SandboxMessage;
  onReply?: () => void;
  children?: ReactNode;
}

export function Message({ message, onReply, children }: MessageProps): ReactNode {
  const viewer = useViewer();
  const { run, failure } = useAction();
  const [editing, setEditing] = useState(false);
  const { channel, ts, user, text, blocks, ephemeralTo } = message;
  const content = blocks ? <Blocks blocks={blocks} surface={ts} /> : <Mrkdwn source={text} findsUrls />;

  return (
    <article className="message" data-ts={ts} data-ephemeral={ephemeralTo !== undefined}>
      <Avatar user={user} />
      <div className="message-body">
        <header>
          <strong>{nameOf(user, viewer)}</strong>
          {(message.bot_id || message.app) && <span className="tag">APP</span>}
          <small>{formatTime(ts, 'time', viewer.me)}</small>
          {message.edits > 0 && !message.bot_id && <small>(edited)</small>}
          {message.stream === 'in_progress' && <small>writing…</small>}
          {ephemeralTo && <small>Only visible to you</small>}
        </header>
        {editing ? <MessageEditor message={message} onDone={() => setEditing(false)} /> : content}
        {message.files?.map((file) => (
          <Fragment key={file.id}>
            {pictureType(file.name) && <img className="picture" src={`/page/files/${file.id}`} alt={file.title} />}
            <FileLink file={file} />
          </Fragment>
        ))}
        <Failure text={failure} />
        {children}
      </div>
      {!ephemeralTo && (
        <div className="message-tools">
          {onReply && <IconButton icon="reply" label="Answer in a thread" onClick={onReply} />}
          {user === viewer.me.id && <IconButton icon="edit" label="Edit text" onClick={() => setEditing(true)} />}
          {SHORTCUTS.map(({ name, callbackId }) => (
            <IconButton
              key={callbackId}
              icon="shortcut"
              label={name}
              onClick={() => void run({ type: 'shortcut', channel, ts, callbackId })}
            />
          ))}
        </div>
      )}
    </article>
  );
}

function FileLink({ file }: { file: SandboxFile }): ReactNode {
  return (
    <a className="file" href={`/page/files/${file.id}`} download={file.name}>
      <Icon name="file" />
      <strong>{file.name}</strong>
      <small>{file.size < 1024 ? `${file.size} B` : `${Math.round(file.size / 1024)} KB`}</small>
    </a>
  );
}
