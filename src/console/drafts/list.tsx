import type { ReactNode } from 'react';
import { QueryResult, useApiQuery } from '../api.tsx';
import { Pager, SearchBox, useFilters } from '../components/controls.tsx';
import { Badge, EmptyState, Heading } from '../components/layout.tsx';
import { NameCell, Table } from '../components/table.tsx';
import type { DraftPage, DraftRow } from '../contract.ts';
import { useViewer } from '../viewer.ts';

export function DraftList(): ReactNode {
  const { t } = useViewer();
  const [filters] = useFilters();
  const q = filters.get('q') ?? '';
  const offset = filters.get('from') ?? '0';
  const page = useApiQuery<DraftPage>(`drafts?${new URLSearchParams({ q, offset })}`);
  return (
    <>
      <Heading title={t.section.drafts} about={t.drafts.about} />
      <div className="row">
        <SearchBox label={t.drafts.search} />
      </div>
      <QueryResult query={page}>
        {({ drafts, more }) => (
          <>
            {drafts.length > 0 ? (
              <Rows drafts={drafts} />
            ) : q ? (
              <EmptyState icon="search" title={t.noMatch} hint={t.noMatchHint} />
            ) : (
              <EmptyState icon="drafts" title={t.drafts.none} hint={t.drafts.noneHint} />
            )}
            <Pager next={more ? String(Number(offset) + drafts.length) : null} />
          </>
        )}
      </QueryResult>
    </>
  );
}

function Rows({ drafts }: { drafts: DraftRow[] }): ReactNode {
  const { t, format, admin } = useViewer();
  const named = ({ number, title, kind }: DraftRow): ReactNode => (
    <NameCell to={`/drafts/${number}`} name={title} about={`${t.drafts.numbered(number)} · ${kind}`} />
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
