import type { Chart } from '../../../../servers/experiments/contract/experiment.ts';
import { shorten } from '../../../index.ts';
import { text } from './lettering.ts';

export const WIDTH = 900;
const PLOT = { left: 80, top: 50, width: 500, height: 230 };
const BARS = { left: 300, width: 420, row: 24 };
const INK = '#1d1c1d';
const GRID = '#e4e4e4';
const BASELINE = '#616061';
/** Okabe and Ito's colours, which people with colour blindness can tell apart, and two more. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#6a3d9a', '#8c6d31'];

export interface ChartWords {
  axis: { step: string; epoch: string };
  baseline: string;
}

interface Panel {
  marks: string[];
  height: number;
}

/** The charts one under another. A run keeps its colour from one to the next, while there are enough colours. */
export function chartsSvg(charts: Chart[], words: ChartWords): string {
  const curves = charts.filter(({ axis }) => axis !== null).flatMap(({ lines }) => lines);
  const names = [...new Set(curves.filter(({ isBaseline }) => !isBaseline).map(({ run }) => run))];
  let top = 0;
  const panels = charts.map((chart) => {
    const order = names.length <= COLOURS.length ? names : chart.lines.map(({ run }) => run);
    const colourOf = (run: string): string => COLOURS[order.indexOf(run) % COLOURS.length] ?? INK;
    const { marks, height } = chart.axis
      ? curvePanel(chart, words.axis[chart.axis], colourOf, words)
      : resultPanel(chart, words);
    const title = text(24, 30, shorten(chart.metric, 80), { size: 17 });
    top += height;
    return `<g transform="translate(0 ${top - height})">${title}${marks.join('')}</g>`;
  });
  const root = `xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${top + 10}" fill="${INK}"`;
  return `<svg ${root}><rect width="100%" height="100%" fill="#fff"/>${panels.join('')}</svg>`;
}

function curvePanel({ lines }: Chart, axis: string, colourOf: (run: string) => string, words: ChartWords): Panel {
  const all = lines.flatMap(({ points }) => points);
  const across = linearScale([...all.map(({ step }) => step), ...lines.flatMap(({ brokeAt }) => brokeAt ?? [])], {
    whole: true,
  });
  const up = valueScale(all.map(({ value }) => value));
  const [right, bottom] = [PLOT.left + PLOT.width, PLOT.top + PLOT.height];
  const x = (step: number): number => PLOT.left + across.share(step) * PLOT.width;
  const y = (value: number): number => bottom - up.share(value) * PLOT.height;
  const marks = [
    ...up.ticks.map((tick) => rule(PLOT.left, y(tick), right, y(tick), `stroke="${GRID}"`)),
    ...up.ticks.map((tick) => text(PLOT.left - 8, y(tick) + 4, tickLabel(tick), { anchor: 'end' })),
    ...across.ticks.map((tick) => text(x(tick), bottom + 18, tickLabel(tick), { anchor: 'middle' })),
    text(PLOT.left + PLOT.width / 2, bottom + 36, axis, { anchor: 'middle', colour: BASELINE }),
  ];
  for (const [index, line] of lines.entries()) {
    const colour = line.isBaseline ? BASELINE : colourOf(line.run);
    const stroke = `stroke="${colour}" stroke-width="2"${line.isBaseline ? ' stroke-dasharray="6 4"' : ''}`;
    const path = line.points.map(({ step, value }) => `${x(step)},${y(value)}`).join(' ');
    const [last, row] = [line.points.at(-1), PLOT.top + 6 + index * 22];
    marks.push(`<polyline points="${path}" fill="none" stroke-linejoin="round" ${stroke}/>`);
    if (last) marks.push(`<circle cx="${x(last.step)}" cy="${y(last.value)}" r="3" fill="${colour}"/>`);
    if (line.brokeAt !== null) {
      marks.push(rule(x(line.brokeAt), PLOT.top, x(line.brokeAt), bottom, `stroke="${colour}" stroke-dasharray="2 3"`));
      marks.push(text(x(line.brokeAt) + 4, row + 8, 'NaN / ∞', { colour }));
    }
    marks.push(rule(right + 24, row, right + 48, row, stroke), text(right + 56, row + 4, labelOf(line, words)));
  }
  return { marks, height: bottom + 44 };
}

/** Dots and not bars: results differ in their third digit, and a bar that does not start at zero misleads. */
function resultPanel({ lines }: Chart, words: ChartWords): Panel {
  const sizeOf = (result: string): number => Number.parseFloat(result) / (result.endsWith('%') ? 100 : 1);
  const scale = linearScale(lines.map(({ result }) => sizeOf(result)).filter(Number.isFinite));
  const x = (value: number): number => BARS.left + scale.share(value) * BARS.width;
  const bottom = PLOT.top + lines.length * BARS.row;
  const marks = scale.ticks.map((tick) => text(x(tick), bottom + 14, tickLabel(tick), { anchor: 'middle' }));
  const highestFirst = lines.toSorted((a, b) => sizeOf(b.result) - sizeOf(a.result) || 0);
  for (const [index, line] of highestFirst.entries()) {
    const [y, value] = [PLOT.top + 8 + index * BARS.row, sizeOf(line.result)];
    marks.push(text(BARS.left - 14, y + 4, labelOf(line, words), { anchor: 'end' }));
    marks.push(
      rule(BARS.left, y, BARS.left + BARS.width, y, `stroke="${GRID}"`),
      text(BARS.left + BARS.width + 16, y + 4, line.result),
    );
    if (!Number.isFinite(value)) continue;
    if (line.isBaseline)
      marks.push(rule(x(value), PLOT.top - 4, x(value), bottom, `stroke="${BASELINE}" stroke-dasharray="6 4"`));
    marks.push(`<circle cx="${x(value)}" cy="${y}" r="5" fill="${line.isBaseline ? BASELINE : COLOURS[0]}"/>`);
  }
  return { marks, height: bottom + 26 };
}

/** Long names tend to differ at their ends, so the middle goes. */
function labelOf({ run, isBaseline }: Chart['lines'][number], words: ChartWords): string {
  const letters = [...run];
  const suffix = isBaseline && run !== words.baseline ? ` (${words.baseline})` : '';
  const half = Math.floor(((/\p{sc=Han}/u.test(run) ? 20 : 34) - suffix.length) / 2);
  return (
    (letters.length > 2 * half ? `${letters.slice(0, half).join('')}…${letters.slice(-half).join('')}` : run) + suffix
  );
}

function rule(x1: number, y1: number, x2: number, y2: number, style: string): string {
  return `<line x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}" ${style}/>`;
}

const TICKS = 5;

export interface Scale {
  /** From 0 at the low end to 1 at the high end. */
  share(value: number): number;
  ticks: number[];
}

/** A range that ends on round numbers. */
function linearScale(values: number[], { whole = false } = {}): Scale {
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
function valueScale(values: number[]): Scale {
  if (values.length === 0 || Math.min(...values) <= 0 || Math.max(...values) / Math.min(...values) < 100)
    return linearScale(values);
  const powers = linearScale(values.map(Math.log10), { whole: true });
  return { share: (value) => powers.share(Math.log10(value)), ticks: powers.ticks.map((power) => 10 ** power) };
}

function tickLabel(value: number): string {
  const size = Math.abs(value);
  return size >= 1e7 || (size > 0 && size < 1e-4)
    ? Number(value.toPrecision(3)).toExponential()
    : String(Number(value.toPrecision(8)));
}
