import type { Metric } from '../../../servers/experiments/contract/experiment.ts';
import type { ReportedRun } from '../../../servers/experiments/contract/tools.ts';
import type { Part } from '../../index.ts';
import type { Language } from '../../lib/text/language.ts';
import { describeBasis, describeChange, describePoint } from './describe.ts';
import { messages } from './wording.ts';

const ROWS = 40;
const LEAST_METRICS = 3;
const RESULT_COLUMNS = 6;
const NONE = '–';
const ARROWS = { up: ' ↑', down: ' ↓' };

/** Runs with curves get a row for each metric. Runs with only results get a row each, in a table for each set of metrics. */
export function metricTables(runs: ReportedRun[], language: Language): Part[] {
  const isBare = ({ metrics }: ReportedRun): boolean => metrics.every(({ last }) => last === null);
  const measured = runs.filter(({ metrics }) => metrics.length > 0);
  const bare = measured.filter(isBare).length > 1 ? measured.filter(isBare) : [];
  const curved = measured.filter((run) => !bare.includes(run));
  const each = Math.max(LEAST_METRICS, Math.floor(ROWS / curved.length));
  const sets = new Map<string, ReportedRun[]>();
  for (const run of bare) {
    const key = run.metrics[0]?.name ?? '';
    sets.set(key, [...(sets.get(key) ?? []), run]);
  }
  const isCut =
    curved.some((run) => telling(run).length > each) || bare.some(({ metrics }) => metrics.length > RESULT_COLUMNS);
  return [
    ...(curved.length > 0 ? [curveTable(curved, each, language)] : []),
    ...[...sets.values()].map((set) => resultTable(set, language)),
    ...(isCut ? [{ kind: 'note', text: messages(language).experiments.moreMetrics } as const] : []),
  ];
}

/** An evaluation's own running time says little about a model. */
function telling({ metrics }: ReportedRun): Metric[] {
  const kept = metrics.filter(({ name, kind }) => !(kind === 'speed' && /^eval/.test(name)));
  return kept.length > 0 ? kept : metrics;
}

function nameOf(run: ReportedRun, language: Language): string {
  const { baseline } = messages(language).experiments;
  return run.isBaseline && run.name !== baseline ? `${run.name} (${baseline})` : run.name;
}

function headingOf({ name, direction }: Metric): string {
  return name + (direction ? ARROWS[direction] : '');
}

function curveTable(runs: ReportedRun[], each: number, language: Language): Part {
  const t = messages(language).experiments;
  const rows = runs.flatMap((run) =>
    telling(run)
      .slice(0, each)
      .map((metric, index) => {
        const { metrics = [], speed = [] } = run.comparison ?? {};
        const against = [...metrics, ...speed].find((one) => one.metric === metric.name && one.difference !== null);
        return [
          index === 0 ? nameOf(run, language) : '',
          headingOf(metric),
          metric.final ?? NONE,
          ...[metric.best, metric.last].map((point) => (point ? describePoint(point, run.axis, language) : NONE)),
          against
            ? t.against(
                describeChange(against),
                against.baseline.value,
                describeBasis(against.baseline, run.axis, language),
              )
            : NONE,
        ];
      }),
  );
  const header = Object.values(t.column);
  const used = header.map((_heading, at) => rows.some((row) => row[at] !== NONE));
  return { kind: 'table', rows: [header, ...rows].map((row) => row.filter((_cell, at) => used[at])) };
}

function resultTable(runs: ReportedRun[], language: Language): Part {
  const all = new Map(runs.flatMap(({ metrics }) => metrics).map((metric) => [metric.name, metric]));
  const columns = [...all.values()].slice(0, RESULT_COLUMNS);
  const cell = (run: ReportedRun, { name }: Metric): string => {
    const value = run.metrics.find((metric) => metric.name === name)?.final ?? NONE;
    const difference = run.comparison?.metrics.find(({ metric }) => metric === name)?.difference;
    return difference ? `${value} (${difference})` : value;
  };
  const header = [messages(language).experiments.column.run, ...columns.map(headingOf)];
  return {
    kind: 'table',
    rows: [header, ...runs.map((run) => [nameOf(run, language), ...columns.map((one) => cell(run, one))])],
  };
}
