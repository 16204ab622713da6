import { z } from 'zod';
import type { Report } from '../../../servers/experiments/contract/tools.ts';
import {
  defineWorkflow,
  type Part,
  Refusal,
  runButton,
  type Services,
  type StepContext,
  textView,
  type Upload,
  type Workflow,
} from '../../index.ts';
import { nameCharacters } from '../../lib/text/name-characters.ts';
import { type Brief, briefOf, fetchReport } from './brief.ts';
import { bulleted, describeProblem, localTime } from './describe.ts';
import { explain } from './explain.ts';
import { noteReport } from './last-report.ts';
import { fillTemplate, readTemplate, runsToReview, sectionsOf, summaryOf } from './sections.ts';
import { localized, messages } from './wording.ts';

interface States {
  retrieve: { text?: string; files?: Upload[] };
  analyse: Brief;
  explain: { brief: Brief; report: Report };
  answer: { brief: Brief; report: Report; explanation: string | null };
}

export function experimentReport({
  db,
  config,
  skills,
  agents,
}: Pick<Services, 'db' | 'config' | 'skills' | 'agents'>): Workflow {
  return defineWorkflow<States>({
    name: 'report',
    version: 2,
    title: localized((t) => t.experiments.title),
    command: 'report',
    audience: 'origin',
    risk: 'write',
    tools: ['experiments.report', 'experiments.runs', 'experiments.upload'],
    input: z.looseObject({ text: z.string().optional() }),
    start: 'retrieve',
    states: {
      retrieve: {
        label: localized((t) => t.experiments.step.retrieve),
        retry: { attempts: 3 },
        run: async (task, { text = '', files = [] }) => ({
          next: 'analyse',
          data: await briefOf(db, task, text, files),
        }),
      },
      analyse: {
        label: localized((t) => t.experiments.step.analyse),
        repeatable: true,
        retry: { attempts: 2 },
        async run(task, brief) {
          const report = await fetchReport(task, brief);
          if (brief.quiet && !isNews(report)) return { done: null };
          if (report.runs.length === 0) throw nothingToReport(task, report, config().experiments.sources.length > 0);
          if (agents.available()) return { next: 'explain', data: { brief, report } };
          return { next: 'answer', data: { brief, report, explanation: null } };
        },
      },
      explain: {
        label: localized((t) => t.experiments.step.explain),
        async run(task, { brief, report }) {
          const explanation = await explain(agents, task, Object.values(sectionsOf(task, brief, report)).flat());
          return { next: 'answer', data: { brief, report, explanation } };
        },
      },
      answer: {
        label: localized((t) => t.experiments.step.answer),
        retry: { attempts: 3 },
        async run(task, { brief, report, explanation }) {
          const sections = sectionsOf(task, brief, report);
          sections.explanation = explanation ? [{ kind: 'markdown', text: explanation }] : [];
          const output = runsToReview(brief, report);
          const review = runButton(messages(task.language).experiments.writeReview, 'review', output, 'primary');
          const parts: Part[] = [
            ...fillTemplate(await readTemplate(skills, task.language), sections),
            ...(await postChart(task, report)),
            { kind: 'buttons', buttons: [review] },
          ];
          // Runs of a source that was down are still owed to the next report.
          if (!brief.runs && !report.problems.some(isOutage)) await noteReport(db, task, brief.project, brief.until);
          return { done: { view: { summary: summaryOf(task, brief, report), parts }, output, shared: task.inChannel } };
        },
      },
    },
  });
}

function isOutage({ code }: Report['problems'][number]): boolean {
  return code === 'unreachable';
}

/** Silence must not pass for "all is well" when a source could not be read. */
function isNews({ scope, findings, problems }: Report): boolean {
  return (
    (scope !== 'latest' && findings.length > 0) ||
    problems.some((problem) => isOutage(problem) || problem.code === 'unreadable')
  );
}

function nothingToReport({ language }: StepContext, { problems }: Report, hasSources: boolean): Refusal {
  const t = messages(language).experiments;
  const causes = bulleted(
    problems.map((problem) => describeProblem(problem, language)),
    language,
  );
  return new Refusal(hasSources || causes ? `${t.noRuns}\n${causes}`.trim() : t.noSources);
}

/** Gives a note for the report if the chart cannot be drawn, as on a system that the renderer has no build for. */
async function postChart(task: StepContext, { charts }: Report): Promise<Part[]> {
  const t = messages(task.language).experiments;
  if (charts.length === 0) return [];
  try {
    const { pictures, missing } = await (await import('./charts/index.ts')).drawCharts(charts, t);
    // After an uncertain upload the outbox looks for this name, so no two charts share one.
    const stem = `experiments-${localTime(task.now.toISOString(), task.person.zone).slice(0, 10)}-${task.id.slice(-4)}`;
    for (const [at, png] of pictures.entries())
      task.post(textView(charts[at]?.metric ?? ''), { name: `${stem}-${at + 1}.png`, base64: png.toString('base64') });
    return missing.length > 0 ? [{ kind: 'note', text: t.missingFromChart(nameCharacters(missing)) }] : [];
  } catch (error) {
    task.log.warn({ err: error }, 'the chart could not be drawn');
    return [{ kind: 'note', text: t.noChart }];
  }
}
