import { type ReactNode, useState } from 'react';
import { flatten, parseTokens } from '../../content/mrkdwn.ts';
import type { SandboxMessage } from '../../model.ts';
import { Failure } from '../failure.tsx';
import { useAction } from '../use-action.ts';
import { useViewer, type Viewer } from '../viewer.ts';
import { TextBox } from './text-box.tsx';

export function MessageEditor({ message, onDone }: { message: SandboxMessage; onDone(): void }): ReactNode {
  const viewer = useViewer();
  const { run, failure } = useAction();
  const [text, setText] = useState(() => asTyped(message.text, viewer));

  async function save(): Promise<void> {
    if (text.trim() && (await run({ type: 'edit', channel: message.channel, ts: message.ts, text }))) onDone();
  }

  return (
    <div className="blocks">
      <div className="entry">
        <TextBox label="New text" value={text} focused onChange={setText} onEnter={save} />
      </div>
      <div className="actions">
        <button type="button" className="button" onClick={onDone}>
          Cancel
        </button>
        <button type="button" className="button primary" disabled={!text.trim()} onClick={save}>
          Save
        </button>
      </div>
      <Failure text={failure} />
    </div>
  );
}

function asTyped(wireText: string, { people, botUserId }: Viewer): string {
  const handleOf = (id: string): string | undefined =>
    id === botUserId ? 'errand' : people.find((person) => person.id === id)?.name;
  return flatten(
    parseTokens(wireText).map((span) => (span.kind === 'user' ? { ...span, label: handleOf(span.id) } : span)),
  );
}
