import { metricKey, natureOf } from '../../../../servers/experiments/contract/metrics.ts';

const TODO_HEADING = /^(?:title|content|task|subject|todo|due|due_date|priority|标题|任务|待办|截止日期|优先级)$/;
const NUMBER = /\d[.,]\d|\d%|\bnan\b/i;

/** Whether the start of a file shows metrics with their values: in a table, in JSON or in a log. */
export function looksLikeResults(head: string, isTable: boolean): boolean {
  const isMetric = (name: string): boolean => name.length < 200 && natureOf(metricKey(name)).kind === 'quality';
  const pairs = head.matchAll(
    /(?<![\w@/])([\w@/\p{sc=Han}]{1,40})["']?\s?[:=： ]\s{0,3}\[?\s{0,12}(?:-?\d+\.\d|nan\b)/giu,
  );
  if (!isTable || /^.{0,2000}\[(?:val|test)\] /.test(head)) {
    if (
      /"log_history"|^s:\d+ (?:tel|trl):|lm loss value:|^\d+:\s+(?:learn|test): /m.test(head) ||
      [...pairs].some(([, name = '']) => isMetric(name))
    )
      return true;
  }
  const lines = head.split(/[\r\n]+/, 40);
  for (const [index, line] of lines.entries()) {
    const cells = line.split(/[,;\t|，]/).map((cell) => cell.split(' - ').at(-1) ?? '');
    const keys = cells.map(metricKey);
    const todoHeadings = keys.filter((key) => TODO_HEADING.test(key)).length;
    const metrics = cells.filter((cell) => cell.split(' ').length <= 3 && isMetric(cell)).length;
    // Results may have a column "task", and to-dos one called "score".
    if (todoHeadings > 0 && !(todoHeadings === 1 && metrics > 0 && !keys.includes('score'))) return false;
    const isHeader = cells.length > 1 && (metrics > 0 || keys.some((key) => /^(?:step|epoch)$/.test(key)));
    if (isHeader && lines.slice(index + 1).some((row) => NUMBER.test(row))) return true;
  }
  return false;
}
