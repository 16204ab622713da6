import { columnOf } from './columns.ts';

const SPLIT = /^(?:train(?:ing)?|val(?:id(?:ation)?)?|eval|test|dev)\b|^(?:训练|验证|测试)/i;

function hasRepeats(row: string[]): boolean {
  const named = row.filter(Boolean);
  return new Set(named).size < named.length;
}

/** One heading for each column of a header of two rows, such as "Test" over "AUC". Null if `upper` is a title. */
export function stackedHeadings(upper: string[], lower: string[]): string[] | null {
  const groups = upper.filter((cell, at) => at > 0 && cell !== '' && lower[at]);
  const namesGap = upper.some((cell, at) => !lower[at] && columnOf(cell).role !== null);
  if (groups.length === 0 || !(hasRepeats(lower) || namesGap || groups.some((cell) => SPLIT.test(cell)))) return null;
  let group = '';
  return Array.from({ length: Math.max(upper.length, lower.length) }, (_, at) => {
    const [above = '', own = ''] = [upper[at], lower[at]];
    // A cell that is merged across columns is saved in the first of them, and one merged downwards may be in both rows.
    const standsAlone = own === '' || own === above || columnOf(own).role !== null;
    group = standsAlone ? '' : above || group;
    return group ? `${group} ${own}` : own || above;
  });
}

/** Whether a row of headings leaves columns for the next row to tell apart. */
export function isOpen(row: string[]): boolean {
  return hasRepeats(row) || row.includes('', 1);
}

/** Pairs of columns that hold a metric under one heading. */
export function twinColumns(headings: string[]): [number, number][] {
  const first = new Map<string, number>();
  return headings.flatMap((heading, at): [number, number][] => {
    const earlier = first.get(heading);
    if (earlier === undefined) first.set(heading, at);
    return earlier !== undefined && columnOf(heading).holds === 'metric' ? [[earlier, at]] : [];
  });
}
