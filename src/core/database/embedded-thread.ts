import { readFile } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import type { Worker } from 'node:worker_threads';
import { startThread } from '../../lib/async/start-thread.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Order, Outcome, Report, WorkerStart } from './embedded-worker.ts';

/** Running out of stack is a crash. This is enough for JSON that is nested deeper than JavaScript can write it. */
const STACK_MB = 32;

// Only the types of a browser know this global.
declare const WebAssembly: { compile(bytes: Uint8Array): Promise<object> };

let compiled: Promise<object> | undefined;

/** Once for the process, so that a thread started again has its code ready. */
async function compilePostgres(): Promise<object> {
  // The optimising compiler costs hundreds of megabytes on PGlite's WebAssembly. After launch, one flag does not
  // imply the others.
  setFlagsFromString('--liftoff-only --no-wasm-dynamic-tiering --no-wasm-tier-up');
  return WebAssembly.compile(await readFile(new URL('pglite.wasm', import.meta.resolve('@electric-sql/pglite'))));
}

/** The codes are PostgreSQL's for a server that crashed under a statement, and for one that is not there. */
function stoppedError(cause: string, code: '57P02' | '57P03'): Error {
  return Object.assign(new Error(`The embedded database has stopped: ${cause}`), { code });
}

/** One life of the embedded database, in a thread, so that no statement holds the event loop. */
export class EmbeddedThread {
  /** Gives the cause, once the thread is gone and its files are free. */
  readonly ended: Promise<string>;
  readonly #worker: Worker;
  readonly #waiting: PromiseWithResolvers<Outcome>[] = [];
  #cause: string | null = null;

  static async start(dataDir: string): Promise<EmbeddedThread> {
    compiled ??= compilePostgres();
    const thread = new EmbeddedThread({ dataDir, wasm: await compiled });
    await thread.#nextReport().catch(async () => {
      throw new Error(await thread.ended);
    });
    return thread;
  }

  private constructor(workerData: WorkerStart) {
    this.#worker = startThread('embedded-worker', import.meta.url, {
      workerData,
      resourceLimits: { stackSizeMb: STACK_MB },
    });
    this.#worker.on('message', (report: Report) => this.#take(report));
    this.#worker.on('error', (error) => this.#stopped(messageOf(error)));
    this.ended = new Promise((resolve) => this.#worker.once('exit', () => resolve(this.#stopped('its thread ended'))));
  }

  get running(): boolean {
    return this.#cause === null;
  }

  async send(order: Order): Promise<Outcome> {
    if (this.#cause !== null) throw stoppedError(this.#cause, '57P03');
    this.#worker.postMessage(order);
    return this.#nextReport();
  }

  async close(): Promise<void> {
    // Every commit is in the log, so a last checkpoint that fails loses nothing.
    const closed = this.send({ close: true }).catch(() => {});
    this.#cause ??= 'it was closed';
    await closed;
    await this.#worker.terminate();
  }

  #nextReport(): Promise<Outcome> {
    const report = Promise.withResolvers<Outcome>();
    this.#waiting.push(report);
    this.#worker.ref();
    return report.promise;
  }

  #take(report: Report): void {
    if ('stopped' in report) this.#stopped(report.stopped);
    else if ('outcome' in report) this.#waiting.shift()?.resolve(report.outcome);
    else this.#waiting.shift()?.reject(Object.assign(new Error(report.error.message), report.error));
    if (this.running && this.#waiting.length === 0) this.#worker.unref();
  }

  #stopped(cause: string): string {
    this.#cause ??= cause;
    // Only the first had begun.
    for (const [at, { reject }] of this.#waiting.splice(0).entries()) {
      reject(stoppedError(this.#cause, at === 0 ? '57P02' : '57P03'));
    }
    return this.#cause;
  }
}
