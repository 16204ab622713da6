import type { Report, ReportedRun } from '../../../servers/experiments/contract/tools.ts';
import type { Part, Reader } from '../../index.ts';
import { findSkill, readSkillFile, type SkillLibrary } from '../../index.ts';
import type { Language } from '../../lib/text/language.ts';
import type { Brief } from './brief.ts';
import { bulleted, describeFinding, describeProblem, localTime, nextSteps, someNames } from './describe.ts';
import type { RunsToReview } from './last-report.ts';
import { metricTables } from './tables.ts';
import { baselineLines, headlines, isWhole, judgedMetrics, unjudgedLines, verdictOf } from './verdict.ts';
import { messages } from './wording.ts';

const REVIEWED = 5;
/** Slack allows a button's value 2,000 characters. */
const BUTTON_LENGTH = 1800;

type Viewer = Pick<Reader, 'language' | 'person'>;

export function summaryOf({ language, person }: Viewer, { since }: Brief, report: Report): string {
  const { scope, runs } = report;
  const t = messages(language).experiments;
  const last = since ? localTime(since, person.zone) : null;
  const latest =
    runs
      .map(({ updatedAt }) => updatedAt)
      .sort()
      .at(-1) ?? '';
  const covers = {
    named: () => t.scope.named(runs.length),
    active: () => (last ? t.scope.since(runs.length, last) : t.scope.today(runs.length)),
    latest: () => t.scope.latest(runs.length, last, localTime(latest, person.zone)),
  };
  return [covers[scope](), ...verdictOf(report, language)].join(language === 'zh' ? '' : ' ');
}

/** What each placeholder of the skill's template stands for. */
export function sectionsOf(viewer: Viewer, brief: Brief, report: Report): Record<string, Part[]> {
  const { language, person } = viewer;
  const t = messages(language).experiments;
  const { runs, findings, problems, omitted } = report;
  const notes = [
    ...brief.notes,
    ...baselineLines(report, language),
    ...unjudgedLines(runs, judgedMetrics(runs), language),
    ...(omitted > 0 ? [t.scope.omitted(omitted)] : []),
  ];
  const bullets = (lines: string[]): Part[] =>
    lines.length > 0 ? [{ kind: 'text', text: bulleted(lines, language) }] : [];
  return {
    summary: [
      { kind: 'text', text: [summaryOf(viewer, brief, report), ...headlines(runs, language)].join('\n') },
      { kind: 'note', text: notes.join('\n') },
    ],
    findings: bullets(findings.map((finding) => describeFinding(finding, language, person.zone))),
    metrics: metricTables(runs, language),
    runs: [{ kind: 'note', text: bulleted(runLines(runs, language), language) }],
    next_steps: bullets(stepsAfter(report, language)),
    problems: bullets(problems.map((problem) => describeProblem(problem, language))),
  };
}

/** Runs of which the same is to be said, as those of one table, share a line. */
function runLines(runs: ReportedRun[], language: Language): string[] {
  const t = messages(language).experiments;
  const names = new Map<string, string[]>();
  for (const { name, status, comparison, speed, axis, parameterCount, source } of runs) {
    const facts = [
      t.status[status],
      comparison && t.comparedWith(comparison.baseline),
      speed.secondsPerStep && `${speed.secondsPerStep} ${t.pace(t.axis[axis])}`,
      parameterCount && t.parameters(parameterCount),
      source,
    ];
    const line = facts.filter(Boolean).join(' · ');
    names.set(line, [...(names.get(line) ?? []), name]);
  }
  return [...names].map(([line, those]) => `${someNames(those, language)} · ${line}`);
}

function stepsAfter(report: Report, language: Language): string[] {
  const { runs, findings } = report;
  const t = messages(language).experiments;
  const better = runs.filter(({ id, status, comparison }) => {
    const isSound = findings.every(({ runId, kind }) => runId !== id || kind === 'slowdown');
    return isSound && status !== 'running' && comparison?.metrics[0]?.verdict === 'better';
  });
  const praise =
    better.length > 0
      ? [
          t.nextIfBetter(
            someNames(
              better.map(({ name }) => name),
              language,
            ),
          ),
        ]
      : [];
  const steps = [...nextSteps(findings, language), ...praise];
  return steps.length > 0 || !isWhole(report) ? steps : [t.nextIfWell];
}

/** As many as a button can hold. */
export function runsToReview({ baseline, metrics }: Brief, report: Report): RunsToReview {
  const others = report.runs.filter(({ isBaseline }) => !isBaseline);
  const runs = (others.length > 0 ? others : report.runs).slice(0, REVIEWED);
  const inputs = runs.map((_run, at) => {
    const taken = runs.slice(0, runs.length - at);
    return { runs: taken.map(({ name }) => name), ids: taken.map(({ id }) => id), baseline, metrics };
  });
  return inputs.find((one) => JSON.stringify(one).length <= BUTTON_LENGTH) ?? { runs: [], ids: [] };
}

const SKILL = 'experiment-report';
const BARE_TEMPLATE = '{{summary}}{{findings}}{{explanation}}{{metrics}}{{runs}}{{next_steps}}{{problems}}';

/** A team's own skill of this name may have no template. The report then goes without headings. */
export async function readTemplate(library: SkillLibrary, language: Language): Promise<string> {
  const skill = findSkill((await library.current()).skills, SKILL);
  return skill ? readSkillFile(skill, `templates/report.${language}.md`).catch(() => BARE_TEMPLATE) : BARE_TEMPLATE;
}

/** Only the template is Markdown, so that a run's name stays text. A heading with nothing under it is left out. */
export function fillTemplate(template: string, sections: Record<string, Part[]>): Part[] {
  const filled = new Map(Object.entries(sections));
  return template.split(/^(?=#{1,6} )/m).flatMap((section): Part[] => {
    const [, level, title, body = section] = /^(#{1,6}) (.*)([\s\S]*)/.exec(section) ?? [];
    const parts = body.split(/(\{\{\s*\w+\s*\}\})/).flatMap((piece): Part[] => {
      const [, name = ''] = /^\{\{\s*(\w+)/.exec(piece) ?? [];
      return filled.get(name) ?? (piece.trim() ? [{ kind: 'markdown', text: piece.trim() }] : []);
    });
    if (title === undefined || (parts.length === 0 && level !== '#')) return parts;
    return [level === '#' ? { kind: 'heading', text: title } : { kind: 'text', text: title, strong: true }, ...parts];
  });
}
