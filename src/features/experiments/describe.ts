import type {
  Difference,
  Finding,
  Point,
  ReadProblem,
  RunSummary,
  Side,
} from '../../../servers/experiments/contract/experiment.ts';
import type { Language } from '../../lib/text/language.ts';
import { inZone } from '../../lib/time/due.ts';
import { messages } from './wording.ts';

const NAMED = 4;
const LISTED = 25;

type Axis = RunSummary['axis'];

export function someNames(names: string[], language: Language, most = NAMED): string {
  const distinct = [...new Set(names)];
  const shown = [...distinct.slice(0, most), ...(distinct.length > most ? ['…'] : [])];
  return shown.join(messages(language).experiments.separator);
}

export function bulleted(lines: string[], language: Language): string {
  const more = lines.length > LISTED ? [messages(language).experiments.more(lines.length - LISTED)] : [];
  return [...lines.slice(0, LISTED).map((line) => `• ${line}`), ...more].join('\n');
}

export function localTime(time: string, zone: string): string {
  return inZone(time, zone).toFormat('yyyy-MM-dd HH:mm');
}

export function describePoint({ value, step }: Point, axis: Axis, language: Language): string {
  const t = messages(language).experiments;
  return `${value} (${t.at(t.axis[axis], step)})`;
}

/** Which of a run's values this is: final, best, last, or the one at a step. */
export function describeBasis({ basis, step }: Side, axis: Axis, language: Language): string {
  const t = messages(language).experiments;
  return basis === 'step' ? t.at(t.axis[axis], step ?? 0) : t.basis[basis];
}

export function describeChange({ difference, percent }: Difference): string {
  return percent ? `${difference} (${percent})` : (difference ?? '');
}

export function describeProblem({ source, code, detail }: ReadProblem, language: Language): string {
  return `${source}: ${messages(language).experiments.problem[code](detail)}`;
}

export function describeFinding(finding: Finding, language: Language, zone: string): string {
  return `${finding.run}${language === 'zh' ? '：' : ': '}${whatHappened(finding, language, zone)}`;
}

function whatHappened(finding: Finding, language: Language, zone: string): string {
  const words = messages(language).experiments;
  const t = words.finding;
  const { axis } = finding;
  const also = 'others' in finding && finding.others.length > 0 ? t.also(someNames(finding.others, language)) : '';
  const nameOf = (metric: string): string => (metric === `seconds_per_${axis}` ? words.pace(words.axis[axis]) : metric);
  const side = (one: Side): string => `${one.value} (${describeBasis(one, axis, language)})`;
  const difference = (one: Difference): string =>
    t.difference(nameOf(one.metric), side(one.run), side(one.baseline), describeChange(one));
  switch (finding.kind) {
    case 'not_finite': {
      const { value, step } = finding.at;
      return t.notFinite(finding.metric, value, step < 0 ? '' : words.at(words.axis[axis], step)) + also;
    }
    case 'failed':
      return t.failed(finding.cause);
    case 'diverged':
    case 'overfitting':
      return (
        t[finding.kind](
          finding.metric,
          describePoint(finding.best, axis, language),
          describePoint(finding.last, axis, language),
        ) + also
      );
    case 'stuck':
      return t.stuck(finding.metric, words.at(words.axis[axis], finding.from)) + also;
    case 'stalled':
      return t.stalled(localTime(finding.since, zone));
    case 'regression':
      return t.regression(finding.baseline, finding.differences.slice(0, NAMED).map(difference));
    case 'slowdown':
      return t.slowdown(finding.baseline, difference(finding.difference));
    case 'slowing':
      return t.slowing(nameOf(finding.metric), finding.early, finding.late);
    case 'missing':
      return t.missing(someNames(finding.metrics, language));
  }
}

/** One step for each kind of finding, in their order. */
export function nextSteps(findings: Finding[], language: Language): string[] {
  return [...new Set(findings.map(({ kind }) => kind))].map((kind) => {
    const runs = findings.filter((finding) => finding.kind === kind).map(({ run }) => run);
    return messages(language).experiments.next[kind](someNames(runs, language));
  });
}
