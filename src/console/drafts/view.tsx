import { type ReactNode, useState } from 'react';
import { useData, useWrite } from '../api.ts';
import type { DraftDetail, DraftSaved } from '../contract.ts';
import { Badge } from '../parts/badge.tsx';
import { Choices } from '../parts/controls.tsx';
import { Heading } from '../parts/frame.tsx';
import { Failure, Loaded } from '../parts/loaded.tsx';
import { SafeLink } from '../parts/markdown.tsx';
import { useReader } from '../reader.ts';
import { Editor } from './editor.tsx';
import { Sources } from './sources.tsx';
import { useTyping } from './use-typing.ts';
import { Versions } from './versions.tsx';

const TABS = ['text', 'sources', 'versions'] as const;

export function DraftView({ number }: { number: string }): ReactNode {
  const loading = useData<DraftDetail>(`drafts/${number}`);
  return <Loaded from={loading}>{(draft) => <Draft draft={draft} reload={loading.reload} />}</Loaded>;
}

function Draft({ draft, reload }: { draft: DraftDetail; reload(): void }): ReactNode {
  const { t } = useReader();
  const { number, latest, editable } = draft;
  const { send, busy, error } = useWrite();
  const [tab, setTab] = useState<(typeof TABS)[number]>('text');
  const [typing, setTyping] = useTyping(number);
  const [saved, setSaved] = useState<(DraftSaved & { sent?: string }) | null>(null);
  // Until the new version has been fetched, what was sent stays on the page.
  const catchingUp = saved !== null && saved.version > latest;
  const text = typing?.markdown ?? (catchingUp ? saved.sent : undefined) ?? draft.markdown;

  async function change(action: string, body: object, sent?: string): Promise<void> {
    setSaved(null);
    const answer = await send<DraftSaved>(`drafts/${number}/${action}`, body);
    if (!answer) return;
    if (sent !== undefined) setTyping(null);
    setSaved({ ...answer, sent });
    reload();
  }

  const save = (): void => void (typing && !busy && change('edit', typing, typing.markdown));
  const type = (markdown: string): void =>
    setTyping(markdown === draft.markdown ? null : { base: typing?.base ?? latest, markdown });
  const about = (
    <>
      <Badge state={draft.status} /> {t.drafts.numbered(number)} · {t.draft.version(latest)} · {draft.author}
    </>
  );
  return (
    <>
      <Heading back="drafts" title={draft.title} about={about}>
        {typing && (
          <button type="button" className="button" onClick={() => confirm(t.draft.reallyDiscard) && setTyping(null)}>
            {t.draft.discard}
          </button>
        )}
        {editable && (
          <button type="button" className="button primary" disabled={!typing || busy} onClick={save}>
            {t.draft.save}
          </button>
        )}
      </Heading>
      <Failure error={error} />
      {saved && <Receipt saved={saved} busy={busy} onInsist={(conflict) => change('resolve', { conflict })} />}
      {!editable && <p className="notice">{t.draft.readOnly}</p>}
      <div className="row apart">
        <Choices
          label={t.column.draft}
          options={TABS.map((name) => [name, t.draft.tab[name]])}
          chosen={tab}
          onChoose={setTab}
        />
        <Publications draft={draft} />
      </div>
      {tab === 'text' && <Editor draft={draft} text={text} saving={busy || catchingUp} onType={type} onSave={save} />}
      {tab === 'sources' && <Sources draft={draft} />}
      {tab === 'versions' && (
        <Versions key={latest} draft={draft} busy={busy} onRestore={(version) => change('restore', { version })} />
      )}
    </>
  );
}

function Receipt({
  saved,
  busy,
  onInsist,
}: {
  saved: DraftSaved;
  busy: boolean;
  onInsist(id: string): void;
}): ReactNode {
  const { t } = useReader();
  const { version, outcome, conflict } = saved;
  if (!conflict) return <output className="notice good">{t.draft.outcome[outcome](version)}</output>;
  return (
    <div className="notice wary" role="alert">
      <p>{t.draft.conflict(conflict.with, version)}</p>
      <button type="button" className="button" disabled={busy} onClick={() => onInsist(conflict.id)}>
        {t.draft.useMine}
      </button>
      <pre>{conflict.texts.map((text) => text || t.draft.removedLines).join('\n…\n')}</pre>
    </div>
  );
}

function Publications({ draft }: { draft: DraftDetail }): ReactNode {
  const { t } = useReader();
  const places: Record<string, string> = t.draft.place;
  const live = draft.publications.filter(({ status }) => status === 'published');
  return (
    <p className="row about">
      {live.length === 0 && t.draft.publishInSlack}
      {live.map(({ id, version, place, url }) => (
        <span key={id}>
          <SafeLink to={url}>{t.draft.publishedTo(version, places[place] ?? place)}</SafeLink>
        </span>
      ))}
    </p>
  );
}
