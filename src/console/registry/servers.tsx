import type { ReactNode } from 'react';
import type { Registry } from '../contract.ts';
import { Badge } from '../parts/badge.tsx';
import { Named, Table } from '../parts/table.tsx';
import { useReader } from '../reader.ts';

export function Servers({ servers }: Pick<Registry, 'servers'>): ReactNode {
  const { t } = useReader();
  return servers.map(({ name, state, problem, tools }) => (
    <details key={name} className="server" open={problem !== ''}>
      <summary className="line">
        <strong className="name">{name}</strong>
        <small>{t.registry.tools(tools.length)}</small>
        <Badge state={state} />
      </summary>
      {problem && <pre>{problem}</pre>}
      {tools.length > 0 && (
        <Table
          rows={tools}
          keyOf={(tool) => tool.name}
          columns={[
            { label: t.column.tool, look: 'main', cell: (tool) => <Named name={tool.name} about={tool.description} /> },
            { label: t.column.risk, cell: ({ risk }) => <Badge state={risk} /> },
          ]}
        />
      )}
    </details>
  ));
}
