import { mapGivingWay } from '../../src/lib/async/give-way.ts';
import { Baselines } from './analysis/baselines.ts';
import { chartsOf } from './analysis/charts.ts';
import { type Examined, Examiner } from './analysis/examiner.ts';
import { byGravity, unjudgedOf } from './analysis/findings.ts';
import { findRuns, inProject } from './analysis/lookup.ts';
import { Measures } from './analysis/measures.ts';
import type { ExperimentsConfig } from './contract/settings.ts';
import { type ExperimentArguments, MAX_REPORTED_RUNS, type Report, type ReportedRun } from './contract/tools.ts';
import type { Found, Run } from './run.ts';

const DAY_MS = 86_400_000;
const AT_ONCE = 4;

type Arguments = ExperimentArguments<'report'>;

export async function report(found: Found, args: Arguments, config: ExperimentsConfig, now: Date): Promise<Report> {
  const measures = new Measures(config, now, args.metrics);
  const { scope, runs } = select(inProject(found.runs, args.project), args, measures, now);
  const chooser = new Baselines(found.runs, config, { ...args, picksRuns: scope === 'named' });
  const examiner = new Examiner(measures, chooser);
  const examined: Examined[] = [];
  const taken = runs.slice(0, MAX_REPORTED_RUNS);
  for (let at = 0; at < taken.length; at += AT_ONCE) {
    examined.push(...(await Promise.all(taken.slice(at, at + AT_ONCE).map((run) => examiner.examine(run)))));
  }

  const findings = examined.flatMap((one) => one.findings).sort(byGravity);
  const baselines = new Set(examined.map(({ baseline }) => baseline?.id));
  const rank = ({ run }: Examined): number => {
    const at = findings.findIndex(({ runId }) => runId === run.id);
    return at >= 0 ? at : findings.length + Number(baselines.has(run.id));
  };
  examined.sort((a, b) => rank(a) - rank(b));
  return {
    scope,
    runs: await mapGivingWay(examined, (one) => reported(one, examined, measures)),
    omitted: runs.length - taken.length,
    findings,
    missingBaseline: examined.every(({ baseline }) => baseline) ? null : chooser.missing,
    charts: chartsOf(examined, measures),
    problems: [...found.problems, ...examiner.problems],
  };
}

function select(runs: Run[], args: Arguments, measures: Measures, now: Date): { scope: Report['scope']; runs: Run[] } {
  if (args.runs) return { scope: 'named', runs: [...new Set(args.runs.flatMap((name) => findRuns(runs, name)))] };
  const since = args.since ? Date.parse(args.since) : now.getTime() - DAY_MS;
  // A run that stalled is news once: in the first report after it did.
  const active = runs.filter((run) => {
    if (run.state === 'unfinished') return !args.since || measures.stallsAt(run) > since;
    return Date.parse(run.updatedAt) > since;
  });
  if (active.length > 0) return { scope: 'active', runs: active };
  const latest = Date.parse(runs[0]?.updatedAt ?? '');
  return { scope: 'latest', runs: runs.filter((run) => Date.parse(run.updatedAt) > latest - DAY_MS) };
}

function reported(
  { run, comparison, uncompared, findings }: Examined,
  all: Examined[],
  measures: Measures,
): ReportedRun {
  const { params: _params, ...summary } = measures.summary(run);
  const isBaseline = all.some(({ baseline }) => baseline?.id === run.id);
  const comparisons = all.flatMap((one) =>
    one.run === run || one.baseline?.id === run.id ? (one.comparison ?? []) : [],
  );
  const unjudged = unjudgedOf(run, findings, comparisons, measures);
  if (!comparison) return { ...summary, isBaseline, unjudged, comparison, ...(uncompared && { uncompared }) };
  const { changedParams: _changed, ...differences } = comparison;
  return { ...summary, isBaseline, unjudged, comparison: differences };
}
