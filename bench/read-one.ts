import { createReadStream } from 'node:fs';
import { readRuns } from '../servers/experiments/read/index.ts';

const [path = ''] = process.argv.slice(2);
const [memory, cpu] = [process.memoryUsage.rss(), process.cpuUsage()];
const { runs } = await readRuns(path, createReadStream(path));
const { user, system } = process.cpuUsage(cpu);
console.log(
  JSON.stringify({
    seconds: (user + system) / 1e6,
    megabytes: (process.resourceUsage().maxRSS * 1024 - memory) / 1e6,
    lastStep: runs[0]?.series[0]?.points.at(-1)?.step,
  }),
);
