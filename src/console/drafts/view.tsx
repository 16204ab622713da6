import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useParams } from 'react-router';
import { ErrorNotice, post, QueryResult, useApiQuery } from '../api.tsx';
import { ToggleGroup } from '../components/controls.tsx';
import { Badge, Heading } from '../components/layout.tsx';
import { SafeLink } from '../components/markdown.tsx';
import type { DraftDetail, DraftSaved } from '../contract.ts';
import { useViewer } from '../viewer.ts';
import { Editor, useUnsavedEdit } from './editor.tsx';
import { PublishCheck } from './publish.tsx';
import { Sources } from './sources.tsx';
import { Versions } from './versions.tsx';

const TABS = ['text', 'sources', 'versions'] as const;

type DraftChange =
  | { action: 'edit'; base: number; markdown: string }
  | { action: 'restore'; version: number }
  | { action: 'resolve'; conflict: string };

export function DraftView(): ReactNode {
  const { number = '' } = useParams();
  const query = useApiQuery<DraftDetail>(`drafts/${encodeURIComponent(number)}`);
  return <QueryResult query={query}>{(draft) => <Draft draft={draft} reload={query.refetch} />}</QueryResult>;
}

function Draft({ draft, reload }: { draft: DraftDetail; reload(): Promise<unknown> }): ReactNode {
  const { t } = useViewer();
  const { number, latest, editable } = draft;
  const [tab, setTab] = useState<(typeof TABS)[number]>('text');
  const [unsaved, setUnsaved] = useUnsavedEdit(number);
  const [saved, setSaved] = useState<(DraftSaved & { sent?: string }) | null>(null);
  // Until the new version has been fetched, what was sent stays on the page.
  const catchingUp = saved !== null && saved.version > latest;
  const text = unsaved?.markdown ?? (catchingUp ? saved.sent : undefined) ?? draft.markdown;

  const {
    mutate,
    isPending: busy,
    error,
  } = useMutation({
    mutationFn: ({ action, ...body }: DraftChange) => post<DraftSaved>(`drafts/${number}/${action}`, body),
    onMutate: () => setSaved(null),
    onSuccess(answer, change) {
      if (change.action === 'edit') setUnsaved(null);
      setSaved({ ...answer, sent: change.action === 'edit' ? change.markdown : undefined });
      void reload();
    },
  });

  const save = (): void => void (unsaved && !busy && mutate({ action: 'edit', ...unsaved }));
  const type = (markdown: string): void =>
    setUnsaved(markdown === draft.markdown ? null : { base: unsaved?.base ?? latest, markdown });
  const about = (
    <>
      <Badge state={draft.status} /> {t.drafts.numbered(number)} · {t.draft.version(latest)} · {draft.author}
    </>
  );
  return (
    <>
      <Heading back="drafts" title={draft.title} about={about}>
        {unsaved && (
          <button type="button" className="button" onClick={() => confirm(t.draft.reallyDiscard) && setUnsaved(null)}>
            {t.draft.discard}
          </button>
        )}
        {editable && (
          <button type="button" className="button primary" disabled={!unsaved || busy} onClick={save}>
            {t.draft.save}
          </button>
        )}
      </Heading>
      <ErrorNotice error={error} />
      {saved && (
        <SaveResult saved={saved} busy={busy} onUseMine={(conflict) => mutate({ action: 'resolve', conflict })} />
      )}
      {!editable && <p className="notice">{t.draft.readOnly}</p>}
      <div className="row apart">
        <ToggleGroup
          label={t.column.draft}
          options={TABS.map((name) => [name, t.draft.tab[name]])}
          chosen={tab}
          onChoose={setTab}
        />
        <Publications draft={draft} />
      </div>
      {tab === 'text' && (
        <PublishCheck key={latest} draft={draft} isEdited={unsaved !== null || busy || catchingUp} reload={reload} />
      )}
      {tab === 'text' && <Editor draft={draft} text={text} saving={busy || catchingUp} onType={type} onSave={save} />}
      {tab === 'sources' && <Sources draft={draft} />}
      {tab === 'versions' && (
        <Versions
          key={latest}
          draft={draft}
          busy={busy}
          onRestore={(version) => mutate({ action: 'restore', version })}
        />
      )}
    </>
  );
}

function SaveResult({
  saved,
  busy,
  onUseMine,
}: {
  saved: DraftSaved;
  busy: boolean;
  onUseMine(id: string): void;
}): ReactNode {
  const { t } = useViewer();
  const { version, outcome, conflict } = saved;
  if (!conflict) return <output className="notice good">{t.draft.outcome[outcome](version)}</output>;
  return (
    <div className="notice wary" role="alert">
      <p>{t.draft.conflict(conflict.with, version)}</p>
      <button type="button" className="button" disabled={busy} onClick={() => onUseMine(conflict.id)}>
        {t.draft.useMine}
      </button>
      <pre>{conflict.texts.map((text) => text || t.draft.removedLines).join('\n…\n')}</pre>
    </div>
  );
}

function Publications({ draft }: { draft: DraftDetail }): ReactNode {
  const { t } = useViewer();
  const places: Record<string, string> = t.draft.place;
  const live = draft.publications.filter(({ status }) => status === 'published');
  return (
    <p className="row about">
      {live.map(({ id, version, place, url }) => (
        <span key={id}>
          <SafeLink to={url}>{t.draft.publishedTo(version, places[place] ?? place)}</SafeLink>
        </span>
      ))}
    </p>
  );
}
