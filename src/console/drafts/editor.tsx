import { type KeyboardEvent, type ReactNode, useDeferredValue, useEffect, useState } from 'react';
import { Card } from '../components/layout.tsx';
import { Markdown } from '../components/markdown.tsx';
import type { DraftDetail } from '../contract.ts';
import { useViewer } from '../viewer.ts';

interface EditorProps {
  draft: DraftDetail;
  text: string;
  saving: boolean;
  onType(text: string): void;
  onSave(): void;
}

export function Editor({ draft, text, saving, onType, onSave }: EditorProps): ReactNode {
  const { t, format } = useViewer();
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

/** Unsaved text, and the version that it was begun on. */
interface UnsavedEdit {
  base: number;
  markdown: string;
}

/** It outlasts a reload and a visit to another view. Closing the tab asks first. */
export function useUnsavedEdit(draft: number): [UnsavedEdit | null, (unsaved: UnsavedEdit | null) => void] {
  const key = `draft:${draft}`;
  const [unsaved, setUnsaved] = useState<UnsavedEdit | null>(() => JSON.parse(sessionStorage.getItem(key) ?? 'null'));

  useEffect(() => {
    if (!unsaved) return sessionStorage.removeItem(key);
    try {
      sessionStorage.setItem(key, JSON.stringify(unsaved));
    } catch {
      // The browser's store is full. The text is still on the page.
    }
    const ask = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', ask);
    return () => removeEventListener('beforeunload', ask);
  }, [key, unsaved]);

  return [unsaved, setUnsaved];
}
