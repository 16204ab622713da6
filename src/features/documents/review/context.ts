import { z } from 'zod';
import type { ReadProblem } from '../../../../servers/experiments/contract/experiment.ts';
import type { Report } from '../../../../servers/experiments/contract/tools.ts';
import { type Db, Refusal, type StepContext, type Upload } from '../../../index.ts';
import type { Language } from '../../../lib/text/language.ts';
import { decodeSlackText } from '../../../lib/text/slack-entities.ts';
import { briefOf, fetchReport } from '../../experiments/brief.ts';
import { callExperiments } from '../../experiments/call.ts';
import { describeProblem } from '../../experiments/describe.ts';
import { readReportRequest } from '../../experiments/language/experiments.ts';
import { documentInput, rangeInput } from '../input.ts';
import type { CodeRange } from '../language/code-range.ts';
import { readReviewRequest } from '../language/documents.ts';
import type { Chosen } from '../material.ts';
import { messages } from '../wording.ts';

const MAX_RUNS = 5;
const MAX_PROBLEMS = 5;
const PROSE_FILE = /\.(?:md|markdown|pdf|docx?|rst|html?|tex|py|ipynb|ya?ml)$/i;

export const reviewInput = documentInput.extend({
  runs: z.array(z.string()).optional(),
  /** Of `runs`, whose names can repeat. */
  ids: z.array(z.string()).optional(),
  baseline: z.string().optional(),
  metrics: z.array(z.string()).optional(),
  range: rangeInput.optional(),
  focus: z.string().optional(),
});
export type ReviewInput = z.infer<typeof reviewInput>;

/** What the review is to cover. Given as input again, it writes the same review. */
export interface Scope extends Chosen, Pick<ReviewInput, 'baseline' | 'metrics' | 'destination'> {
  usualBaseline?: string;
  runs: string[];
  ids: string[];
  range: CodeRange;
  focus: string;
  language: Language;
}

/** The request's own choices come first, then what is remembered, then today's runs and the config. */
export async function scopeOf(
  db: Db,
  task: StepContext,
  given: ReviewInput,
): Promise<{ scope: Scope; gaps: string[] }> {
  const { text = '', language = task.language } = given;
  const asked = readReviewRequest(decodeSlackText(text));
  const isSettled = text === '';
  const sent = await sortUploads(task, isSettled ? [] : (given.files ?? []));
  const { ids: named, paths, subject } = await sortNames(task, asked.subject, asked.paths);
  const brief = await briefOf(db, task, subject, []);
  const picked = [...sent.ids, ...named, ...(brief.runs ?? [])];
  const problems = sent.problems.slice(0, MAX_PROBLEMS).map((problem) => describeProblem(problem, language));
  if (picked.length === 0 && problems.length > 0) throw new Refusal(problems.join('\n'));

  // With a file of many runs, a name beside it picks among them.
  const narrowed = sent.ids.length > 1 && picked.length > sent.ids.length ? picked.slice(sent.ids.length) : picked;
  const wanted = [narrowed, given.ids, given.runs].find((list) => list && list.length > 0)?.slice(0, 100);
  const baseline = readReportRequest(subject).baseline ?? given.baseline ?? brief.baseline;
  const metrics = given.metrics ?? brief.metrics;
  const project = wanted ? undefined : brief.project;
  const report = await fetchReport(task, { ...brief, since: undefined, runs: wanted, project, baseline, metrics });
  if (report.runs.length === 0) {
    const causes = report.problems.slice(0, MAX_PROBLEMS).map((problem) => describeProblem(problem, task.language));
    throw new Refusal([messages(task.language).documents.review.noRuns, ...causes].join('\n'));
  }

  const others = report.runs.filter(({ isBaseline }) => !isBaseline);
  const all = others.length > 0 ? others : report.runs;
  const runs = all.slice(0, MAX_RUNS);
  const scope: Scope = {
    runs: runs.map(({ name }) => name),
    ids: runs.map(({ id }) => id),
    baseline: report.missingBaseline ? undefined : baseline,
    usualBaseline: brief.usualBaseline,
    metrics,
    paths: given.paths ?? paths,
    pages: given.pages ?? asked.pages,
    files: isSettled ? (given.files ?? []) : sent.documents,
    range: given.range ?? asked.range,
    focus: given.focus ?? asked.focus,
    destination: given.destination ?? asked.destination,
    language,
  };
  return { scope, gaps: [...problems, ...gapsOf(report, all.length - runs.length, language)] };
}

function gapsOf({ scope, missingBaseline, omitted, problems }: Report, leftOut: number, language: Language): string[] {
  const { experiments, documents } = messages(language);
  const unread = scope === 'named' ? [] : problems.slice(0, MAX_PROBLEMS);
  return [
    ...(scope === 'latest' ? [documents.review.latest] : []),
    ...(missingBaseline ? [experiments.missingBaseline(missingBaseline)] : []),
    ...(leftOut + omitted > 0 ? [documents.review.leftOut(leftOut + omitted, MAX_RUNS)] : []),
    ...unread.map((problem) => describeProblem(problem, language)),
  ];
}

/** An upload holds runs, or else it is something to read. */
async function sortUploads(task: StepContext, files: Upload[]) {
  const sorted = { ids: [] as string[], documents: [] as Upload[], problems: [] as ReadProblem[] };
  for (const file of files) {
    const found = PROSE_FILE.test(file.name) ? null : await callExperiments(task, 'upload', { file: file.id });
    if (!found || (found.runs.length === 0 && /\.txt$/i.test(file.name))) sorted.documents.push(file);
    else {
      sorted.ids.push(...found.runs.map(({ id }) => id));
      sorted.problems.push(...found.problems);
    }
  }
  return sorted;
}

/** A path may be a run's own file, and several words one run's name. */
async function sortNames(task: StepContext, subject: string, picked: string[]) {
  if (picked.length === 0 && /^[\w.-]*$/.test(subject)) return { ids: [], paths: [], subject };
  const { runs } = await callExperiments(task, 'runs', { limit: 1000 });
  const whole = runs.find(({ name }) => name.toLowerCase() === subject.toLowerCase());
  const runsAt = (path: string): string[] =>
    runs.flatMap(({ id, source }) => (`/${path}`.endsWith(`/${source}`) || source.endsWith(`/${path}`) ? id : []));
  return {
    ids: [...(whole ? [whole.id] : []), ...picked.flatMap(runsAt)],
    paths: picked.filter((path) => runsAt(path).length === 0),
    subject: whole ? '' : subject,
  };
}
