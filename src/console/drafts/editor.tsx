import { type KeyboardEvent, type ReactNode, useDeferredValue } from 'react';
import type { DraftDetail } from '../contract.ts';
import { Card } from '../parts/frame.tsx';
import { Markdown } from '../parts/markdown.tsx';
import { useReader } from '../reader.ts';

interface EditorProps {
  draft: DraftDetail;
  text: string;
  saving: boolean;
  onType(text: string): void;
  onSave(): void;
}

export function Editor({ draft, text, saving, onType, onSave }: EditorProps): ReactNode {
  const { t, format } = useReader();
  const preview = (
    <Card title={t.draft.preview}>
      <Markdown text={useDeferredValue(text)} />
    </Card>
  );
  if (!draft.editable) return preview;

  function saveByKey(event: KeyboardEvent): void {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    onSave();
  }

  const length = (
    <small className={text.length > draft.maxLength ? 'over' : undefined}>
      {format.count(text.length)} / {format.count(draft.maxLength)}
    </small>
  );
  return (
    <div className="editor">
      <Card title="Markdown" aside={length}>
        <textarea
          aria-label={t.draft.text}
          value={text}
          readOnly={saving}
          onChange={(event) => onType(event.target.value)}
          onKeyDown={saveByKey}
        />
      </Card>
      {preview}
    </div>
  );
}
