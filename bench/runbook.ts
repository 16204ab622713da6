import { join } from 'node:path';
import type { Contender } from './load.ts';
import type { BenchSlack } from './slack.ts';
import { median, percentile, printTable } from './statistics.ts';

const STEPS = 10;
const WARM_UP = 30;
const RUNS = 100;

/** Its steps are writes, which cost more than reads: each is recorded before it is made, and again after. */
function runbookOf(steps: number): object {
  return {
    say: `take ${steps} steps as {run}`,
    lock: '{run}',
    approvals: [{ count: 0 }],
    steps: Array.from({ length: steps }, (_, step) => ({
      id: `step${step + 1}`,
      name: `Step ${step + 1}`,
      tool: 'instant.write',
      args: { run: '{run}', step },
    })),
    done: `{run} made {steps.step${steps}.text} calls`,
  };
}

export const RUNBOOK_CONFIG = {
  mcpServers: { instant: { command: process.execPath, args: [join(import.meta.dirname, 'instant-server.ts')] } },
  tools: { 'instant.write': { waive: true } },
  runbooks: { short: runbookOf(1), long: runbookOf(STEPS) },
};

/** Runs of one step and of ten take turns, so that other load falls on both. */
export async function benchRunbook(slack: BenchSlack, start: () => Promise<Contender>): Promise<void> {
  const { name, bot } = await start();
  console.error(`Running runbooks, ${name}…`);
  let runs = 0;
  const timeRun = async (steps: number): Promise<number> => {
    const run = `run${++runs}`;
    // The count is the tool's own, so a step that was left out or made twice gets no answer.
    const receipt = `${run} made ${steps} calls`;
    return (await slack.say(bot.url, 'RUNBOOK', `take ${steps} steps as ${run}`, receipt)).answerMs;
  };
  const pairs: { short: number; long: number }[] = [];
  while (pairs.length < WARM_UP + RUNS) pairs.push({ short: await timeRun(1), long: await timeRun(STEPS) });
  const timed = pairs.slice(WARM_UP);
  const shown = (values: number[]): string[] => [median(values), percentile(values, 0.95)].map((ms) => ms.toFixed(1));
  printTable([
    [`a runbook, ${name}`, 'median', 'p95', 'target'],
    ['one step, message to receipt (ms)', ...shown(timed.map(({ short }) => short)), ''],
    ['ten steps, message to receipt (ms)', ...shown(timed.map(({ long }) => long)), ''],
    ['each further step (ms)', ...shown(timed.map(({ short, long }) => (long - short) / (STEPS - 1))), 'under 30'],
  ]);
}
