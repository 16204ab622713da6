import { expect, test } from '@jest/globals';
import type { Chart } from '../../../servers/experiments/contract/experiment.ts';
import { drawCharts } from '../../../src/features/experiments/charts/index.ts';
import { Lettering } from '../../../src/features/experiments/charts/lettering.ts';
import { chartSvgs } from '../../../src/features/experiments/charts/svg.ts';

const words = { axis: { step: 'step', epoch: 'epoch' }, baseline: 'baseline' };

function chartsOf(runs: string[]): Chart[] {
  const lines = runs.map((run, at) => ({
    run,
    isBaseline: at === 0,
    points: [0, 1_500_000].map((step) => ({ step, value: 0.66001 + (at * step) / 1e11 })),
    brokeAt: at === 1 ? 1_500_000 : null,
    result: `0.6674${at}`,
  }));
  return [
    { metric: `val/${'long_'.repeat(30)}auc`, axis: 'step', lines },
    { metric: 'gAUC', axis: null, lines },
  ];
}

test('at the width of a thread every label is 12 px or more, inside the picture and clear of the others', () => {
  const boxes: { left: number; right: number; y: number; size: number }[] = [];
  class Watched extends Lettering {
    override text(...[x, y, label, style]: Parameters<Lettering['text']>): string {
      const { size = 13, anchor = 'start' } = style ?? {};
      const width = this.widthOf(label, size);
      const left = x - width * { start: 0, middle: 0.5, end: 1 }[anchor];
      boxes.push({ left, right: left + width, y, size });
      return super.text(x, y, label, style);
    }
  }
  for (const chart of chartsOf(['W'.repeat(200), '实验'.repeat(40), 'DIN'])) {
    boxes.length = 0;
    const [svg = ''] = chartSvgs([chart], words, new Watched());
    expect(svg).toMatch(/^<svg [^>]*width="360"/);
    const sizes = [...svg.matchAll(/scale\((0\.\d+) /g)].map(([, scale]) => Number(scale) * 1000);
    expect(Math.min(...sizes)).toBeGreaterThanOrEqual(12);
    for (const one of boxes) {
      expect([one.left >= 0, one.right <= 360]).toEqual([true, true]);
      const over = boxes.filter(
        ({ left, right, y }) => left < one.right && right > one.left && Math.abs(y - one.y) < 12,
      );
      expect(over).toEqual([one]);
    }
  }
});

test('each chart is a picture of its own, and characters that no font has are named', async () => {
  const { pictures, missing } = await drawCharts(chartsOf(['Łódź', 'logo \uF8FF']), words);
  expect(pictures.map((png) => png.readUInt32BE(20) <= png.readUInt32BE(16))).toEqual([true, true]);
  expect(missing).toEqual(['\uF8FF']);
});
