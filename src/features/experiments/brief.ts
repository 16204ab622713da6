import type { ReadProblem } from '../../../servers/experiments/contract/experiment.ts';
import { MAX_REPORTED_RUNS, type Report } from '../../../servers/experiments/contract/tools.ts';
import { type Db, Refusal, type StepContext, ToolError, type Upload } from '../../index.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { factsOf } from '../memory/store.ts';
import { callExperiments } from './call.ts';
import { bulleted, describeProblem, someNames } from './describe.ts';
import { type Usual, usualOf } from './language/experiment-facts.ts';
import { readReportRequest } from './language/experiments.ts';
import { lastReport } from './last-report.ts';
import { messages } from './wording.ts';

/** What a report is to cover. */
export interface Brief extends Usual {
  /** Remembered, and so looked for only among a run's own uploads or project. `baseline` is the request's. */
  usualBaseline?: string;
  /** Names or ids. Without them it covers the runs active since the last report. */
  runs?: string[];
  since?: string;
  /** Where the next report starts. */
  until: string;
  quiet: boolean;
  /** Set for a report on uploads, which is not about the other sources' problems. */
  uploaded?: { problems: ReadProblem[]; omitted: number };
  notes: string[];
}

/** The request's own words come first, then what is remembered, then the config. */
export async function briefOf(db: Db, task: StepContext, text: string, files: Upload[]): Promise<Brief> {
  const t = messages(task.language).experiments;
  const { names, quiet, ...asked } = readReportRequest(decodeSlackText(text));
  const usual = usualOf((await factsOf(db, task)).map((fact) => fact.text));
  const brief: Brief = {
    ...asked,
    until: task.now.toISOString(),
    quiet: quiet && task.origin.via === 'timer',
    notes: [],
  };
  if (files.length > 0) Object.assign(brief, await readUploads(task, files), { project: undefined });
  else if (names.length > 0)
    Object.assign(brief, (await isProject(task, names.join(' '))) ? { project: names.join(' ') } : { runs: names });
  else if (!asked.project && usual.project && !(await isProject(task, usual.project))) {
    brief.notes.push(t.unknownUsualProject(usual.project));
    usual.project = undefined;
  }
  if (brief.runs) usual.project = undefined;

  const recalled = (['project', 'baseline', 'metrics'] as const).filter((name) => !brief[name] && usual[name]);
  for (const name of recalled) Object.assign(brief, { [name === 'baseline' ? 'usualBaseline' : name]: usual[name] });
  const told = recalled.map((name) => `${t.usual[name]} ${[usual[name]].flat().join(t.separator)}`);
  if (told.length > 0) brief.notes.push(t.remembered(told.join(' · ')));
  return brief.runs ? brief : { ...brief, since: await lastReport(db, task, brief.project) };
}

async function readUploads(task: StepContext, files: Upload[]): Promise<Pick<Brief, 'runs' | 'uploaded'>> {
  const ids: string[] = [];
  const problems: ReadProblem[] = [];
  for (const { id } of files) {
    const found = await callExperiments(task, 'upload', { file: id });
    ids.push(...found.runs.map((run) => run.id));
    problems.push(...found.problems);
  }
  const distinct = [...new Set(ids)];
  const runs = distinct.slice(0, MAX_REPORTED_RUNS);
  return { runs, uploaded: { problems, omitted: distinct.length - runs.length } };
}

async function isProject(task: StepContext, name: string): Promise<boolean> {
  const { runs } = await callExperiments(task, 'runs', { limit: 1000 });
  return runs.some(({ project }) => project?.toLowerCase() === name.toLowerCase());
}

export async function fetchReport(task: StepContext, brief: Brief): Promise<Report> {
  const { runs, since, project, baseline, usualBaseline, metrics, uploaded } = brief;
  try {
    return {
      ...(await callExperiments(task, 'report', { runs, since, project, baseline, usualBaseline, metrics })),
      ...uploaded,
    };
  } catch (error) {
    if (!(error instanceof ToolError && error.code?.startsWith('no_such_'))) throw error;
    const known = await callExperiments(task, 'report', {});
    const [, name = ''] = /"(.*?)"/.exec(error.message) ?? [];
    const names = someNames(
      known.runs.map((run) => run.name),
      task.language,
    );
    const causes = known.problems.map((problem) => describeProblem(problem, task.language));
    throw new Refusal(
      `${messages(task.language).experiments.noSuchRun(name, names)}\n${bulleted(causes, task.language)}`.trim(),
    );
  }
}
