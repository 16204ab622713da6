import type {
  Finding,
  ReadProblem,
  RunStatus,
  Side,
  Unjudged,
} from '../../../servers/experiments/contract/experiment.ts';

const runs = (count: number): string => (count === 1 ? '1 run' : `${count} runs`);

export const experimentsEn = {
  title: 'Experiment report',
  step: { retrieve: 'Retrieve runs', analyse: 'Analyse', explain: 'Explain', answer: 'Write the report' },
  help: [
    '• `/errand report`, `Look at today’s experiments, anything wrong?`, or send a results file or a log: a report on training runs',
  ],
  writeReview: 'Write review',
  separator: ', ',

  noSources:
    'I have no experiments to report on. Send me a results file or a training log, or add a folder or an MLflow server under "experiments.sources" in the config.',
  noRuns: 'I found no runs.',
  noSuchRun: (name: string, known: string) =>
    `I found no run or project called "${name}".${known && ` The latest runs are ${known}.`}`,
  unknownUsualProject: (name: string) =>
    `I found no project called "${name}", your usual one, so this covers all projects.`,
  missingBaseline: (name: string) => `I found no run called "${name}", the baseline, so nothing is compared with it.`,
  noBaseline:
    'Nothing was compared with a baseline: none was named, and none is among the same uploads or project. To name one, add "vs NAME".',
  notCompared: (names: string) => `Not compared, with no baseline among the same uploads or project: ${names}.`,
  baselineIs: (name: string, source: string) => `The baseline is ${name}, from ${source}.`,
  otherBaselines: (names: string) => `The baseline could also be ${names}. To choose, add "vs NAME".`,
  uncompared: {
    summed_up: (names: string) =>
      `Folds are compared only through the result that their log states for them all: ${names}.`,
    unmatched: (names: string) =>
      `Not compared, since no single run of the baseline has the same data set, seed or settings: ${names}.`,
  },
  noChart: 'The chart could not be drawn.',
  missingFromChart: (characters: string) =>
    `No font on this server has these characters, so the chart shows boxes for them: ${characters}`,
  remembered: (what: string) => `From memory: ${what}`,
  usual: { project: 'project', baseline: 'baseline', metrics: 'metrics' },

  scope: {
    today: (count: number) => `${runs(count)} from the last 24 hours.`,
    since: (count: number, time: string) => `${runs(count)} since the last report (${time}).`,
    latest: (count: number, since: string | null, time: string) =>
      `No run has been active ${since ? `since the last report (${since})` : 'in the last 24 hours'}, so this is the latest: ${runs(count)}, last active ${time}.`,
    named: (count: number) => `${runs(count)}.`,
    omitted: (count: number) => `${runs(count)} more, older than these, were not examined.`,
  },
  verdict: {
    findings: (count: number): string => (count === 1 ? '1 finding.' : `${count} findings.`),
    well: 'Nothing looks wrong.',
    wellIn: (metrics: string) => `Nothing looks wrong in ${metrics}.`,
    nothingJudged: 'No metric could be judged.',
    unread: (files: string) => `Not read, or not in full: ${files}.`,
  },
  unjudged: {
    direction: (metrics: string) => `Not judged, since I do not know which way is better: ${metrics}.`,
    too_few: (metrics: string) => `Not judged, with too few values and nothing to compare them with: ${metrics}.`,
    negative: (metrics: string) => `Not judged, since the values go below zero: ${metrics}.`,
    timing: (metrics: string) => `Not judged, since they only time an evaluation: ${metrics}.`,
    axis: (metrics: string) => `Not judged, since one of the run's files counts epochs and another steps: ${metrics}.`,
  } satisfies Record<Unjudged['reason'], (metrics: string) => string>,
  headline: (
    run: string,
    metric: string,
    percent: string,
    isHigher: boolean,
    baseline: string,
    own: string,
    base: string,
  ) => `${run}: ${metric} is ${percent} ${isHigher ? 'higher' : 'lower'} than in ${baseline} (${own} vs ${base}).`,
  more: (count: number) => `…and ${count} more.`,
  moreMetrics: 'Some metrics are left out. For all of them: /errand tool experiments.metrics {"run": "NAME"}',

  column: { run: 'Run', metric: 'Metric', final: 'Final', best: 'Best', last: 'Last', baseline: 'Against baseline' },
  baseline: 'baseline',
  comparedWith: (name: string) => `compared with ${name}`,
  status: {
    finished: 'finished',
    running: 'running',
    stalled: 'stalled',
    failed: 'failed',
    unknown: '',
  } satisfies Record<RunStatus, string>,
  axis: { step: 'step', epoch: 'epoch' },
  at: (axis: string, step: number) => `${axis} ${step}`,
  basis: { final: 'final', best: 'best', last: 'last', step: '', median: 'median' } satisfies Record<
    Side['basis'],
    string
  >,
  against: (change: string, value: string, basis: string) => `${change} from ${value} (${basis})`,
  pace: (axis: string) => `seconds per ${axis}`,
  parameters: (count: string) => `${count} parameters`,

  finding: {
    notFinite: (metric: string, value: string, at: string) =>
      `${metric} is ${value}${at && ` at ${at}`}, so training diverged.`,
    failed: (cause: string | null) => `the run failed${cause ? `: ${cause}` : '.'}`,
    diverged: (metric: string, best: string, last: string) =>
      `${metric} diverged, from its best of ${best} to ${last}.`,
    overfitting: (metric: string, best: string, last: string) =>
      `${metric} went from its best of ${best} to ${last} while the training loss held, which looks like overfitting.`,
    also: (metrics: string) => ` Likewise ${metrics}.`,
    stuck: (metric: string, at: string) => `${metric} is stuck at zero, from ${at} on.`,
    stalled: (since: string) => `stalled. It has not finished, and has logged nothing since ${since}.`,
    regression: (baseline: string, differences: string[]) =>
      `regression against ${baseline}. ${differences.join('; ')}.`,
    slowdown: (baseline: string, difference: string) => `slower than ${baseline}. ${difference}.`,
    difference: (metric: string, value: string, baseline: string, change: string) =>
      `${metric} ${value} vs ${baseline}, ${change}`,
    slowing: (metric: string, early: string, late: string) =>
      `it slowed down as it ran: ${metric} went from ${early} to ${late}.`,
    missing: (metrics: string) => `missing metrics: ${metrics}.`,
  },
  next: {
    not_finite: (names: string) =>
      `${names}: check the batches just before the first bad value, then rerun with a lower learning rate or gradient clipping.`,
    failed: (names: string) => `${names}: read the end of the log, fix the cause and resume from the last checkpoint.`,
    diverged: (names: string) => `${names}: go back to the best checkpoint and lower the learning rate.`,
    stuck: (names: string) => `${names}: check the labels, the masks and the code that works the metric out.`,
    stalled: (names: string) => `${names}: check whether the job is still alive, and restart or close it.`,
    regression: (names: string) =>
      `${names}: compare settings and code with the baseline's, and try another seed before ruling out noise.`,
    overfitting: (names: string) => `${names}: use the best checkpoint, and stop earlier or regularise more.`,
    slowdown: (names: string) =>
      `${names}: check that the hardware and batch size were the baseline's, then profile a step.`,
    slowing: (names: string) => `${names}: look for a memory leak, a slow data loader or a shared machine.`,
    missing: (names: string) => `${names}: check that evaluation ran, and that the metrics kept their names.`,
  } satisfies Record<Finding['kind'], (names: string) => string>,
  nextIfBetter: (names: string) =>
    `${names}: better than the baseline. Confirm it with another seed, then write the review.`,
  nextIfWell: 'Nothing needs doing.',

  problem: {
    empty: () => 'the file is empty.',
    binary: () => 'it is not text. I read CSV, JSON, JSON Lines, logs and TensorBoard event files.',
    spreadsheet: () => 'of workbooks I read only .xlsx, and not .xls or .ods. Save it as .xlsx or CSV.',
    encrypted_workbook: () => 'it has a password. Save a copy without one.',
    damaged_workbook: () => 'the workbook is damaged or cut short. Save it again.',
    large_workbook: (megabytes: string) =>
      `the workbook holds too much: the limit is ${megabytes} MB unpacked. Save the sheet as CSV.`,
    hidden_sheet: () => 'the sheet is hidden, so I left it out.',
    not_calculated: (row: string) =>
      `I left out formulas that have no saved value, first in row ${row}. Open the workbook in a spreadsheet and save it.`,
    too_large: (megabytes: string) => `it is over the limit of ${megabytes} MB.`,
    bad_json: (line: string) => `it is not valid JSON${line && ` at line ${line}`}. It may have been cut short.`,
    bad_csv: (row: string) => `row ${row} has an unclosed quote, or more cells than the header.`,
    bad_value: (where: string) => `I left out what I could not read as numbers, first at line ${where}`,
    no_header: () => 'it has no header row to name its columns.',
    repeated_heading: (heading: string) =>
      `two columns are headed "${heading}", and their values differ. Give each its own heading.`,
    several_starts: (count: string) =>
      `training starts ${count} times in it, and I cannot tell whether as restarts, folds or other models. Each start is shown as a numbered run.`,
    no_metrics: () => 'I found no metrics in it, such as a loss or an AUC with its value.',
    too_many: (limit: string) => `it is over the limit of ${limit} files or runs, so not all of it was read.`,
    too_many_metrics: (limit: string) =>
      `its runs have over ${limit} metrics between them. Leave out some columns or runs.`,
    long_name: (limit: string) => `the name of a run or a metric is over ${limit} characters. Shorten it.`,
    too_intricate: () =>
      'JSON of this size and shape takes too much memory or time to read. Save it as CSV or JSON Lines.',
    damaged: (offset: string) => `it is damaged at byte ${offset}, so values from there on may be missing.`,
    more_metrics: (limit: string) => `a run has over ${limit} metrics, and only the first ${limit} were read.`,
    superseded: (later: string) => `the run was started afresh in ${later}, so this earlier try is left out.`,
    passed_over: (more: string) =>
      `passed over${more && `, with ${more} more`}: I do not read files of this kind, or this deep.`,
    unreadable: (cause: string) => (cause === 'ENOENT' ? 'it does not exist.' : `it cannot be read (${cause}).`),
    unreachable: (cause: string) => `MLflow could not be read (${cause}).`,
  } satisfies Record<ReadProblem['code'], (detail: string) => string>,
};
