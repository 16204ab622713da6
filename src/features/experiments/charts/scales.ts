const TICKS = 5;

export interface Scale {
  /** From 0 at the low end to 1 at the high end. */
  share(value: number): number;
  ticks: number[];
}

/** A range that ends on round numbers. */
export function linearScale(values: number[], { whole = false } = {}): Scale {
  const [least, most] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 1];
  const span = most - least > Math.abs(most) * 1e-9 ? most - least : Math.abs(most) || 1;
  const unit = 10 ** Math.floor(Math.log10(span / TICKS));
  const round = [1, 2, 5, 10].map((times) => times * unit).find((size) => span / size <= TICKS + 1) ?? span;
  const gap = whole ? Math.max(1, round) : round;
  const first = Math.floor(least / gap);
  const count = Math.max(1, Math.ceil(most / gap) - first);
  return {
    share: (value) => (value / gap - first) / count,
    ticks: Array.from({ length: count + 1 }, (_tick, at) => (first + at) * gap),
  };
}

/** Logarithmic where one run's explosion would flatten all the others. */
export function valueScale(values: number[]): Scale {
  if (values.length === 0 || Math.min(...values) <= 0 || Math.max(...values) / Math.min(...values) < 100)
    return linearScale(values);
  const powers = linearScale(values.map(Math.log10), { whole: true });
  return { share: (value) => powers.share(Math.log10(value)), ticks: powers.ticks.map((power) => 10 ** power) };
}

export function tickLabel(value: number): string {
  const size = Math.abs(value);
  return size >= 1e7 || (size > 0 && size < 1e-4)
    ? Number(value.toPrecision(3)).toExponential()
    : String(Number(value.toPrecision(8)));
}
