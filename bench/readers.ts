import { execFileSync } from 'node:child_process';
import { closeSync, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { eventRecord } from '../test/servers/experiments/event-writer.ts';
import { median, printTable } from './statistics.ts';

const BYTES = 100e6;
const ROUNDS = 3;
/** These, and the variables below, are what bin/errand.js sets for `errand start`. */
const V8_FLAGS = ['--max-semi-space-size=8', '--heap-growing-percent=30', '--max-inlined-bytecode-size-cumulative=300'];

const loss = (step: number): number => 2 / Math.log(step + 3);
const time = (step: number): string => new Date(1.8e12 + step * 500).toISOString().replace('T', ' ').slice(0, 23);

/** Each gives what a trainer writes for one step. */
const FILES: Record<string, (step: number) => string | Uint8Array> = {
  'train.log': (step) =>
    `${time(step)} INFO epoch ${Math.ceil(step / 1e4)} step ${step} loss: ${loss(step).toFixed(5)} auc: 0.7${step % 1000} lr: 1e-4\n`,
  'megatron.log': (step) =>
    ` [${time(step).slice(0, 19)}] iteration ${step}/ 9000000 | consumed samples: ${step * 512} | elapsed time per iteration (ms): 512.3 | learning rate: 1.0E-04 | lm loss: ${loss(step).toExponential(6)} | loss scale: 1.0 | grad norm: 0.811 |\n`,
  'llm-c.log': (step) => `s:${step} trl:${loss(step).toFixed(4)} lr:0.000600 norm:0.31\n`,
  'events.out.tfevents.1800000000.bench': (step) =>
    Buffer.concat(['train/loss', 'train/aux_loss'].map((tag) => eventRecord(step, tag, loss(step)))),
};

/** Reads 100 MB of each kind, in a process of its own so that the peak of memory is the reader's. */
export function benchReaders(scratch: string): void {
  const rows = [['100 MB of', 'steps', 'CPU (s), under 10', 'extra memory (MB), under 100']];
  for (const [name, written] of Object.entries(FILES)) {
    console.error(`Reading ${name}…`);
    const path = join(scratch, name);
    const steps = fill(path, written);
    const rounds = Array.from({ length: ROUNDS }, () => {
      const args = [...V8_FLAGS, join(import.meta.dirname, 'read-one.ts'), path];
      const env = { MALLOC_MMAP_THRESHOLD_: '65536', MALLOC_ARENA_MAX: '2', ...process.env };
      return JSON.parse(execFileSync(process.execPath, args, { env, encoding: 'utf8' })) as Record<string, number>;
    });
    if (rounds.some(({ lastStep }) => lastStep !== steps)) throw new Error(`${name} was not read to its end`);
    const typical = (figure: string): number => median(rounds.map((round) => round[figure] ?? Number.NaN));
    rows.push([name, String(steps), typical('seconds').toFixed(1), typical('megabytes').toFixed(0)]);
    rmSync(path);
  }
  printTable(rows);
}

function fill(path: string, written: (step: number) => string | Uint8Array): number {
  const file = openSync(path, 'w');
  let steps = 0;
  for (let size = 0; size < BYTES; ) {
    size += writeSync(file, Buffer.concat(Array.from({ length: 1000 }, () => Buffer.from(written(++steps)))));
  }
  closeSync(file);
  return steps;
}
