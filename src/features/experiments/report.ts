import { z } from 'zod';
import type { Report } from '../../../servers/experiments/contract/tools.ts';
import { Refusal } from '../../core/errors.ts';
import { COMMAND_OF } from '../../core/routing/built-in.ts';
import type { Parts } from '../../core/services.ts';
import { defineWorkflow } from '../../core/tasks/define-workflow.ts';
import type { Upload } from '../../core/types/request.ts';
import { type Part, textView } from '../../core/types/view.ts';
import type { StepContext, Workflow } from '../../core/types/workflow.ts';
import { messages, worded } from '../../core/wording/index.ts';
import { type Brief, briefOf, fetchReport } from './brief.ts';
import { bulleted, describeProblem, localTime } from './describe.ts';
import { explain } from './explain.ts';
import { noteReport } from './last-report.ts';
import { reviewButton, sectionsOf, summaryOf } from './sections.ts';
import { fillTemplate, readTemplate } from './template.ts';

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
}: Pick<Parts, 'db' | 'config' | 'skills' | 'agents'>): Workflow {
  return defineWorkflow<States>({
    name: 'report',
    version: 1,
    title: worded((t) => t.experiments.title),
    command: COMMAND_OF.report,
    audience: 'origin',
    risk: 'write',
    tools: ['experiments.report', 'experiments.runs', 'experiments.upload'],
    input: z.looseObject({ text: z.string().optional() }),
    start: 'retrieve',
    states: {
      retrieve: {
        label: worded((t) => t.experiments.step.retrieve),
        retry: { attempts: 3 },
        run: async (task, { text = '', files = [] }) => ({
          next: 'analyse',
          data: await briefOf(db, task, text, files),
        }),
      },
      analyse: {
        label: worded((t) => t.experiments.step.analyse),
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
        label: worded((t) => t.experiments.step.explain),
        async run(task, { brief, report }) {
          const explanation = await explain(agents, task, Object.values(sectionsOf(task, brief, report)).flat());
          return { next: 'answer', data: { brief, report, explanation } };
        },
      },
      answer: {
        label: worded((t) => t.experiments.step.answer),
        retry: { attempts: 3 },
        async run(task, { brief, report, explanation }) {
          const sections = sectionsOf(task, brief, report);
          sections.explanation = explanation ? [{ kind: 'markdown', text: explanation }] : [];
          const parts: Part[] = [
            ...fillTemplate(await readTemplate(skills, task.language), sections),
            ...(await postChart(task, report)),
            { kind: 'buttons', buttons: [reviewButton(task.language, brief, report)] },
          ];
          // Runs of a source that was down are still owed to the next report.
          if (!brief.runs && !report.problems.some(isOutage)) await noteReport(db, task, brief.project, brief.until);
          return { done: { view: { summary: summaryOf(task, brief, report), parts } } };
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
    const png = await (await import('./charts/index.ts')).drawCharts(charts, t);
    // After an uncertain upload the outbox looks for this name, so no two charts share one.
    const name = `experiments-${localTime(task.now.toISOString(), task.person.zone).slice(0, 10)}-${task.id.slice(-4)}.png`;
    task.post(textView(charts.map(({ metric }) => metric).join(t.separator)), { name, base64: png.toString('base64') });
    return [];
  } catch (error) {
    task.log.warn({ err: error }, 'the chart could not be drawn');
    return [{ kind: 'note', text: t.noChart }];
  }
}
