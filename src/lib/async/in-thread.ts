import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, type Worker } from 'node:worker_threads';
import { messageOf } from '../errors.ts';
import { ownsItsMemory } from './large-work.ts';
import { startThread } from './start-thread.ts';

export const WORK_SECONDS = 60;
/** What a job may hold beside its input: on its heap, and in buffers. */
const HEAP_MEGABYTES = 64;
const BUFFER_MEGABYTES = 48;
/** A thread that holds no more is kept for a moment, since a search reads one document after another. */
const KEPT_MEGABYTES = 40;
const KEPT_MS = 2000;
const WATCH_MS = 10;

/** The work needed more time or memory than any one job gets. */
export class OverBudget extends Error {
  override readonly name = 'OverBudget';
  readonly of: 'time' | 'memory';

  constructor(of: OverBudget['of']) {
    super(of === 'time' ? `it takes over ${WORK_SECONDS} s` : 'it takes too much memory');
    this.of = of;
  }
}

type Answer<Result> = { result: Result } | { error: string };

/** In the module that `inThread` names: answers each job. */
export function serveJobs<Job, Result>(work: (job: Job) => Promise<Result> | Result): void {
  const answer = async (job: Job): Promise<Answer<Result>> => ({ result: await work(job) });
  parentPort?.on('message', async (job: Job) =>
    parentPort?.postMessage(await answer(job).catch((error: unknown) => ({ error: messageOf(error) }))),
  );
}

let kept: { name: string; worker: Worker; timer: NodeJS.Timeout } | undefined;

/**
 * Runs a job that cannot give way in a thread, which is ended if it goes over its budget. Call it within `inTurn`. The
 * module `name` lies beside the module at `beside`. The job's `bytes` move to the thread.
 */
export async function inThread<Job extends object, Result>(
  name: string,
  beside: string,
  job: Job & { bytes?: Uint8Array },
  moreMegabytes = 0,
): Promise<Result> {
  const worker = await threadFor(name, beside);
  const allowed =
    (await megabytesOf(worker)).buffers + (job.bytes?.length ?? 0) / 2 ** 20 + BUFFER_MEGABYTES + moreMegabytes;
  const finished = new AbortController();
  let answer: Answer<Result>;
  try {
    worker.postMessage(job, job.bytes && ownsItsMemory(job.bytes) ? [job.bytes.buffer as ArrayBuffer] : []);
    const { signal } = finished;
    [answer] = await Promise.race([
      once(worker, 'message', { signal }),
      outgrows(worker, allowed, signal),
      outlasts(signal),
    ]);
  } catch (error) {
    await worker.terminate();
    throw Object(error).code === 'ERR_WORKER_OUT_OF_MEMORY' ? new OverBudget('memory') : error;
  } finally {
    finished.abort();
  }
  const { heap, buffers } = await megabytesOf(worker);
  if (heap + buffers > KEPT_MEGABYTES) await worker.terminate();
  else kept = { name, worker, timer: setTimeout(endKept, KEPT_MS).unref() };
  if ('error' in answer) throw new Error(answer.error);
  return answer.result;
}

async function threadFor(name: string, beside: string): Promise<Worker> {
  if (kept?.name === name) return takeKept() as Worker;
  await endKept();
  // A library may print warnings, and standard output may be carrying a protocol.
  const resourceLimits = { maxOldGenerationSizeMb: HEAP_MEGABYTES };
  const worker = startThread(name, beside, { stdout: true, stderr: true, resourceLimits });
  worker.stdout.resume();
  worker.stderr.resume();
  worker.on('error', () => kept?.worker === worker && takeKept());
  await once(worker, 'online');
  return worker;
}

function takeKept(): Worker | undefined {
  const { worker, timer } = kept ?? {};
  clearTimeout(timer);
  kept = undefined;
  return worker;
}

async function endKept(): Promise<void> {
  await takeKept()?.terminate();
}

async function megabytesOf(worker: Worker): Promise<{ heap: number; buffers: number }> {
  // A thread that has ended holds nothing, and its error event says why.
  const used = await worker.getHeapStatistics().catch(() => null);
  return { heap: (used?.used_heap_size ?? 0) / 2 ** 20, buffers: (used?.external_memory ?? 0) / 2 ** 20 };
}

/** The limit on a thread's heap leaves out its buffers, which is where a file unpacks. */
async function outgrows(worker: Worker, allowed: number, signal: AbortSignal): Promise<never> {
  while ((await megabytesOf(worker)).buffers <= allowed) await sleep(WATCH_MS, undefined, { signal });
  throw new OverBudget('memory');
}

async function outlasts(signal: AbortSignal): Promise<never> {
  await sleep(WORK_SECONDS * 1000, undefined, { signal });
  throw new OverBudget('time');
}
