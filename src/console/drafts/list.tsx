import type { ReactNode } from 'react';
import { useData } from '../api.ts';
import type { DraftPage, DraftRow } from '../contract.ts';
import { Badge } from '../parts/badge.tsx';
import { SearchBox } from '../parts/controls.tsx';
import { Empty, Heading } from '../parts/frame.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { Pager } from '../parts/pager.tsx';
import { Named, Table } from '../parts/table.tsx';
import { useReader } from '../reader.ts';

export function DraftList({ query }: { query: URLSearchParams }): ReactNode {
  const { t } = useReader();
  const q = query.get('q') ?? '';
  const offset = query.get('from') ?? '0';
  const page = useData<DraftPage>(`drafts?${new URLSearchParams({ q, offset })}`);
  return (
    <>
      <Heading title={t.section.drafts} about={t.drafts.about} />
      <div className="row">
        <SearchBox label={t.drafts.search} words={q} />
      </div>
      <Loaded from={page}>
        {({ drafts, more }) => (
          <>
            {drafts.length > 0 ? (
              <Rows drafts={drafts} />
            ) : q ? (
              <Empty icon="search" title={t.noMatch} hint={t.noMatchHint} />
            ) : (
              <Empty icon="drafts" title={t.drafts.none} hint={t.drafts.noneHint} />
            )}
            <Pager query={query} next={more ? String(Number(offset) + drafts.length) : null} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Rows({ drafts }: { drafts: DraftRow[] }): ReactNode {
  const { t, format, admin } = useReader();
  const named = ({ number, title, kind }: DraftRow): ReactNode => (
    <Named href={`#/drafts/${number}`} name={title} about={`${t.drafts.numbered(number)} · ${kind}`} />
  );
  return (
    <div className="card">
      <Table
        rows={drafts}
        keyOf={({ number }) => number}
        columns={[
          { label: t.column.draft, look: 'main', cell: named },
          admin && { label: t.column.person, look: 'minor', cell: ({ author }) => author },
          { label: t.column.status, cell: ({ status }) => <Badge state={status} /> },
          { label: t.column.version, look: 'minor figure', cell: ({ latest }) => latest },
          { label: t.column.changed, look: 'minor figure', cell: ({ updatedAt }) => format.time(updatedAt) },
        ]}
      />
    </div>
  );
}
