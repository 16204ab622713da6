import type { Chart } from '../../../../servers/experiments/contract/experiment.ts';
import { inThread } from '../../../lib/async/in-thread.ts';
import { inTurn } from '../../../lib/async/large-work.ts';
import { FONT_MEGABYTES } from '../../../lib/typeset/own-fonts.ts';
import type { ChartJob, Sketch } from './chart-worker.ts';
import type { ChartWords } from './svg.ts';

const SHARPNESS = 3;

/**
 * A PNG for each, since Slack shrinks a tall picture. `missing` are the characters that show as boxes. The labels are
 * set in a thread, which takes the fonts with it.
 */
export async function drawCharts(
  charts: Chart[],
  { axis, baseline }: ChartWords,
): Promise<{ pictures: Buffer[]; missing: string[] }> {
  const { renderAsync } = await import('@resvg/resvg-js');
  const job = { charts, words: { axis, baseline } };
  const { svgs, missing } = await inTurn(0, () =>
    inThread<ChartJob, Sketch>('chart-worker', import.meta.url, job, FONT_MEGABYTES),
  );
  const options = { font: { loadSystemFonts: false }, fitTo: { mode: 'zoom', value: SHARPNESS } } as const;
  const pictures: Buffer[] = [];
  for (const svg of svgs) pictures.push((await renderAsync(svg, options)).asPng());
  return { pictures, missing };
}
