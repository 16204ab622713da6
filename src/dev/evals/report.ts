export type Target = { atLeast: number } | { atMost: number };

export interface Figure {
  name: string;
  value: number;
  unit: '%' | 'ms';
  /** How many rows were measured, and for a share, how many of them counted. */
  rows: number;
  count?: number;
  target?: Target;
  /** True where there is no target. A target with no rows to measure it on is missed. */
  met: boolean;
}

export interface Report {
  met: boolean;
  figures: Figure[];
}

export function figure(measured: Omit<Figure, 'met'>): Figure {
  const { value, rows, target } = measured;
  const met = !target || (rows > 0 && ('atLeast' in target ? value >= target.atLeast : value <= target.atMost));
  return { ...measured, met };
}

export function share<Row>(name: string, rows: Row[], counts: (row: Row) => boolean, target?: Target): Figure {
  const count = rows.filter(counts).length;
  return figure({
    name,
    value: rows.length > 0 ? (100 * count) / rows.length : 0,
    unit: '%',
    rows: rows.length,
    count,
    target,
  });
}

function formatFigure({ name, value, unit, rows, count, target, met }: Figure): string {
  const amount = unit === '%' ? `${value.toFixed(1)}%` : `${value.toFixed(2)} ms`;
  const bound = target && ('atLeast' in target ? `at least ${target.atLeast}` : `at most ${target.atMost}`);
  const verdict = bound ? `${met ? 'met' : 'MISSED'}: ${bound}${unit === '%' ? '%' : ' ms'}` : '';
  const size = count === undefined ? `${rows}` : `${count}/${rows}`;
  return `${name.padEnd(34)}${amount.padStart(9)}${size.padStart(11)}   ${verdict}`.trimEnd();
}

export function formatReport({ figures }: Report): string {
  return figures.map(formatFigure).join('\n');
}
