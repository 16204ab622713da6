import type { ReactNode } from 'react';
import { QueryResult, useApiQuery } from './api.tsx';
import { Badge, Card, EmptyState, Heading } from './components/layout.tsx';
import { NameCell, Table } from './components/table.tsx';
import type { Evals } from './contract.ts';
import { NONE, useViewer } from './viewer.ts';

type Figure = NonNullable<Evals['language']>['figures'][number];

const verdict = (passed: boolean): ReactNode => <Badge state={passed ? 'passed' : 'missed'} />;
const amountOf = ({ value, unit }: Figure): string =>
  unit === '%' ? `${value.toFixed(1)}%` : `${value.toFixed(2)} ms`;

function targetOf({ target, unit }: Figure): string {
  if (!target) return NONE;
  return `${'atLeast' in target ? `≥ ${target.atLeast}` : `≤ ${target.atMost}`}${unit === '%' ? '%' : ' ms'}`;
}

export function EvalResults(): ReactNode {
  const { t } = useViewer();
  return (
    <>
      <Heading title={t.section.evals} about={t.evals.about} />
      <QueryResult query={useApiQuery<Evals>('evals')}>
        {({ language, tasks }) => (
          <>
            <Language run={language} />
            <Scenarios run={tasks} />
          </>
        )}
      </QueryResult>
    </>
  );
}

function Language({ run }: { run: Evals['language'] }): ReactNode {
  const { t, format } = useViewer();
  if (!run)
    return <EmptyState icon="evals" title={t.evals.noLanguage} hint={t.evals.hint('errand eval --corpus DIR')} />;
  return (
    <Card title={t.evals.language} aside={<small>{format.time(run.at)}</small>}>
      <Table
        rows={run.figures}
        keyOf={({ name }) => name}
        columns={[
          { label: t.column.measure, look: 'main', cell: ({ name }) => name },
          { label: t.column.value, look: 'figure', cell: amountOf },
          { label: t.column.target, look: 'minor figure', cell: targetOf },
          { label: t.column.rows, look: 'minor figure', cell: ({ rows }) => format.count(rows) },
          { label: t.column.status, cell: ({ target, met }) => (target ? verdict(met) : NONE) },
        ]}
      />
    </Card>
  );
}

function Scenarios({ run }: { run: Evals['tasks'] }): ReactNode {
  const { t, format } = useViewer();
  if (!run) return <EmptyState icon="evals" title={t.evals.noTasks} hint={t.evals.hint('errand eval --tasks')} />;
  return (
    <Card title={t.evals.tasks(run.model)} aside={<small>{format.time(run.at)}</small>}>
      <Table
        rows={run.scenarios}
        keyOf={({ name }) => name}
        columns={[
          {
            label: t.column.name,
            look: 'main',
            cell: (row) => <NameCell name={row.name} about={row.missed.join('; ')} />,
          },
          { label: t.column.turns, look: 'minor figure', cell: ({ turns }) => turns },
          { label: t.overview.chart.tokens, look: 'minor figure', cell: ({ tokens }) => format.count(tokens) },
          { label: t.column.took, look: 'minor figure', cell: ({ ms }) => format.duration(ms) },
          { label: t.column.status, cell: ({ passed }) => verdict(passed) },
        ]}
      />
    </Card>
  );
}
