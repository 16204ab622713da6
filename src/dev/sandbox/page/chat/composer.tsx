import { type ReactNode, useRef, useState } from 'react';
import { Failure } from '../failure.tsx';
import { IconButton } from '../icon.tsx';
import { useAction } from '../use-action.ts';
import { useKeptText } from '../use-kept.ts';
import { useViewer } from '../viewer.ts';
import { TextBox } from './text-box.tsx';

interface ComposerProps {
  label: string;
  placeholder: string;
  channel: string;
  threadTs?: string;
  suggestions?: string[];
  onSend?: () => void;
}

interface Attachment {
  id: string;
  name: string;
  base64: string;
}

export function Composer({
  label,
  placeholder,
  channel,
  threadTs,
  suggestions = [],
  onSend,
}: ComposerProps): ReactNode {
  const { run, failure } = useAction();
  const [text, setText] = useKeptText(`draft:${useViewer().me.id}:${channel}:${threadTs ?? ''}`);
  const [files, setFiles] = useState<Attachment[]>([]);
  const picker = useRef<HTMLInputElement>(null);
  const isEmpty = text.trim() === '' && files.length === 0;

  function send(typed: string, attached: Attachment[]): Promise<boolean> {
    onSend?.();
    const [, command, rest = ''] = typed.match(/^(\/[\w-]+)(?:\s+(.*))?$/s) ?? [];
    return command && attached.length === 0
      ? run({ type: 'command', channel, threadTs, command: command.toLowerCase(), text: rest })
      : run({ type: 'say', channel, threadTs, text: typed, files: attached });
  }

  async function sendDraft(): Promise<void> {
    if (isEmpty) return;
    setText('');
    setFiles([]);
    if (await send(text.trim(), files)) return;
    setText((typedSince) => typedSince || text);
    setFiles((attachedSince) => [...files, ...attachedSince]);
  }

  async function attach(input: HTMLInputElement): Promise<void> {
    const chosen = await Promise.all([...(input.files ?? [])].map(readAttachment));
    setFiles((earlier) => [...earlier, ...chosen]);
    input.value = '';
  }

  return (
    <div className="composer">
      <Failure text={failure} />
      {suggestions.length > 0 && (
        <fieldset className="chips" aria-label="Suggestions">
          {suggestions.map((suggestion) => (
            <button type="button" key={suggestion} onClick={() => void send(suggestion, [])}>
              {suggestion}
            </button>
          ))}
        </fieldset>
      )}
      {files.length > 0 && (
        <div className="chips">
          {files.map(({ id, name }) => (
            <button
              type="button"
              key={id}
              aria-label={`Remove ${name}`}
              onClick={() => setFiles(files.filter((file) => file.id !== id))}
            >
              {name} ×
            </button>
          ))}
        </div>
      )}
      <div className="entry">
        <input ref={picker} type="file" multiple hidden onChange={(event) => void attach(event.target)} />
        <IconButton icon="attach" label="Attach a file" onClick={() => picker.current?.click()} />
        <TextBox
          label={label}
          placeholder={placeholder}
          value={text}
          focused={!threadTs}
          onChange={setText}
          onEnter={sendDraft}
        />
        <IconButton icon="send" label="Send" className="send" disabled={isEmpty} onClick={sendDraft} />
      </div>
    </div>
  );
}

function readAttachment(file: File): Promise<Attachment> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(reader.error);
    reader.onload = () => {
      const base64 = String(reader.result).split('base64,')[1] ?? '';
      resolve({ id: crypto.randomUUID(), name: file.name, base64 });
    };
    reader.readAsDataURL(file);
  });
}
