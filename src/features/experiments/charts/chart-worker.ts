import type { Chart } from '../../../../servers/experiments/contract/experiment.ts';
import { serveJobs } from '../../../lib/async/in-thread.ts';
import { Lettering } from './lettering.ts';
import { type ChartWords, chartSvgs } from './svg.ts';

export interface ChartJob {
  charts: Chart[];
  words: ChartWords;
}

export interface Sketch {
  svgs: string[];
  missing: string[];
}

serveJobs<ChartJob, Sketch>(({ charts, words }) => {
  const lettering = new Lettering();
  return { svgs: chartSvgs(charts, words, lettering), missing: lettering.missing };
});
