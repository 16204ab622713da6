import { metricKey, natureOf } from '../../../../servers/experiments/contract/metrics.ts';
import { listed, NAME, NAMES, pattern, type ReportRequest, unquoted } from './experiments.ts';

const OWNER = String.raw`\b(?:my|our|the)(?: \w+){0,2}?`;
const USUAL = {
  baseline: pattern(
    String.raw`${OWNER} baseline(?: \w+)?(?: is(?: now)?|:) ${NAME}`,
    String.raw`${NAME} (?:is|as) (?:my|our|the)(?: \w+)? baseline`,
    String.raw`(?:基线|基准|baseline)(?:模型)?\s*(?:是|为|用|改为|[:：])\s*${NAME}`,
    String.raw`[以用]\s*${NAME}\s*(?:为|作为|做)基线`,
  ),
  project: pattern(
    `${OWNER} (?:project|experiment)(?: is(?: now| called)?|:) ${NAME}`,
    String.raw`\b(?:I|we)(?: usually)? work on (?:the )?(?:project )?${NAME}`,
    String.raw`项目\s*(?:是|为|叫|[:：])\s*([^\s,，。;；]+)`,
  ),
  metrics: pattern(
    `${OWNER} metrics?(?: is| are|:) ${NAMES}`,
    String.raw`\b(?:I|we)(?: \w+)? (?:care about|track|watch) ${NAMES}`,
    String.raw`(?:指标\s*(?:是|为|有|[:：])|关注|关心)\s*${NAMES}`,
  ),
};

export type Usual = Pick<ReportRequest, 'project' | 'baseline' | 'metrics'>;

/** `facts` come newest first, and the newest on each matter holds. */
export function usualOf(facts: string[]): Usual {
  const all = (clause: RegExp): string[] =>
    facts.flatMap((fact) => clause.exec(fact.replace(/[`*]/g, ''))?.slice(1).find(Boolean) ?? []).map(unquoted);
  // "I track expenses" is about something else, and so is the end of "…are AUC and my baseline is…".
  const isMetric = (name: string): boolean => natureOf(metricKey(name)).direction !== null;
  const metrics = all(USUAL.metrics).map((names) =>
    listed(names).filter((name) => !/^(?:my|our|the|i|we)$/i.test(name)),
  );
  return {
    project: all(USUAL.project)[0],
    baseline: all(USUAL.baseline)[0],
    metrics: metrics.find((names) => names.some(isMetric)),
  };
}
