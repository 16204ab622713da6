import type { ReactNode } from 'react';
import type { DraftDetail } from '../contract.ts';
import { NONE } from '../format.ts';
import { Card } from '../parts/frame.tsx';
import { SafeLink } from '../parts/markdown.tsx';
import { Table } from '../parts/table.tsx';
import { useReader } from '../reader.ts';

const numbered = <Row,>(rows: Row[]): (Row & { place: number })[] =>
  rows.map((row, index) => ({ ...row, place: index + 1 }));

export function Sources({ draft: { sources, metrics } }: { draft: DraftDetail }): ReactNode {
  const { t } = useReader();
  return (
    <>
      <Card title={t.draft.tab.sources}>
        {sources.length === 0 ? (
          <p className="body about">{t.draft.noSources}</p>
        ) : (
          <ul className="sources">
            {numbered(sources).map(({ place, title, url }) => (
              <li key={place}>
                <code>[{place}]</code> <SafeLink to={url}>{title}</SafeLink>
              </li>
            ))}
          </ul>
        )}
      </Card>
      {metrics.length > 0 && (
        <Card title={t.draft.snapshot}>
          <Table
            rows={numbered(metrics)}
            keyOf={({ place }) => place}
            columns={[
              { label: t.column.measure, look: 'main', cell: ({ name }) => name },
              { label: t.column.run, cell: ({ run }) => run ?? NONE },
              { label: t.column.value, look: 'figure', cell: ({ value }) => value },
            ]}
          />
        </Card>
      )}
    </>
  );
}
