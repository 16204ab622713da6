import type { RunSummary, Side } from '../../../../servers/experiments/contract/experiment.ts';
import { metricKey } from '../../../../servers/experiments/contract/metrics.ts';
import type { Language } from '../../../lib/text/language.ts';
import { describeBasis, describeChange, describePoint } from '../../experiments/describe.ts';
import { paragraphs, plain, table } from '../markdown.ts';
import { messages } from '../wording.ts';
import { type Examined, everyRun } from './evidence.ts';

const MAX_ROWS = 15;
const LOGGED_SPEEDS = 4;
const ARROWS = { up: ' ↑', down: ' ↓' };

export function capped(header: string[], rows: (string | null | undefined)[][], language: Language): string {
  const more = rows.length > MAX_ROWS && messages(language).documents.more(rows.length - MAX_ROWS);
  return paragraphs(table(header, rows.slice(0, MAX_ROWS)), more);
}

export function describeSide(side: Side, { axis }: RunSummary, language: Language): string {
  const basis = describeBasis(side, axis, language);
  return language === 'zh' ? `${side.value}（${basis}）` : `${side.value} (${basis})`;
}

/** Final, best and last stay apart. */
export function valueTable(run: RunSummary, language: Language): string {
  const { experiments, documents } = messages(language);
  const rows = run.metrics
    .filter(({ kind }) => kind !== 'speed')
    .map(({ name, direction, final, best, last }) => [
      name + (direction ? ARROWS[direction] : ''),
      final,
      ...[best, last].map((point) => point && describePoint(point, run.axis, language)),
    ]);
  const { metric, final, best, last } = experiments.column;
  return capped([metric, final, best, last], rows, language) || documents.review.noMetrics;
}

/** Each side says which of its values was compared. */
export function comparisonTable({ run, comparison }: Examined, language: Language): string {
  const { experiments, documents } = messages(language);
  const { column, verdict } = documents.review;
  const rows = (comparison?.metrics ?? []).map((one) => [
    one.metric,
    ...[one.run, one.baseline].map((side) => describeSide(side, run, language)),
    [describeChange(one), verdict[one.verdict]].filter(Boolean).join(' '),
  ]);
  return capped([experiments.column.metric, column.value, column.baseline, column.change], rows, language);
}

export function speedSection(runs: Examined[], language: Language): string {
  const { experiments, documents } = messages(language);
  const t = documents.review;
  const rowsOf = (run: RunSummary) => {
    const differences = runs.find((one) => one.run.id === run.id)?.comparison?.speed ?? [];
    const row = (metric: string, label: string, value: string | null | undefined) => {
      const against = differences.find((one) => one.metric === metric);
      const shown = against?.run.value ?? value;
      return shown ? [[run.name, label, shown, against?.baseline.value, against && describeChange(against)]] : [];
    };
    const logged = run.metrics.filter(({ kind }) => kind === 'speed').slice(0, LOGGED_SPEEDS);
    return [
      ...row(`seconds_per_${run.axis}`, experiments.pace(experiments.axis[run.axis]), run.speed.secondsPerStep),
      ...logged.flatMap(({ name, final, last }) => row(name, name, final ?? last?.value)),
      ...row('', t.duration, run.speed.durationSeconds),
    ];
  };
  const header = [experiments.column.run, t.column.measure, t.column.value, t.column.baseline, t.column.change];
  const untimed = everyRun(runs).filter((run) => rowsOf(run).length === 0);
  return paragraphs(table(header, everyRun(runs).flatMap(rowsOf)), lacking(untimed, t.noSpeed, language));
}

const DEVICE_NAME =
  /(?:^|_)(?:gpu|cuda|device|visible_(?:devices|gpus)|(?:gpu|device)s?_(?:ids?|index|idx|list|rank))$/;
const DEVICE_COUNT = /(?:^|_)(?:n|num|per|use)_/;
const DEVICE_INDEX = /^(?:cuda:|gpu:|[-\d,\s[\]()])+$/i;

/** `gpu: 6` says which card a run had, and would be read as six of them. */
function resourcesUsed(resources: Record<string, string>): string[] {
  const isIndex = (key: string, value: string): boolean =>
    DEVICE_NAME.test(key) && !DEVICE_COUNT.test(key) && DEVICE_INDEX.test(value);
  return Object.entries(resources)
    .filter(([name, value]) => !isIndex(metricKey(name), value))
    .map((entry) => entry.join(': '));
}

export function resourcesSection(runs: Examined[], language: Language): string {
  const { experiments, documents } = messages(language);
  const t = documents.review;
  const all = everyRun(runs);
  const rows = all.flatMap(({ id, name, parameterCount, resources }) => {
    const against = runs.find(({ run }) => run.id === id)?.comparison?.parameterCount;
    const used = resourcesUsed(resources);
    return parameterCount || used.length > 0
      ? [[name, parameterCount, against && describeChange(against), used.join(', ')]]
      : [];
  });
  const [unsized, unequipped] = [
    all.filter(({ parameterCount }) => !parameterCount),
    all.filter(({ resources }) => resourcesUsed(resources).length === 0),
  ];
  return paragraphs(
    table([experiments.column.run, t.column.parameters, t.column.change, t.column.resources], rows),
    lacking(unsized, t.noSize, language),
    lacking(unequipped, t.noResources, language),
  );
}

export function namesOf(names: string[], language: Language): string {
  return plain(names.join(messages(language).experiments.separator));
}

function lacking(runs: RunSummary[], say: (names: string) => string, language: Language): string {
  const names = runs.map(({ name }) => name);
  return runs.length > 0 ? say(namesOf(names, language)) : '';
}
