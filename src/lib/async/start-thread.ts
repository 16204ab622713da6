import { extname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Worker, type WorkerOptions } from 'node:worker_threads';

const YOUNG_HEAP_MB = 6;

/** Runs the module `name`, which lies beside the module at `beside`, in a thread that takes little memory. */
export function startThread(name: string, beside: string, options: WorkerOptions): Worker {
  // The flag that `errand start` launches with would override the limit below. Heaps that exist keep their size.
  setFlagsFromString('--max-semi-space-size=0');
  const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_HEAP_MB, ...options.resourceLimits };
  return new Worker(new URL(`./${name}${extname(beside)}`, beside), { ...options, resourceLimits });
}
