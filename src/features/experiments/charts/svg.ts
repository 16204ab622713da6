import type { Chart } from '../../../../servers/experiments/contract/experiment.ts';
import type { Lettering } from './lettering.ts';
import { linearScale, type Scale, tickLabel, valueScale } from './scales.ts';

/** That of a thread in Slack, so every length here is as it is seen there. */
const WIDTH = 360;
const EDGE = 10;
const TOP = 42;
const PLOT_HEIGHT = 170;
const ROW = 20;
const NAME_WIDTH = 150;
const TITLE_SIZE = 16;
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

interface Drawing {
  words: ChartWords;
  type: Lettering;
  colourOf(run: string): string;
}

/** A run keeps its colour from one chart to the next, while there are enough colours. */
export function chartSvgs(charts: Chart[], words: ChartWords, type: Lettering): string[] {
  const curves = charts.filter(({ axis }) => axis !== null).flatMap(({ lines }) => lines);
  const names = [...new Set(curves.filter(({ isBaseline }) => !isBaseline).map(({ run }) => run))];
  return charts.map((chart) => {
    const order = names.length <= COLOURS.length ? names : chart.lines.map(({ run }) => run);
    const colourOf = (run: string): string => COLOURS[order.indexOf(run) % COLOURS.length] ?? INK;
    const drawing = { words, type, colourOf };
    const { marks, height } = chart.axis
      ? curvePanel(chart, words.axis[chart.axis], drawing)
      : resultPanel(chart, drawing);
    const title = type.text(EDGE, 24, type.fit(chart.metric, WIDTH - 2 * EDGE, TITLE_SIZE), { size: TITLE_SIZE });
    const root = `xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" fill="${INK}"`;
    return `<svg ${root}><rect width="100%" height="100%" fill="#fff"/>${title}${marks.join('')}</svg>`;
  });
}

function curvePanel({ lines }: Chart, axis: string, drawing: Drawing): Panel {
  const { type, colourOf } = drawing;
  const all = lines.flatMap(({ points }) => points);
  const across = linearScale([...all.map(({ step }) => step), ...lines.flatMap(({ brokeAt }) => brokeAt ?? [])], {
    whole: true,
  });
  const up = valueScale(all.map(({ value }) => value));
  const left = EDGE + 6 + Math.max(...up.ticks.map((tick) => type.widthOf(tickLabel(tick))));
  const [right, bottom] = [WIDTH - 2 * EDGE, TOP + PLOT_HEIGHT];
  const x = (step: number): number => left + across.share(step) * (right - left);
  const y = (value: number): number => bottom - up.share(value) * PLOT_HEIGHT;
  const marks = [
    ...up.ticks.map((tick) => rule(left, y(tick), right, y(tick), `stroke="${GRID}"`)),
    ...up.ticks.map((tick) => type.text(left - 6, y(tick) + 4, tickLabel(tick), { anchor: 'end' })),
    ...ticksAcross(across, x, bottom, type),
    type.text((left + right) / 2, bottom + 36, axis, { anchor: 'middle', colour: BASELINE }),
  ];
  const legend = bottom + 54;
  for (const [index, line] of lines.entries()) {
    const colour = line.isBaseline ? BASELINE : colourOf(line.run);
    const stroke = `stroke="${colour}" stroke-width="2"${line.isBaseline ? ' stroke-dasharray="6 4"' : ''}`;
    const path = line.points.map(({ step, value }) => `${x(step)},${y(value)}`).join(' ');
    const [last, row] = [line.points.at(-1), legend + index * ROW];
    marks.push(`<polyline points="${path}" fill="none" stroke-linejoin="round" ${stroke}/>`);
    if (last) marks.push(`<circle cx="${x(last.step)}" cy="${y(last.value)}" r="3" fill="${colour}"/>`);
    if (line.brokeAt !== null) {
      const [at, isLate] = [x(line.brokeAt), across.share(line.brokeAt) > 0.5];
      marks.push(rule(at, TOP, at, bottom, `stroke="${colour}" stroke-dasharray="2 3"`));
      const style = { colour, anchor: isLate ? 'end' : 'start' } as const;
      marks.push(type.text(at + (isLate ? -4 : 4), TOP + 14 + index * ROW, 'NaN / ∞', style));
    }
    const label = labelOf(line, WIDTH - 2 * EDGE - 34, drawing);
    marks.push(rule(EDGE, row, EDGE + 26, row, stroke), type.text(EDGE + 34, row + 4, label));
  }
  return { marks, height: legend + lines.length * ROW };
}

/** Dots and not bars: results differ in their third digit, and a bar that does not start at zero misleads. */
function resultPanel({ lines }: Chart, drawing: Drawing): Panel {
  const { type } = drawing;
  const sizeOf = (result: string): number => Number.parseFloat(result) / (result.endsWith('%') ? 100 : 1);
  const scale = linearScale(lines.map(({ result }) => sizeOf(result)).filter(Number.isFinite));
  const rows = lines
    .toSorted((a, b) => sizeOf(b.result) - sizeOf(a.result) || 0)
    .map((line) => ({ ...line, label: labelOf(line, NAME_WIDTH, drawing), shown: type.fit(line.result, 90) }));
  const left = 2 * EDGE + Math.max(0, ...rows.map(({ label }) => type.widthOf(label)));
  const right = WIDTH - 2 * EDGE - Math.max(0, ...rows.map(({ shown }) => type.widthOf(shown)));
  const x = (value: number): number => left + scale.share(value) * (right - left);
  const bottom = TOP + lines.length * ROW;
  const marks = ticksAcross(scale, x, bottom, type);
  for (const [index, { result, isBaseline, label, shown }] of rows.entries()) {
    const [y, value] = [TOP + 8 + index * ROW, sizeOf(result)];
    marks.push(type.text(left - EDGE, y + 4, label, { anchor: 'end' }));
    marks.push(rule(left, y, right, y, `stroke="${GRID}"`), type.text(right + EDGE, y + 4, shown));
    if (!Number.isFinite(value)) continue;
    if (isBaseline)
      marks.push(rule(x(value), TOP - 4, x(value), bottom, `stroke="${BASELINE}" stroke-dasharray="6 4"`));
    marks.push(`<circle cx="${x(value)}" cy="${y}" r="4" fill="${isBaseline ? BASELINE : COLOURS[0]}"/>`);
  }
  return { marks, height: bottom + 28 };
}

/** As many of the labels as stand clear of each other, none of them over the edge. */
function ticksAcross({ ticks }: Scale, x: (value: number) => number, top: number, type: Lettering): string[] {
  const widest = Math.max(...ticks.map((tick) => type.widthOf(tickLabel(tick))));
  const every = Math.ceil((widest + 1.5 * EDGE) / (x(ticks[1] ?? 0) - x(ticks[0] ?? 0)));
  return ticks
    .filter((_tick, at) => at % every === 0)
    .flatMap((tick) => [
      rule(x(tick), top, x(tick), top + 4, `stroke="${BASELINE}"`),
      type.text(Math.min(x(tick), WIDTH - 2 - widest / 2), top + 18, tickLabel(tick), { anchor: 'middle' }),
    ]);
}

function labelOf({ run, isBaseline }: Chart['lines'][number], room: number, { words, type }: Drawing): string {
  const suffix = isBaseline && run !== words.baseline ? ` (${words.baseline})` : '';
  return type.fit(run, room - type.widthOf(suffix)) + suffix;
}

function rule(x1: number, y1: number, x2: number, y2: number, style: string): string {
  return `<line x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}" ${style}/>`;
}
