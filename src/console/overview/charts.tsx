import { type ReactNode, useState } from 'react';
import { Bar, CartesianGrid, ComposedChart, Legend, Line, Tooltip, XAxis, YAxis } from 'recharts';
import { Icon } from '../components/icon.tsx';
import { Card } from '../components/layout.tsx';
import { type Column, Table } from '../components/table.tsx';
import type { Stats } from '../contract.ts';
import type { en } from '../locales/en.ts';
import { type LocalizedViewer, NONE, useViewer } from '../viewer.ts';

type Day = Stats['days'][number];
type Metric = keyof typeof en.overview.figure;

interface ChartSpec {
  title: string;
  /** The period in one line. */
  summary: string;
  series: Partial<Record<Metric, 'green' | 'red' | 'blue' | 'amber' | 'grey' | 'violet'>>;
  /** Lines instead of stacked bars. */
  lines?: boolean;
  formatValue(value: number): string;
}

const TOOLTIP_STYLE = { padding: '6px 10px', borderRadius: 8, borderColor: 'var(--edge)', background: 'var(--card)' };

const metricsOf = ({ series }: ChartSpec): Metric[] => Object.keys(series) as Metric[];

export function Charts({ stats }: { stats: Stats }): ReactNode {
  return (
    <div className="charts">
      {chartSpecs(stats, useViewer()).map((spec) => (
        <ChartCard key={spec.title} days={stats.days} spec={spec} />
      ))}
    </div>
  );
}

function chartSpecs({ total, drafts }: Stats, { t, format }: LocalizedViewer): ChartSpec[] {
  const { chart, summary } = t.overview;
  const { count, compact, dollars, duration } = format;
  return [
    {
      title: chart.success,
      summary: summary.success(count(total.done), count(total.failed)),
      series: { done: 'green', failed: 'red', stopped: 'grey', open: 'blue' },
      formatValue: count,
    },
    {
      title: chart.latency,
      summary: summary.latency,
      series: { medianMs: 'blue', slowMs: 'violet' },
      lines: true,
      formatValue: duration,
    },
    {
      title: chart.cost,
      summary: total.unpriced > 0 ? summary.unpriced(count(total.unpriced)) : summary.cost(dollars(total.dollars)),
      series: { dollars: 'green' },
      formatValue: dollars,
    },
    {
      title: chart.tokens,
      summary: summary.tokens(compact(total.inputTokens), compact(total.outputTokens)),
      series: { inputTokens: 'blue', outputTokens: 'violet' },
      formatValue: compact,
    },
    {
      title: chart.blocked,
      summary: summary.blocked(count(total.refused), count(total.rejected)),
      series: { refused: 'red', rejected: 'amber' },
      formatValue: count,
    },
    {
      title: chart.feedback,
      summary: summary.feedback(count(total.helpful), count(total.unhelpful)),
      series: { helpful: 'green', unhelpful: 'amber' },
      formatValue: count,
    },
    {
      title: chart.edits,
      summary: summary.edits(count(drafts.edited), count(drafts.begun)),
      series: { linesAdded: 'green', linesRemoved: 'red' },
      formatValue: count,
    },
    {
      title: chart.publications,
      summary: summary.publications(count(total.published), count(total.withdrawn)),
      series: { published: 'blue', withdrawn: 'amber' },
      formatValue: count,
    },
  ];
}

function ChartCard({ days, spec }: { days: Day[]; spec: ChartSpec }): ReactNode {
  const { t, format } = useViewer();
  const [asTable, setAsTable] = useState(false);
  const columns = metricsOf(spec).map(
    (metric): Column<Day> => ({
      label: t.overview.figure[metric],
      look: 'figure',
      cell: ({ [metric]: value }) => (value === null ? NONE : spec.formatValue(value)),
    }),
  );
  const toggle = (
    <button
      type="button"
      className="quiet"
      aria-label={t.overview.asTable}
      title={t.overview.asTable}
      aria-pressed={asTable}
      onClick={() => setAsTable(!asTable)}
    >
      <Icon name="table" />
    </button>
  );
  return (
    <Card title={spec.title} aside={toggle}>
      <p className="summary">{spec.summary}</p>
      <div className="chart">
        {asTable ? (
          <Table
            rows={days.toReversed()}
            keyOf={({ day }) => day}
            columns={[{ label: t.column.day, cell: ({ day }) => format.day(day) }, ...columns]}
          />
        ) : (
          <Chart days={days} spec={spec} />
        )}
      </div>
    </Card>
  );
}

function Chart({ days, spec }: { days: Day[]; spec: ChartSpec }): ReactNode {
  const { t, format } = useViewer();
  const { title, summary, series, lines, formatValue } = spec;
  const metrics = metricsOf(spec);
  if (!days.some((day) => metrics.some((metric) => day[metric])))
    return <p className="nothing">{t.overview.nothing}</p>;
  const axis = { axisLine: false, tickLine: false, stroke: 'var(--muted)' };
  const colourOf = (metric: Metric): string => `var(--chart-${series[metric]})`;
  // Recharts' own legend labels its icons in English for screen readers.
  const legend = (
    <ul className="legend">
      {metrics.map((metric) => (
        <li key={metric}>
          <i style={{ background: colourOf(metric) }} />
          {t.overview.figure[metric]}
        </li>
      ))}
    </ul>
  );
  // The keyboard and screen readers get the values from the table, so the chart is one image with no tab stop.
  return (
    <ComposedChart
      responsive
      width="100%"
      height="100%"
      data={days}
      accessibilityLayer={false}
      role="img"
      aria-label={`${title}: ${summary}`}
      margin={{ top: 20, right: 28, bottom: 12, left: 12 }}
      barCategoryGap="15%"
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis
        {...axis}
        dataKey="day"
        scale="band"
        height={24}
        tickFormatter={format.day}
        interval="equidistantPreserveEnd"
        minTickGap={30}
      />
      <YAxis
        {...axis}
        width="auto"
        tickCount={3}
        niceTicks="snap125"
        allowDecimals={'dollars' in series}
        tickFormatter={(value) => (value === 0 ? '0' : formatValue(value))}
      />
      <Tooltip
        formatter={(value) => formatValue(Number(value))}
        labelFormatter={(day) => format.day(String(day))}
        separator=": "
        itemSorter={() => 0}
        isAnimationActive={false}
        cursor={{ stroke: 'var(--edge)' }}
        contentStyle={TOOLTIP_STYLE}
        itemStyle={{ padding: 0, color: 'var(--ink)' }}
      />
      <Legend content={() => legend} />
      {metrics.map((metric) => {
        const colour = colourOf(metric);
        const mark = { dataKey: metric, name: t.overview.figure[metric], fill: colour, isAnimationActive: false };
        return lines ? (
          <Line key={metric} {...mark} stroke={colour} strokeWidth={1.6} dot={{ r: days.length > 30 ? 1 : 2 }} />
        ) : (
          <Bar key={metric} {...mark} stackId="day" maxBarSize={26} radius={1} />
        );
      })}
    </ComposedChart>
  );
}
