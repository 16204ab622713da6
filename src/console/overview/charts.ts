import type { DayFigures, Stats } from '../contract.ts';
import type { Reader } from '../reader.ts';
import type { ChartSpec } from './chart.tsx';
import type { Series } from './plot.tsx';

export function chartsOf({ total, drafts }: Stats, { t, format }: Reader): ChartSpec[] {
  const { chart, summary, figure } = t.overview;
  const { count, compact, dollars, duration } = format;
  const series = (colours: { [Name in keyof typeof figure]?: Series['colour'] }): Series[] =>
    (Object.entries(colours) as [keyof typeof figure & keyof DayFigures, Series['colour']][]).map(([name, colour]) => ({
      label: figure[name],
      colour,
      of: (day) => day[name],
    }));
  return [
    {
      title: chart.success,
      summary: summary.success(count(total.done), count(total.failed)),
      series: series({ done: 'green', failed: 'red', stopped: 'grey', open: 'blue' }),
      show: count,
    },
    {
      title: chart.latency,
      summary: summary.latency,
      series: series({ medianMs: 'blue', slowMs: 'violet' }),
      lines: true,
      show: duration,
    },
    {
      title: chart.cost,
      summary: total.unpriced > 0 ? summary.unpriced(count(total.unpriced)) : summary.cost(dollars(total.dollars)),
      series: series({ dollars: 'green' }),
      show: dollars,
    },
    {
      title: chart.tokens,
      summary: summary.tokens(compact(total.inputTokens), compact(total.outputTokens)),
      series: series({ inputTokens: 'blue', outputTokens: 'violet' }),
      show: compact,
    },
    {
      title: chart.blocked,
      summary: summary.blocked(count(total.refused), count(total.rejected)),
      series: series({ refused: 'red', rejected: 'amber' }),
      show: count,
    },
    {
      title: chart.feedback,
      summary: summary.feedback(count(total.helpful), count(total.unhelpful)),
      series: series({ helpful: 'green', unhelpful: 'amber' }),
      show: count,
    },
    {
      title: chart.edits,
      summary: summary.edits(count(drafts.edited), count(drafts.begun)),
      series: series({ linesAdded: 'green', linesRemoved: 'red' }),
      show: count,
    },
    {
      title: chart.publications,
      summary: summary.publications(count(total.published), count(total.withdrawn)),
      series: series({ published: 'blue', withdrawn: 'amber' }),
      show: count,
    },
  ];
}
