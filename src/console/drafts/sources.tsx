import type { ReactNode } from 'react';
import { Card } from '../components/layout.tsx';
import { SafeLink } from '../components/markdown.tsx';
import { Table } from '../components/table.tsx';
import type { DraftDetail } from '../contract.ts';
import { NONE, useViewer } from '../viewer.ts';

const numbered = <Row,>(rows: Row[]): (Row & { position: number })[] =>
  rows.map((row, index) => ({ ...row, position: index + 1 }));

export function Sources({ draft: { sources, metrics } }: { draft: DraftDetail }): ReactNode {
  const { t } = useViewer();
  return (
    <>
      <Card title={t.draft.tab.sources}>
        {sources.length === 0 ? (
          <p className="body about">{t.draft.noSources}</p>
        ) : (
          <ul className="sources">
            {numbered(sources).map(({ position, title, url }) => (
              <li key={position}>
                <code>[{position}]</code> <SafeLink to={url}>{title}</SafeLink>
              </li>
            ))}
          </ul>
        )}
      </Card>
      {metrics.length > 0 && (
        <Card title={t.draft.snapshot}>
          <Table
            rows={numbered(metrics)}
            keyOf={({ position }) => position}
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
