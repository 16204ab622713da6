import type { Report, ReportedRun } from '../../../servers/experiments/contract/tools.ts';
import type { Language } from '../../lib/text/language.ts';
import { someNames } from './describe.ts';
import { messages } from './wording.ts';

const HEADLINES = 5;
const NAMED_METRICS = 20;

export function judgedMetrics(runs: Pick<ReportedRun, 'metrics' | 'unjudged'>[]): string[] {
  return runs.flatMap(({ metrics, unjudged }) =>
    metrics.map(({ name }) => name).filter((name) => !unjudged.some(({ metric }) => metric === name)),
  );
}

/** Whether every file was read and every metric judged. */
export function isWhole({ runs, problems, omitted }: Report): boolean {
  return problems.length === 0 && omitted === 0 && runs.every(({ unjudged }) => unjudged.length === 0);
}

/** It speaks well only of what was judged. */
export function verdictOf(report: Report, language: Language): string[] {
  const t = messages(language).experiments.verdict;
  const { findings, runs, problems } = report;
  const judged = judgedMetrics(runs);
  const unread =
    problems.length > 0
      ? [
          t.unread(
            someNames(
              problems.map(({ source }) => source),
              language,
            ),
          ),
        ]
      : [];
  if (findings.length > 0) return [t.findings(findings.length), ...unread];
  if (judged.length === 0) return [t.nothingJudged, ...unread];
  return [isWhole(report) ? t.well : t.wellIn(someNames(judged, language)), ...unread];
}

/** A line for each reason. A metric that was judged in one run and not in another is given with its run. */
export function unjudgedLines(
  runs: Pick<ReportedRun, 'name' | 'unjudged'>[],
  judged: string[],
  language: Language,
): string[] {
  const t = messages(language).experiments;
  const elsewhere = new Set(judged);
  const all = runs.flatMap(({ name, unjudged }) =>
    unjudged.map(({ metric, reason }) => ({ reason, name: elsewhere.has(metric) ? `${metric} (${name})` : metric })),
  );
  return [...Map.groupBy(all, ({ reason }) => reason)].map(([reason, those]) =>
    t.unjudged[reason](
      someNames(
        those.map(({ name }) => name),
        language,
        NAMED_METRICS,
      ),
    ),
  );
}

/** How the first runs stand against their baselines, each by its most telling metric. */
export function headlines(runs: ReportedRun[], language: Language): string[] {
  const t = messages(language).experiments;
  const lines = runs.flatMap(({ name, comparison }) => {
    const first = comparison?.metrics[0];
    if (!comparison || !first?.percent || !/^[-+]/.test(first.percent)) return [];
    const [sign, percent] = [first.percent.charAt(0), first.percent.slice(1)];
    const values = [first.run.value, first.baseline.value] as const;
    return t.headline(name, first.metric, percent, sign === '+', comparison.baseline, ...values);
  });
  return lines.slice(0, HEADLINES);
}

/** Which file each baseline is, and which runs had none. */
export function baselineLines({ runs, missingBaseline }: Report, language: Language): string[] {
  const t = messages(language).experiments;
  const used = runs.flatMap(({ comparison }) =>
    comparison ? t.baselineIs(comparison.baseline, comparison.baselineSource) : [],
  );
  const others = runs.flatMap(({ comparison }) => comparison?.otherBaselines ?? []);
  const alone = runs.filter(({ comparison, isBaseline }) => !comparison && !isBaseline);
  const line = (say: (names: string) => string, names: string[]): string[] =>
    names.length > 0 ? [say(someNames(names, language))] : [];
  const leftOut = (reason: ReportedRun['uncompared']): string[] =>
    alone.filter(({ uncompared }) => uncompared === reason).map(({ name }) => name);
  const told = [
    ...new Set(used),
    ...line(t.otherBaselines, others),
    ...line(t.uncompared.unmatched, leftOut('unmatched')),
    ...(used.length > 0 ? line(t.uncompared.summed_up, leftOut('summed_up')) : []),
  ];
  if (missingBaseline) return [...told, t.missingBaseline(missingBaseline)];
  return told.length === 0 ? [t.noBaseline] : [...told, ...line(t.notCompared, leftOut(undefined))];
}
