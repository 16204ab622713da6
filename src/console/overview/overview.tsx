import type { ReactNode } from 'react';
import { useData } from '../api.ts';
import type { Stats, Tally } from '../contract.ts';
import { Choices } from '../parts/controls.tsx';
import { Card, Empty, Heading } from '../parts/frame.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { Table } from '../parts/table.tsx';
import { setQuery } from '../place.ts';
import { useReader } from '../reader.ts';
import { Chart } from './chart.tsx';
import { chartsOf } from './charts.ts';

const PERIODS = ['7', '30', '90'];

const countOf = ({ done, failed, stopped, open }: Tally): number => done + failed + stopped + open;

export function Overview({ query }: { query: URLSearchParams }): ReactNode {
  const { t, admin, zone } = useReader();
  const days = PERIODS.find((period) => period === query.get('days')) ?? '30';
  const stats = useData<Stats>(`stats?days=${days}`);
  return (
    <>
      <Heading title={t.section.overview} about={t.overview.about(admin, zone)}>
        <Choices
          label={t.overview.period}
          options={PERIODS.map((period) => [period, t.overview.days(period)])}
          chosen={days}
          onChoose={(period) => setQuery({ days: period })}
        />
      </Heading>
      <Loaded from={stats}>{(data) => <Figures stats={data} />}</Loaded>
    </>
  );
}

function Figures({ stats }: { stats: Stats }): ReactNode {
  const reader = useReader();
  const { t, format } = reader;
  const { total, days, workflows } = stats;
  if (Object.values(total).every((value) => !value)) {
    return <Empty icon="overview" title={t.overview.nothing} hint={t.tasks.noneHint} />;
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
      <div className="charts">
        {chartsOf(stats, reader).map((spec) => (
          <Chart key={spec.title} days={days} {...spec} />
        ))}
      </div>
      <Card title={t.overview.byWorkflow}>
        <Table
          rows={workflows}
          keyOf={({ name }) => name}
          columns={[
            {
              label: t.column.workflow,
              look: 'main',
              cell: ({ name }) => <a href={`#/tasks?q=${encodeURIComponent(name)}`}>{name}</a>,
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
