import type { Chart } from '../../../../servers/experiments/contract/experiment.ts';
import { type ChartWords, chartsSvg, WIDTH } from './svg.ts';

const SHARPNESS = 1.5;

/** A PNG. */
export async function drawCharts(charts: Chart[], words: ChartWords): Promise<Buffer> {
  const { renderAsync } = await import('@resvg/resvg-js');
  const image = await renderAsync(chartsSvg(charts, words), {
    font: { loadSystemFonts: false },
    fitTo: { mode: 'width', value: WIDTH * SHARPNESS },
  });
  return image.asPng();
}
