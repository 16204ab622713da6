import { Children, createElement, type ReactNode, useState } from 'react';
import { QueryResult, useApiQuery } from '../api.tsx';
import { Card } from '../components/layout.tsx';
import { Markdown } from '../components/markdown.tsx';
import type { DraftDetail } from '../contract.ts';
import { useViewer } from '../viewer.ts';

const LINE_TAGS: Record<string, string> = { '+': 'ins', '-': 'del', '@': 'small' };

interface VersionsProps {
  draft: DraftDetail;
  busy: boolean;
  onRestore(version: number): void;
}

export function Versions({ draft, busy, onRestore }: VersionsProps): ReactNode {
  const { t, format } = useViewer();
  const [{ shown, against }, compare] = useState({ shown: draft.latest, against: draft.latest - 1 });
  const query = useApiQuery<{ markdown: string; diff: string }>(
    `drafts/${draft.number}/versions/${shown}?against=${against}`,
  );
  const others = draft.versions.map(({ version }) => version).filter((version) => version !== shown);
  const picker = (
    <label className="row about">
      {t.draft.against}
      <select value={against} onChange={(event) => compare({ shown, against: Number(event.target.value) })}>
        {[...others, 0].map((version) => (
          <option key={version} value={version}>
            {version === 0 ? t.draft.blank : t.draft.version(version)}
          </option>
        ))}
      </select>
    </label>
  );
  const restore = draft.editable && shown !== draft.latest && (
    <button type="button" className="button" disabled={busy} onClick={() => onRestore(shown)}>
      {t.draft.restore}
    </button>
  );
  return (
    <div className="history">
      <ul className="card versions">
        {draft.versions.map(({ version, author, cause, linesAdded, linesRemoved, createdAt }) => (
          <li key={version}>
            <button
              type="button"
              aria-pressed={version === shown}
              onClick={() => compare({ shown: version, against: version - 1 })}
            >
              <strong>{t.draft.version(version)}</strong>
              <span hidden={version === 1}>
                <ins>+{linesAdded}</ins> <del>−{linesRemoved}</del>
              </span>
              <small>
                {t.draft.cause[cause]} · {author}
                <br />
                {format.time(createdAt)}
              </small>
            </button>
          </li>
        ))}
      </ul>
      <div className="stack">
        <QueryResult query={query}>
          {({ markdown, diff }) => (
            <>
              <Card title={t.draft.changes} aside={picker}>
                {diff ? <Diff text={diff} /> : <p className="body about">{t.draft.same}</p>}
              </Card>
              <Card title={t.draft.version(shown)} aside={restore}>
                <Markdown text={markdown} />
              </Card>
            </>
          )}
        </QueryResult>
      </div>
    </div>
  );
}

function Diff({ text }: { text: string }): ReactNode {
  const lines = text.split('\n').map((line) => createElement(LINE_TAGS[line.charAt(0)] ?? 'span', null, line));
  return <div className="diff">{Children.toArray(lines)}</div>;
}
