import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { QueryResult, useApiQuery } from '../api.tsx';
import { ToggleGroup, useFilters } from '../components/controls.tsx';
import { Card, EmptyState, Heading } from '../components/layout.tsx';
import { Table } from '../components/table.tsx';
import type { Stats, Tally } from '../contract.ts';
import { useViewer } from '../viewer.ts';
import { Charts } from './charts.tsx';

const PERIODS = ['7', '30', '90'];

const countOf = ({ done, failed, stopped, open }: Tally): number => done + failed + stopped + open;

export function Overview(): ReactNode {
  const { t, admin, zone } = useViewer();
  const [filters, setFilters] = useFilters();
  const days = PERIODS.find((period) => period === filters.get('days')) ?? '30';
  const stats = useApiQuery<Stats>(`stats?days=${days}`);
  return (
    <>
      <Heading title={t.section.overview} about={t.overview.about(admin, zone)}>
        <ToggleGroup
          label={t.overview.period}
          options={PERIODS.map((period) => [period, t.overview.days(period)])}
          chosen={days}
          onChoose={(period) => setFilters({ days: period })}
        />
      </Heading>
      <QueryResult query={stats}>{(data) => <Figures stats={data} />}</QueryResult>
    </>
  );
}

function Figures({ stats }: { stats: Stats }): ReactNode {
  const { t, format } = useViewer();
  const { total, workflows } = stats;
  if (Object.values(total).every((value) => !value)) {
    return <EmptyState icon="overview" title={t.overview.nothing} hint={t.tasks.noneHint} />;
  }
  const success = ({ done, failed }: Tally): string => format.share(done, done + failed);
  const tiles = [
    [t.section.tasks, format.count(countOf(total))],
    [t.column.success, success(total)],
    [t.column.median, format.duration(total.medianMs)],
    [t.overview.chart.cost, format.dollars(total.dollars)],
    [t.overview.chart.tokens, format.compact(total.inputTokens + total.outputTokens)],
    [t.overview.figure.helpful, format.share(total.helpful, total.helpful + total.unhelpful)],
  ];
  return (
    <>
      <dl className="tiles">
        {tiles.map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <Charts stats={stats} />
      <Card title={t.overview.byWorkflow}>
        <Table
          rows={workflows}
          keyOf={({ name }) => name}
          columns={[
            {
              label: t.column.workflow,
              look: 'main',
              cell: ({ name }) => <Link to={`/tasks?q=${encodeURIComponent(name)}`}>{name}</Link>,
            },
            { label: t.section.tasks, look: 'figure', cell: (row) => format.count(countOf(row)) },
            { label: t.column.success, look: 'figure', cell: success },
            { label: t.column.median, look: 'minor figure', cell: ({ medianMs }) => format.duration(medianMs) },
            { label: t.overview.figure.slowMs, look: 'minor figure', cell: ({ slowMs }) => format.duration(slowMs) },
          ]}
        />
      </Card>
    </>
  );
}
