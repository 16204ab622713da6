/** `points` are percentage points, `ratio` is "twice" or "2×", and a `time` is in seconds. */
export type Unit = 'plain' | 'percent' | 'points' | 'ratio' | 'time';

export type Bound = '>' | '≥' | '<' | '≤';

export interface Figure {
  written: string;
  /** With its unit applied and without its sign: 15% is 0.15. NaN where the words give no one number. */
  value: number;
  /** What its last digit is worth, on the same scale. */
  step: number;
  unit: Unit;
  sign: -1 | 0 | 1;
  /** It is given as a limit, as in "above 0.75". */
  bound?: Bound;
}

/** "1%" is no fair rounding of 0.59%, although its digit is right. */
const MAX_ROUNDING = 0.1;

const UNITS: [words: string, unit: Unit, scale: number][] = [
  ['(?:percentage|percent|%)[ -]?(?:points?|pts?)|points?|pts?|pp|个?百分点|个点', 'points', 0.01],
  ['bps?|basis points?|个基点', 'points', 1e-4],
  ['%|per ?cent|pct', 'percent', 0.01],
  ['‰', 'percent', 0.001],
  ['[x×倍]|times|fold', 'ratio', 1],
  ['ms|milliseconds?|毫秒', 'time', 0.001],
  ['s|secs?|seconds?|秒', 'time', 1],
  ['mins?|minutes?|分钟', 'time', 60],
  ['h|hrs?|hours?|个?小时', 'time', 3600],
  ['[kK]|thousand|千', 'plain', 1e3],
  ['M|million|百万', 'plain', 1e6],
  ['千万', 'plain', 1e7],
  ['万', 'plain', 1e4],
  ['亿', 'plain', 1e8],
  ['B|bn|billion', 'plain', 1e9],
];
const BY_UNIT = UNITS.map(([words, unit, scale]) => ({ pattern: new RegExp(`^(?:${words})$`), unit, scale }));

export const UNIT = `(?:千万|${UNITS.map(([words]) => words).join('|')})(?:(?<![A-Za-z])|(?![A-Za-z]))`;

export function withUnit(figure: Figure, words: string | undefined): Figure {
  const found = words ? BY_UNIT.find(({ pattern }) => pattern.test(words)) : undefined;
  if (!found) return figure;
  return { ...figure, unit: found.unit, value: figure.value * found.scale, step: figure.step * found.scale };
}

export function figureOfDigits(written: string, digits: string, sign: string | undefined): Figure {
  const [mantissa = '', exponent = '0'] = digits.replaceAll(',', '').toLowerCase().split('e');
  const [whole = '', fraction] = mantissa.split('.');
  // 8,400 may stand for 8,411.
  const zeros = whole.length > 3 ? whole.length - Math.max(2, whole.search(/0{0,20}$/)) : 0;
  return {
    written,
    value: Number(`${mantissa}e${exponent}`),
    step: 10 ** (Number(exponent) + (fraction === undefined ? zeros : -fraction.length)),
    unit: 'plain',
    sign: sign ? (sign === '+' ? 1 : -1) : 0,
  };
}

/** Whether the amount's size is what the figure says: within its bound, if it is one. */
export function admits(figure: Figure, amount: number): boolean {
  const { bound, value } = figure;
  if (!bound) return rounds(figure, amount);
  const size = Math.abs(amount);
  if (Math.abs(size - value) <= size * 1e-12) return bound === '≥' || bound === '≤';
  return bound === '>' || bound === '≥' ? size > value : size < value;
}

/** Whether the figure is the size of the amount, to the digits that it gives. */
export function rounds({ value, step }: Figure, amount: number): boolean {
  const size = Math.abs(amount);
  return Number.isFinite(size) && Math.abs(size - value) <= Math.min(step / 2, size * MAX_ROUNDING) + size * 1e-12;
}
